import { type Resource, stringAt, uidOf } from "@davit/core";
import type { PodTrouble } from "@davit/status";
import { CONFIG_MAPS, SECRETS } from "../api-types.ts";
import { runsOf } from "./containers.ts";
import { terminalLine } from "./text.ts";

const NOT_FOUND = /\b(secret|configmap)s? "([a-z0-9.-]+)" not found/;
const NO_SUCH_KEY = /references non-existent (?:secret|config) key/;

/** Until its volumes are mounted a pod has a node, starts no container, and shows no trouble in its status. */
export function mayAwaitVolumes(pod: Resource): boolean {
  const isPending = stringAt(pod, ["status", "phase"]) === "Pending";
  return isPending && stringAt(pod, ["spec", "nodeName"]) !== undefined && runsOf(pod).length === 0;
}

/** The volumes of a pod whose Secret, ConfigMap or key was missing when the kubelet tried them. */
export function mountTroubles(pod: Resource, events: readonly Resource[]): PodTrouble[] {
  if (!mayAwaitVolumes(pod)) return [];
  return events
    .filter(
      (event) => event.reason === "FailedMount" && stringAt(event, ["involvedObject", "uid"]) === uidOf(pod),
    )
    .map((event) => terminalLine(stringAt(event, ["message"]) ?? "", 500))
    .filter((message) => NOT_FOUND.test(message) || NO_SUCH_KEY.test(message))
    .map((message) => ({ type: "missing-config", hopeless: true, reason: "FailedMount", message }));
}

/** The object that the kubelet did not find, if that is the trouble. */
export function missingObject({ type, message }: PodTrouble) {
  const [, kind, name] = NOT_FOUND.exec(message) ?? [];
  if (type !== "missing-config" || name === undefined) return undefined;
  return { type: kind === "secret" ? SECRETS : CONFIG_MAPS, name };
}
