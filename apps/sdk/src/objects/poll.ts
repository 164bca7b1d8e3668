import { setTimeout as sleep } from "node:timers/promises";
import type { ApplyEvent } from "@davit/apply";
import { DavitError, formatRef, type Problem, type Resource, refKey, throwIfAny } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { diagnose, isUnserved, readObjects } from "@davit/observe/internal";
import { liveAt, markOf } from "@davit/plan/internal";
import type { Readiness } from "@davit/status";
import type { ListedObject } from "./change-set.ts";
import { listOf, locate, type Objects } from "./listed.ts";
import { type Owner, ownerIdOf } from "./owner.ts";

export interface WaitOptions {
  /** Gives the namespace of objects that name none, and lets one list stand for many reads. */
  readonly owner?: Owner;
  /** The default is five minutes, and 0 is none. */
  readonly timeoutMs?: number;
  /** Between reads. The default is one second. */
  readonly intervalMs?: number;
  readonly onEvent?: (event: Extract<ApplyEvent, { type: "waiting" | "ready" | "deleted" }>) => void;
  readonly signal?: AbortSignal;
}

const MOST_DIAGNOSED = 3;

interface Goal {
  readonly event: "ready" | "deleted";
  readonly failFast?: boolean;
  readonly judge: (live: Resource | undefined, listed: ListedObject) => Readiness;
}

interface Sighting {
  readonly listed: ListedObject;
  readonly live?: Resource;
  readonly verdict: Readiness;
}

/** Reads the objects until each is at its goal or has failed. They need have no mark, which a watch would select by. */
export async function poll(
  cluster: Cluster,
  objects: Objects,
  options: WaitOptions,
  goal: Goal,
): Promise<void> {
  const { timeoutMs = 300_000, intervalMs = 1000, onEvent } = options;
  const owner = options.owner && ownerIdOf(cluster, options.owner);
  const timeout =
    timeoutMs > 0 ? AbortSignal.timeout(Math.min(Math.ceil(timeoutMs), 2 ** 31 - 1)) : undefined;
  const signal = AbortSignal.any([options.signal, timeout].filter((one) => one !== undefined));

  async function look(listed: readonly ListedObject[]): Promise<Sighting[]> {
    const served = await cluster.discover({ refresh: true, signal });
    const located = await locate(cluster, listed, {
      served,
      namespace: owner?.namespace ?? cluster.namespace,
      signal,
    });
    const queries = located.map((one) => ({ ...one, recorded: owner !== undefined }));
    const found = await readObjects(cluster, queries, {
      served,
      marks: owner ? [markOf(owner)] : [],
      signal,
    });
    return located.map((one) => {
      const live = liveAt(found, one.ref);
      return { listed: one, live, verdict: goal.judge(live, one) };
    });
  }

  let open = listOf(objects).filter((one) => !("action" in one) || one.action !== "skipped");
  let last: Sighting[] = [];
  const problems: Problem[] = [];
  try {
    while (open.length > 0) {
      const told = new Map(last.map(({ listed, verdict }) => [refKey(listed.ref), verdict.message]));
      const seen = await look(open).catch((error: unknown) => unknownTo(open, error));
      for (const {
        listed: { ref },
        verdict: { state, message },
      } of seen) {
        if (state === "ready") onEvent?.({ type: goal.event, ref });
        else if (told.get(refKey(ref)) !== message) onEvent?.({ type: "waiting", ref, message });
      }
      last = seen.filter(({ verdict }) => verdict.state !== "ready");
      open = last.map(({ listed }) => listed);
      const failed = last.filter(({ verdict }) => verdict.state === "failed");
      if (failed.length === last.length || (goal.failFast && failed.length > 0)) {
        last = failed;
        break;
      }
      await sleep(intervalMs, undefined, { signal });
    }
  } catch (error) {
    if (!signal.aborted) throw error;
    if (options.signal?.aborted)
      throw new DavitError({ code: "INTERRUPTED", message: "The wait was interrupted." });
    problems.push({ code: "TIMEOUT", message: `Timed out after ${timeoutMs / 1000}s.` });
  }
  const offenders = last.map(async ({ listed: { ref }, live, verdict }, index): Promise<Problem> => {
    const [name, why] = [formatRef(ref), verdict.message.replace(/\.$/, "")];
    const isDiagnosed = live && goal.event === "ready" && index < MOST_DIAGNOSED;
    return {
      code: "NOT_READY",
      message: verdict.state === "failed" ? `${name} failed: ${why}.` : `Still waiting for ${name}: ${why}.`,
      ref,
      diagnosis: isDiagnosed ? await diagnose(cluster, live, { signal: options.signal }) : undefined,
    };
  });
  throwIfAny([...problems, ...(await Promise.all(offenders))]);
}

/** While a CRD comes or goes, discovery and the server disagree about its kind. That is no answer, and no failure. */
function unknownTo(open: readonly ListedObject[], error: unknown): Sighting[] {
  if (!isUnserved(error)) throw error;
  const verdict = { state: "progressing", message: "an API that the wait needs is not served" } as const;
  return open.map((listed) => ({ listed, verdict }));
}
