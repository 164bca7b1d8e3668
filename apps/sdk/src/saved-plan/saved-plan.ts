import { randomUUID } from "node:crypto";
import { readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { DavitError, stringAt, throwIfAny } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { obstacleIn, type Plan } from "@davit/plan";
import { decodePlan, encodePlan } from "./format.ts";
import { changesSince, landmarksOf } from "./freshness.ts";

interface Options {
  readonly signal?: AbortSignal;
}

/** Node's strings end at about twice this. */
const LARGEST_BYTES = 256 * 1024 * 1024;

/** Writes a plan to a file that only its owner can read, since it holds Secrets' values. */
export async function savePlan(
  cluster: Cluster,
  plan: Plan,
  file: string,
  options: Options = {},
): Promise<void> {
  const obstacle = obstacleIn(plan);
  if (obstacle) throw new DavitError(obstacle);
  const text = encodePlan({ cluster: await landmarksOf(cluster, plan, options), plan });
  if (Buffer.byteLength(text) > LARGEST_BYTES) throw tooLarge(file);
  if ((await stat(file).catch(() => undefined))?.isFile() === false) throw notAFile(file);

  // A file that is there already would keep its mode, and a failed write would leave half of it.
  const temporary = `${file}.${randomUUID().slice(0, 8)}.tmp`;
  try {
    await writeFile(temporary, text, { mode: 0o600, flag: "wx" });
    await rename(temporary, file);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => {});
    throw unusable(file, "written", error);
  }
}

/** Reads a saved plan for `apply`. Rejects if it is damaged, is for another cluster, or no longer fits this one. */
export async function openPlan(cluster: Cluster, file: string, options: Options = {}): Promise<Plan> {
  const unreadable = (error: unknown) => Promise.reject(unusable(file, "read", error));
  const found = await stat(file).catch(unreadable);
  if (!found.isFile()) throw notAFile(file);
  if (found.size > LARGEST_BYTES) throw tooLarge(file);
  const { plan, cluster: then } = decodePlan(await readFile(file, "utf8").catch(unreadable), file);

  const hint = "Make a new plan, and review that.";
  const now = await landmarksOf(cluster, plan, options);
  // The first that both could read decides: a namespace may have been made anew in the same cluster.
  const shared = Object.keys(then).find((key) => stringAt(now, [key]) !== undefined);
  if (shared === undefined ? plan.server !== cluster.server : then[shared] !== now[shared]) {
    const message = `The plan was made for another cluster, ${plan.server === cluster.server ? "at the same address" : `at ${plan.server}`}.`;
    throw new DavitError({
      code: "STALE_PLAN",
      message,
      hint: "Choose that cluster's context, or plan again for this one.",
      source: { file },
    });
  }
  throwIfAny((await changesSince(cluster, plan, options)).map((problem) => ({ ...problem, hint })));
  return { ...plan, server: cluster.server };
}

function notAFile(file: string): DavitError {
  return new DavitError({
    code: "INVALID_OPTION",
    message: "This is not a regular file.",
    hint: "Name a file for the plan.",
    source: { file },
  });
}

function tooLarge(file: string): DavitError {
  const message = `A saved plan has at most ${LARGEST_BYTES / 2 ** 20} MiB.`;
  return new DavitError({
    code: "LIMIT_EXCEEDED",
    message,
    hint: "Split the app, or deploy it directly.",
    source: { file },
  });
}

function unusable(file: string, how: string, cause: unknown): DavitError {
  const why = cause instanceof Error && "code" in cause ? cause.code : cause;
  const message = `It cannot be ${how} (${String(why)}).`;
  return new DavitError(
    { code: "UNREADABLE_INPUT", message, hint: "Check the path and its permissions.", source: { file } },
    { cause },
  );
}
