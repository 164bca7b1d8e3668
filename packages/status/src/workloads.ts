import { arrayAt, kindOf, numberAt, type Resource, stringAt, valueAt } from "@davit/core";
import { type Condition, findCondition, withCause } from "./conditions.ts";
import { awaitingController, isUnobserved } from "./generation.ts";
import { count, failed, paused, progressing, type Readiness, ready } from "./verdict.ts";

export function isPaused(deployment: Resource): boolean {
  return valueAt(deployment, ["spec", "paused"]) === true;
}

export function judgeDeployment(live: Resource): Readiness {
  if (isPaused(live)) return paused("paused");
  if (isUnobserved(live)) return awaitingController();
  const wanted = wantedReplicas(live);
  const updated = counter(live, "updatedReplicas");
  const old = counter(live, "replicas") - updated;
  const verdict =
    shortfall(updated, wanted, "replica", "updated") ??
    (old > 0 ? progressing(`${count(old, "old replica")} still running`) : replicasReady(live));
  if (verdict.state === "ready") return verdict;

  const message = withReplicaFailure(verdict.message, live);
  const progress = findCondition(live, "Progressing", "False");
  if (progress?.reason !== "ProgressDeadlineExceeded") return progressing(message);
  return predatesTemplate(progress, live)
    ? progressing(`${message} (the previous rollout timed out)`)
    : failed(`progress deadline exceeded: ${message}`);
}

/** The status does not say which of the available replicas are new, so every old one is taken for available. */
export function enoughAvailable(live: Resource, minimum: string | undefined): Readiness | undefined {
  if (minimum === undefined || kindOf(live) !== "Deployment.apps" || isUnobserved(live)) return undefined;
  const wanted = wantedReplicas(live);
  const amount = Number.parseInt(minimum, 10);
  const needed = Math.max(
    1,
    Math.min(wanted, minimum.endsWith("%") ? Math.floor((wanted * amount) / 100) : amount),
  );
  const old = counter(live, "replicas") - counter(live, "updatedReplicas");
  const available = counter(live, "availableReplicas") - old;
  return available >= needed
    ? ready(`${available} of ${count(wanted, "replica")} available, which is enough`)
    : undefined;
}

/**
 * The controller keeps a timeout until it sees progress, even while it reports the next generation as observed.
 * So the fix for a stuck rollout looks failed for a moment, and only the server's timestamps tell the two apart.
 */
function predatesTemplate({ lastUpdateTime }: Condition, live: Resource): boolean {
  return arrayAt(live, ["metadata", "managedFields"]).some(
    (entry) =>
      valueAt(entry, ["fieldsV1", "f:spec", "f:template"]) !== undefined &&
      Date.parse(stringAt(entry, ["time"]) ?? "") >= Date.parse(lastUpdateTime),
  );
}

export function judgeStatefulSet(live: Resource): Readiness {
  if (isUnobserved(live)) return awaitingController();
  const partition = numberAt(live, ["spec", "updateStrategy", "rollingUpdate", "partition"]) ?? 0;
  const toUpdate = updatesOnDelete(live) ? 0 : wantedReplicas(live) - partition;
  return shortfall(counter(live, "updatedReplicas"), toUpdate, "replica", "updated") ?? replicasReady(live);
}

export function judgeDaemonSet(live: Resource): Readiness {
  if (isUnobserved(live)) return awaitingController();
  const wanted = counter(live, "desiredNumberScheduled");
  const toUpdate = updatesOnDelete(live) ? 0 : wanted;
  return (
    shortfall(counter(live, "updatedNumberScheduled"), toUpdate, "pod", "updated") ??
    shortfall(counter(live, "numberReady"), wanted, "pod", "ready") ??
    shortfall(counter(live, "numberAvailable"), wanted, "pod", "available") ??
    ready(wanted === 0 ? "no node to run on" : `${wanted} of ${count(wanted, "pod")} ready`)
  );
}

/** ReplicationControllers report the same fields. */
export function judgeReplicaSet(live: Resource): Readiness {
  if (isUnobserved(live)) return awaitingController();
  const verdict = replicasReady(live);
  return verdict.state === "ready" ? verdict : progressing(withReplicaFailure(verdict.message, live));
}

function replicasReady(live: Resource): Readiness {
  const wanted = wantedReplicas(live);
  const surplus = counter(live, "replicas") - wanted;
  if (surplus > 0) return progressing(`${count(surplus, "extra replica")} still running`);
  return (
    shortfall(counter(live, "readyReplicas"), wanted, "replica", "ready") ??
    shortfall(counter(live, "availableReplicas"), wanted, "replica", "available") ??
    ready(wanted === 0 ? "scaled to zero" : `${wanted} of ${count(wanted, "replica")} ready`)
  );
}

function shortfall(actual: number, wanted: number, noun: string, state: string): Readiness | undefined {
  return actual < wanted ? progressing(`${actual} of ${count(wanted, noun)} ${state}`) : undefined;
}

/** A full quota or an admission policy shows only here, since no pod exists to ask. */
function withReplicaFailure(message: string, live: Resource): string {
  return withCause(message, findCondition(live, "ReplicaFailure", "True"));
}

function updatesOnDelete(live: Resource): boolean {
  return stringAt(live, ["spec", "updateStrategy", "type"]) === "OnDelete";
}

function wantedReplicas(live: Resource): number {
  return numberAt(live, ["spec", "replicas"]) ?? 1;
}

/** The server omits counters that are zero. */
function counter(live: Resource, field: string): number {
  return numberAt(live, ["status", field]) ?? 0;
}
