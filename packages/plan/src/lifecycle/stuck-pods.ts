import { arrayAt, equalJson, kindOf, numberAt, type Resource, stringAt, uidOf, valueAt } from "@davit/core";
import type { Surroundings } from "../model/live.ts";
import type { Decided } from "../records/entries.ts";
import type { Tried } from "../writes/decide.ts";

// A StatefulSet's rollout waits for a pod that is not ready, even if the template that broke it is long gone.

const TEMPLATE = ["spec", "template"];

/** The StatefulSet of a draft, if it has a pod that is not ready and may have a template that is no longer wanted. */
function setAtRisk({ draft, dryRun }: Tried): { live: Resource; isRolled: boolean } | undefined {
  const { live } = draft;
  if (!live || draft.skip || kindOf(live) !== "StatefulSet.apps" || dryRun?.outcome === "replaceable")
    return undefined;
  const next = dryRun?.outcome === "accepted" ? dryRun.preview : dryRun ? draft.rebased : live;
  const count = (field: string) => numberAt(live, ["status", field]) ?? 0;
  const isRolled = !equalJson(valueAt(live, TEMPLATE), valueAt(next, TEMPLATE));
  const mayBeStuck =
    stringAt(next, ["spec", "updateStrategy", "type"]) !== "OnDelete" &&
    count("readyReplicas") < count("replicas") &&
    (isRolled || count("updatedReplicas") < count("replicas"));
  return mayBeStuck ? { live, isRolled } : undefined;
}

/** A kubelet first reports a pod as not ready within moments of starting it. */
const FIRST_REPORT_MS = 5000;

/** A pod that has served may hold state that its replacement would lack, so it is left to people. */
function neverWasReady(pod: Resource): boolean {
  const ready = arrayAt(pod, ["status", "conditions"]).find((one) => stringAt(one, ["type"]) === "Ready");
  const started = stringAt(pod, ["status", "startTime"]);
  if (stringAt(ready, ["status"]) === "True") return false;
  if (!ready || !started || stringAt(pod, ["status", "phase"]) === "Pending") return true;
  return Date.parse(stringAt(ready, ["lastTransitionTime"]) ?? "") - Date.parse(started) <= FIRST_REPORT_MS;
}

/** Whether a pod blocks the rollout of its set. With `isRolled`, the set is about to get another template. */
export function isStuck(pod: Resource, set: Resource, { isRolled = false } = {}): boolean {
  const { name, labels, ownerReferences, deletionTimestamp } = pod.metadata;
  const first = numberAt(set, ["spec", "ordinals", "start"]) ?? 0;
  const partition = numberAt(set, ["spec", "updateStrategy", "rollingUpdate", "partition"]) ?? 0;
  return (
    ownerReferences?.some(({ uid }) => uid === uidOf(set)) === true &&
    !deletionTimestamp &&
    Number(name.split("-").at(-1)) - first >= partition &&
    (isRolled || labels?.["controller-revision-hash"] !== stringAt(set, ["status", "updateRevision"])) &&
    neverWasReady(pod)
  );
}

export function namespacesAtRisk(tried: readonly Tried[]): string[] {
  return [...new Set(tried.flatMap((item) => setAtRisk(item)?.live.metadata.namespace ?? []))];
}

export function withStuckPods(item: Decided, { setPods = [] }: Surroundings): Decided {
  const set = setPods.length > 0 ? setAtRisk(item) : undefined;
  const stuck = setPods.filter((pod) => set && isStuck(pod, set.live, set));
  const stuckPods = stuck.map((pod) => ({ name: pod.metadata.name, uid: uidOf(pod) }));
  return stuck.length > 0 ? { ...item, change: { ...item.change, stuckPods } } : item;
}
