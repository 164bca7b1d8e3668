import { joinPolicies, type Policy } from "@davit/config";
import type { Cluster } from "@davit/kube";
import { uidOf } from "@davit/plan/internal";
import { type Readiness, readiness } from "@davit/status";
import type { ProgramOptions } from "../options.ts";
import { scriptsFor } from "../programs.ts";
import type { Objects } from "./listed.ts";
import { poll, type WaitOptions } from "./poll.ts";

export interface WaitUntilReadyOptions
  extends WaitOptions,
    ProgramOptions,
    Partial<Pick<Policy, "waitRules">> {
  /** Stop at the first object that has failed, instead of waiting until each is ready or has failed. */
  readonly failFast?: boolean;
}

/** Rejects with a problem for each object that is not ready. A missing one is waited for, and a skipped one is not. */
export async function waitUntilReady(
  cluster: Cluster,
  objects: Objects,
  options: WaitUntilReadyOptions = {},
): Promise<void> {
  const { failFast, waitRules = [] } = options;
  const scripts = await scriptsFor([{ policy: joinPolicies([{ waitRules }]) }], options);
  const startedAtMs = Date.now();
  /** By uid, when a condition that a wait rule only tolerates for a while has held too long. */
  const deadlines = new Map<string, number>();
  return poll(cluster, objects, options, {
    event: "ready",
    failFast,
    judge(live, { expires }) {
      if (!live) return expires ? DONE : { state: "progressing", message: "it does not exist" };
      const nowMs = Date.now();
      const verdict = readiness(live, { waitRules, scripts, startedAtMs, nowMs });
      const { failsAfterMs, message } = verdict;
      if (failsAfterMs === undefined) deadlines.delete(uidOf(live));
      else if (!deadlines.has(uidOf(live))) deadlines.set(uidOf(live), nowMs + failsAfterMs);
      return nowMs >= (deadlines.get(uidOf(live)) ?? Number.POSITIVE_INFINITY)
        ? { state: "failed", message }
        : verdict;
    },
  });
}

/** Where a uid is known, a new object under the same name is not waited for. Nor is an entry that was skipped. */
export function waitUntilGone(cluster: Cluster, objects: Objects, options: WaitOptions = {}): Promise<void> {
  return poll(cluster, objects, options, {
    event: "deleted",
    judge(live, { uid }) {
      if (!live || (uid && uid !== uidOf(live))) return DONE;
      const message = live.metadata.deletionTimestamp ? readiness(live).message : "it is not being deleted";
      return { state: "progressing", message };
    },
  });
}

const DONE: Readiness = { state: "ready", message: "gone" };
