import {
  type ApiType,
  type GroupKind,
  kindKey,
  namespacedType,
  type OwnerReference,
  splitApiVersion,
} from "@davit/core";
import { CLAIMS, PODS } from "../api-types.ts";

export const EVENTS = namespacedType("", "Event");
export const REPLICA_SETS = namespacedType("apps", "ReplicaSet");
const JOBS = namespacedType("batch", "Job");

const WORKLOADS: readonly (readonly [ApiType, readonly ApiType[]])[] = [
  [namespacedType("apps", "Deployment"), [REPLICA_SETS, PODS]],
  [namespacedType("batch", "CronJob"), [JOBS, PODS]],
  [namespacedType("apps", "StatefulSet"), [PODS]],
  [namespacedType("apps", "DaemonSet"), [PODS]],
  [namespacedType("", "ReplicationController"), [PODS]],
  [REPLICA_SETS, [PODS]],
  [JOBS, [PODS]],
];

/** By kind: the kinds that its controller makes, down to pods. */
export const KINDS_BELOW = new Map(WORKLOADS.map(([type, below]) => [kindKey(type), below]));

/** What an operator is likely to make. */
export const KINDS_BELOW_CUSTOM = [
  ...WORKLOADS.map(([type]) => type),
  PODS,
  namespacedType("", "Service"),
  CLAIMS,
];

export function kindOfOwner({ apiVersion, kind }: OwnerReference): GroupKind {
  return { group: splitApiVersion(apiVersion).group, kind };
}
