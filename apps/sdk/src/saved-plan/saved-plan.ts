import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { text as textOf } from "node:stream/consumers";
import { checkFresh } from "@davit/apply/internal";
import { DavitError, refKey, stringAt, typeLookup, uidOf, unlessForbidden } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { obstacleIn, type Plan } from "@davit/plan";
import { beginsLikeAPlan, decodePlan, encodePlan, fileError } from "./format.ts";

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
  const text = encodePlan({ cluster: await clusterIdentityOf(cluster, plan, options), plan });
  if (Buffer.byteLength(text) > LARGEST_BYTES) throw tooLarge(file);
  await checkReplaceable(file);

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

  const now = await clusterIdentityOf(cluster, plan, options);
  // The first that both could read decides: a namespace may have been made anew in the same cluster.
  const shared = Object.keys(then).find((key) => stringAt(now, [key]) !== undefined);
  if (shared === undefined ? plan.server !== cluster.server : then[shared] !== now[shared]) {
    const message = `The plan was made for another cluster, ${plan.server === cluster.server ? "at the same address" : `at ${plan.server}`}.`;
    throw fileError(
      file,
      "STALE_PLAN",
      message,
      "Choose that cluster's context, or plan again for this one.",
    );
  }
  await checkFresh(cluster, plan, options);
  return { ...plan, server: cluster.server };
}

/** A slip on the command line must not put a plan in the place of a manifest. */
async function checkReplaceable(file: string): Promise<void> {
  const refuse = (message: string) => fileError(file, "UNWRITABLE_OUTPUT", message, "Name another file.");
  if (file === "-") throw refuse("A plan holds Secrets' values, so it is not written to stdout.");
  const found = await stat(file).catch(() => undefined);
  if (found?.isFile() === false) throw notAFile(file);
  if (!found?.size) return;
  const start = await textOf(createReadStream(file, { end: 200 })).catch(() => "");
  if (!beginsLikeAPlan(start)) throw refuse("It exists, and is no saved plan.");
}

function notAFile(file: string): DavitError {
  return fileError(file, "INVALID_OPTION", "This is not a regular file.", "Name a file for the plan.");
}

function tooLarge(file: string): DavitError {
  const message = `A saved plan has at most ${LARGEST_BYTES / 2 ** 20} MiB.`;
  return fileError(file, "LIMIT_EXCEEDED", message, "Split the app, or deploy it directly.");
}

function unusable(file: string, how: "read" | "written", cause: unknown): DavitError {
  const why = cause instanceof Error && "code" in cause ? cause.code : cause;
  const message = `It cannot be ${how} (${String(why)}).`;
  const code = how === "read" ? "UNREADABLE_INPUT" : "UNWRITABLE_OUTPUT";
  const hint = "Check the path and its permissions.";
  return new DavitError({ code, message, hint, source: { file } }, { cause });
}

/** An address proves nothing: a new local cluster gets the old one's. A narrow role can read only some of these. */
async function clusterIdentityOf(
  cluster: Cluster,
  { apps }: Plan,
  { signal }: Options,
): Promise<Record<string, string>> {
  const lookUp = typeLookup(await cluster.discover({ signal }));
  const own = apps.slice(0, 1).map(({ record }) => record.app.namespace);
  const core = (kind: string, namespace: string, name: string) => ({ group: "", kind, namespace, name });
  const refs = ["kube-system", ...own].map((name) => core("Namespace", "", name));
  const rootCa = own.map((namespace) => core("ConfigMap", namespace, "kube-root-ca.crt"));
  const found = await Promise.all(
    [...refs, ...rootCa].map(async (ref) => {
      const type = lookUp(ref);
      const live = type && (await unlessForbidden(cluster.get({ type, ...ref }, { signal })));
      return live ? [[refKey(ref), uidOf(live)] as const] : [];
    }),
  );
  return Object.fromEntries(found.flat());
}
