import { type ApiType, kindKey, splitApiVersion, type GroupKind, type OwnerReference } from "@davit/core";

function builtIn(group: string, kind: string): ApiType {
  return { group, version: "v1", kind, plural: `${kind.toLowerCase()}s`, namespaced: true };
}

export const PODS = builtIn("", "Pod");
export const EVENTS = builtIn("", "Event");
export const SECRETS = builtIn("", "Secret");
export const CONFIG_MAPS = builtIn("", "ConfigMap");
export const REPLICA_SETS = builtIn("apps", "ReplicaSet");
const JOBS = builtIn("batch", "Job");

const WORKLOADS: readonly (readonly [ApiType, readonly ApiType[]])[] = [
  [builtIn("apps", "Deployment"), [REPLICA_SETS, PODS]],
  [builtIn("batch", "CronJob"), [JOBS, PODS]],
  [builtIn("apps", "StatefulSet"), [PODS]],
  [builtIn("apps", "DaemonSet"), [PODS]],
  [builtIn("", "ReplicationController"), [PODS]],
  [REPLICA_SETS, [PODS]],
  [JOBS, [PODS]],
];

/** By kind: the kinds that its controller makes, down to pods. */
export const KINDS_BELOW = new Map(WORKLOADS.map(([type, below]) => [kindKey(type), below]));

/** What an operator is likely to make. */
export const KINDS_BELOW_CUSTOM = [
  ...WORKLOADS.map(([type]) => type),
  PODS,
  builtIn("", "Service"),
  builtIn("", "PersistentVolumeClaim"),
];

export function kindOfOwner({ apiVersion, kind }: OwnerReference): GroupKind {
  return { group: splitApiVersion(apiVersion).group, kind };
}
