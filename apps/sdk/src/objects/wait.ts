import { type ApplyEvent, waitForAll, type WaitForAll } from "@davit/apply/internal";
import type { Policy } from "@davit/config";
import { hasCode, refKey, type Resource, uidOf } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { readObjects, statusAwaiter } from "@davit/observe/internal";
import { markOf } from "@davit/plan";
import { assess, type Readiness, readiness } from "@davit/status";
import { scriptsFor } from "../input/programs.ts";
import type { ProgramOptions } from "../options/options.ts";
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
  const scripts = await scriptsFor([{ waitRules }], options);
  const startedAtMs = Date.now();
  const awaitingStatus = statusAwaiter(cluster, options.signal);
  return waitUntil(cluster, objects, { ...options, event: "ready", failFast }, async (live, { expires }) => {
    if (!live) return expires ? DONE : { state: "progressing", message: "it does not exist" };
    const rules = { waitRules, startedAtMs, nowMs: Date.now() };
    const judged = scripts?.run?.((ready) => assess(live, { ...rules, scripts: ready }));
    return awaitingStatus((await judged) ?? assess(live, { ...rules, scripts }), live);
  });
}

/** Where a uid is known, a new object under the same name is not waited for. Nor is an entry that was skipped. */
export function waitUntilGone(cluster: Cluster, objects: Objects, options: WaitOptions = {}): Promise<void> {
  return waitUntil(cluster, objects, { ...options, event: "deleted" }, (live, { uid }) => {
    if (!live || (uid && uid !== uidOf(live))) return DONE;
    const message = live.metadata.deletionTimestamp ? readiness(live).message : "it is not being deleted";
    return { state: "progressing", message };
  });
}

const DONE: Readiness = { state: "ready", message: "gone" };

async function waitUntil(
  cluster: Cluster,
  objects: Objects,
  options: WaitOptions & Pick<WaitForAll, "event" | "failFast">,
  judge: (live: Resource | undefined, listed: ListedObject) => Promise<Readiness> | Readiness,
): Promise<void> {
  const { timeoutMs, intervalMs = 1000, event, failFast, signal } = options;
  const owner = options.owner && ownerIdOf(cluster, options.owner);
  const [namespace, marks] = owner ? [owner.namespace, [markOf(owner)]] : [cluster.namespace, []];
  const given = listOf(objects).filter((one) => !("action" in one) || one.action !== "skipped");
  if (given.length === 0) return;
  const locateNow = async (listed: readonly ListedObject[], stop?: AbortSignal) => {
    const served = await cluster.discover({ refresh: true, signal: stop });
    return { served, located: await locate(cluster, listed, { served, namespace, signal: stop }) };
  };
  const { located: all } = await locateNow(given);
  const byKey = new Map(all.map((one) => [refKey(one.ref), one]));
  await waitForAll(cluster, {
    refs: all.map(({ ref }) => ref),
    timeoutMs,
    intervalMs,
    event,
    failFast,
    signal,
    onEvent: options.onEvent as WaitForAll["onEvent"],
    judge: (ref, live) => judge(live, byKey.get(refKey(ref)) ?? { ref }),
    async read(refs, stop) {
      // A kind that was not served at first only gets its scope and plural now.
      const found = await locateNow(
        refs.map((ref) => ({ ref })),
        stop,
      );
      const queries = found.located.map((one) => ({ ...one, recorded: owner !== undefined }));
      const live = await readObjects(cluster, queries, { served: found.served, marks, signal: stop }).catch(
        (error: unknown) => {
          // While a CRD comes or goes, discovery and the server disagree about its kind. That is no answer, and no failure.
          if (!hasCode(error, "API_UNAVAILABLE")) throw error;
          return undefined;
        },
      );
      return new Map(
        live && refs.map((ref, index) => [refKey(ref), live.get(refKey(queries[index]?.ref ?? ref)) ?? null]),
      );
    },
  });
}
