import { formatRef, type Problem, refKey, throwIfAny, uidOf } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { type Query, readObjects } from "@davit/observe";
import {
  type Change,
  completionOf,
  isAction,
  isWrite,
  liveAt,
  markOf,
  type Observed,
  observedIn,
  type Plan,
  seenClosely,
} from "@davit/plan/internal";
import { Records } from "../journal/records.ts";

/** A Job with a TTL goes by itself. */
function isCountedOn(change: Change): boolean {
  return change.op === "unchanged" && change.seen !== undefined && completionOf(change.desired) === undefined;
}

/** Rejects if a plan's records or the objects that it touches have changed, or if one that it counts on is gone. */
export async function checkFresh(
  cluster: Cluster,
  { apps, changes }: Plan,
  { signal }: { readonly signal?: AbortSignal },
): Promise<Observed> {
  await new Records(cluster, apps).checkStored(signal);
  const plurals = new Map(
    apps.flatMap(({ record }) => record.entries.map(({ ref, plural }) => [refKey(ref), plural] as const)),
  );
  const touched = changes.filter(
    (change) => (isAction(change) && change.op !== "release") || isCountedOn(change),
  );
  const queries = touched.map(
    (change): Query => ({
      ref: change.ref,
      plural: plurals.get(refKey(change.ref)) ?? "",
      version: isWrite(change) ? change.type.version : undefined,
      recorded: change.op !== "create",
    }),
  );
  const served = await cluster.discover({ refresh: true, signal });
  const live = await readObjects(cluster, queries, {
    served,
    marks: apps.map(({ record }) => markOf(record.app)),
    signal,
  });

  function fateOf(change: Change): string | undefined {
    const object = liveAt(live, change.ref);
    if (change.op === "create")
      return object && uidOf(object) !== change.replaces ? "was created" : undefined;
    const seen = "seen" in change ? change.seen : undefined;
    if (!object || uidOf(object) !== seen?.uid) return "was deleted";
    return isCountedOn(change) || seenClosely(object).content === seen.content ? undefined : "was changed";
  }
  const hint = "Make a new plan, and review that.";
  throwIfAny(
    touched.flatMap((change): Problem[] => {
      const [{ ref }, fate] = [change, fateOf(change)];
      return fate
        ? [{ code: "STALE_PLAN", message: `${formatRef(ref)} ${fate} since the plan was made.`, hint, ref }]
        : [];
    }),
  );
  return observedIn({ live, tried: [] });
}
