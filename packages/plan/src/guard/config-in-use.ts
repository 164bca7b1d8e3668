import { treatmentOf } from "@davit/config";
import {
  arrayAt,
  type FieldPath,
  type Json,
  objectAt,
  podTemplatePath,
  type Ref,
  type Resource,
  stringAt,
  valueAt,
} from "@davit/core";
import { mayHavePods } from "../kinds.ts";

export const CONFIG_KINDS: ReadonlySet<string> = new Set(["ConfigMap", "Secret"]);

type Use = readonly [kind: string, lists: readonly string[], name: FieldPath];

const CONTAINERS = ["containers", "initContainers", "ephemeralContainers"];

/** Where a pod's spec names a ConfigMap or Secret. `lists` are walked item by item. */
const USES: readonly Use[] = [
  ["ConfigMap", ["volumes"], ["configMap", "name"]],
  ["Secret", ["volumes"], ["secret", "secretName"]],
  ["Secret", ["volumes"], ["csi", "nodePublishSecretRef", "name"]],
  ["ConfigMap", ["volumes", "projected.sources"], ["configMap", "name"]],
  ["Secret", ["volumes", "projected.sources"], ["secret", "name"]],
  ["Secret", ["imagePullSecrets"], ["name"]],
  ...CONTAINERS.flatMap((containers): Use[] => [
    ["ConfigMap", [containers, "env"], ["valueFrom", "configMapKeyRef", "name"]],
    ["Secret", [containers, "env"], ["valueFrom", "secretKeyRef", "name"]],
    ["ConfigMap", [containers, "envFrom"], ["configMapRef", "name"]],
    ["Secret", [containers, "envFrom"], ["secretRef", "name"]],
  ]),
];

/** The ConfigMaps and Secrets that a pod needs to keep running. A finished pod needs none. */
export function configUsedBy(pod: Resource): Ref[] {
  const phase = stringAt(pod, ["status", "phase"]);
  if (phase === "Succeeded" || phase === "Failed") return [];
  const namespace = pod.metadata.namespace ?? "";
  return USES.flatMap(([kind, lists, path]) =>
    lists
      .reduce<readonly Json[]>(
        (nodes, list) => nodes.flatMap((node) => arrayAt(node, list.split("."))),
        [pod.spec ?? {}],
      )
      .flatMap((item) => stringAt(item, path) ?? [])
      .map((name) => ({ group: "", kind, namespace, name })),
  );
}

/** Those that a manifest's pods will need, if it has any. */
export function configNamedBy({ ref, desired }: { ref: Ref; desired: Resource }): Ref[] {
  const template = podTemplatePath(ref);
  return template ? configUsedBy({ ...desired, spec: objectAt(desired, [...template, "spec"]) }) : [];
}

/** Whether a run may be done with one of these objects while its old pods remain. */
export function leavesOldPods(
  wanted: readonly { ref: Ref; desired: Resource; skipped?: boolean }[],
  wait: boolean,
): boolean {
  return (
    !wait || wanted.some(({ ref, desired, skipped }) => mayHavePods(ref) && (skipped || isStaged(desired)))
  );
}

/** These are not waited for until every pod has been replaced. */
function isStaged(workload: Resource): boolean {
  const { wait, minimumAvailable } = treatmentOf(workload);
  return (
    wait === false ||
    minimumAvailable !== undefined ||
    valueAt(workload, ["spec", "paused"]) === true ||
    stringAt(workload, ["spec", "updateStrategy", "type"]) === "OnDelete" ||
    Boolean(valueAt(workload, ["spec", "updateStrategy", "rollingUpdate", "partition"]))
  );
}
