import { arrayAt, numberAt, objectAt, type Resource, stringAt, valueAt } from "@davit/core";
import { conditionsOf, describe, findCondition } from "../conditions.ts";
import { awaitingController, isBehind } from "../generation.ts";
import { paused, progressing, ready } from "../verdict.ts";

// What a row of the table cannot say with its tests.

/** Without automated sync, an Application waits for a person. */
export function judgeManualSync(live: Resource) {
  const automated = valueAt(live, ["spec", "syncPolicy", "automated"]);
  const isManual = automated === undefined || valueAt(automated, ["enabled"]) === false;
  const isOutOfSync = stringAt(live, ["status", "sync", "status"]) === "OutOfSync";
  const isDegraded = stringAt(live, ["status", "health", "status"]) === "Degraded";
  return isManual && isOutOfSync && !isDegraded ? paused("out of sync, and only synced by hand") : undefined;
}

/** A step that suspends with no duration waits for a person. Its node does not say which sort it is. */
export function judgeSuspendStep(live: Resource) {
  const isAtStep = Object.values(objectAt(live, ["status", "nodes"])).some(
    (node) => stringAt(node, ["type"]) === "Suspend" && stringAt(node, ["phase"]) === "Running",
  );
  const steps = arrayAt(live, ["spec", "templates"]).flatMap(
    (template) => valueAt(template, ["suspend"]) ?? [],
  );
  const needsPerson = steps.length > 0 && steps.every((step) => !valueAt(step, ["duration"]));
  return isAtStep && needsPerson ? paused("at a suspend step") : undefined;
}

export function judgeConnectorTasks(live: Resource) {
  const tasks = arrayAt(live, ["status", "connectorStatus", "tasks"]);
  return tasks.some((task) => stringAt(task, ["state"]) === "FAILED")
    ? progressing("a task has failed")
    : undefined;
}

/** For kinds whose phase and conditions stay good while old replicas serve. */
export function judgeUpdated(live: Resource) {
  const wanted = numberAt(live, ["spec", "replicas"]) ?? 0;
  const counts = ["updatedReplicas", "upToDateReplicas"];
  const short = counts.find((key) => (numberAt(live, ["status", key]) ?? wanted) < wanted);
  return short
    ? progressing(`status.${short} is ${numberAt(live, ["status", short])} of ${wanted}`)
    : undefined;
}

/** The version starts with the generation that was synced. */
export function judgeSyncedVersion(live: Resource, generation: number | undefined) {
  const [synced] = /^\d+(?=-)/.exec(stringAt(live, ["status", "syncedResourceVersion"]) ?? "") ?? [];
  const hasFault = conditionsOf(live).some(({ status }) => status === "False");
  return synced && !hasFault && isBehind(Number(synced), generation) ? awaitingController() : undefined;
}

/** One node has nowhere to put its replicas, so it is yellow for good. */
export function judgeSingleNode(live: Resource) {
  const nodes = arrayAt(live, ["spec", "nodeSets"]).reduce<number>(
    (sum, set) => sum + (numberAt(set, ["count"]) ?? 0),
    0,
  );
  const is = (field: string, value: string) => stringAt(live, ["status", field]) === value;
  return nodes === 1 && is("phase", "Ready") && is("health", "yellow")
    ? ready("yellow, with its one node")
    : undefined;
}

export function judgeValid(live: Resource, generation: number | undefined) {
  const valid = findCondition(live, "Valid");
  if (isBehind(valid?.observedGeneration, generation)) return awaitingController();
  return valid?.status === "False" ? progressing(describe(valid)) : undefined;
}
