import type { Policy } from "@davit/config";
import { numberAt, type Resource, type Scripts, valueAt, withValue } from "@davit/core";
import { rebase, type RebaseRule } from "@davit/rebase";
import { normalize } from "../input/normalize.ts";
import type { Handover, Shared } from "../model/change.ts";
import { appliedFields, markOn, withMark } from "../model/mark.ts";
import { REPLICAS, withSharedValues } from "./shared.ts";

const MANAGED_BY = ["metadata", "labels", "app.kubernetes.io/managed-by"];

interface RebaseOptions {
  readonly policy: Policy;
  readonly rebaseRules?: readonly RebaseRule[];
  readonly handover?: Handover;
  readonly shared?: Shared;
  readonly scripts?: Scripts;
}

/** What to apply over this very version of the live object. */
export function rebaseOnto(
  desired: Resource,
  live: Resource,
  { policy, rebaseRules, handover, shared, scripts }: RebaseOptions,
): Resource {
  const rules = rebaseRules ? [...policy.rebaseRules, ...rebaseRules] : policy.rebaseRules;
  // Helm adds it to every object. To drop it would change them all, for nothing.
  const isHelms = valueAt(live, MANAGED_BY) === "Helm" && valueAt(desired, MANAGED_BY) === undefined;
  const labelled = isHelms ? withValue(desired, MANAGED_BY, "Helm") : desired;
  const start = shared ? withSharedValues(labelled, { live, handover, shared }) : labelled;
  const rebased = rebase(start, live, rules, { scripts });
  // A rule may have copied the server's own fields, or another app's mark.
  const safe = rebased === start ? start : withMark(normalize(rebased), markOn(desired) ?? "");
  return wouldResetReplicas(live, handover) ? withLiveReplicas(safe, live) : safe;
}

/** A manifest without `replicas` leaves the count to an autoscaler; it does not ask for one replica. */
export function withLiveReplicas(desired: Resource, live: Resource): Resource {
  if (valueAt(desired, REPLICAS) !== undefined || !isScalable(live)) return desired;
  return withValue(desired, REPLICAS, numberAt(live, REPLICAS));
}

function isScalable(live: Resource): boolean {
  return (
    live.apiVersion === "apps/v1" ||
    live.kind === "ReplicationController" ||
    valueAt(live, ["status", "replicas"]) !== undefined
  );
}

/** Until the autoscaler first writes the field it is ours, and omitting it would reset it. */
function wouldResetReplicas(live: Resource, handover?: Handover): boolean {
  const ours = appliedFields(live);
  return (live.metadata.managedFields ?? []).some(
    (entry) =>
      (entry === ours || (!entry.subresource && handover?.managers.includes(entry.manager ?? ""))) &&
      valueAt(entry.fieldsV1, ["f:spec", "f:replicas"]) !== undefined,
  );
}
