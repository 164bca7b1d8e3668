import { kindOf, type Ref, type Resource, refOf } from "@davit/core";

/** What Kubernetes makes by itself in any namespace that is used, and makes again. */
const ROUTINE_KINDS = new Set([
  "Pod",
  "ReplicaSet.apps",
  "ControllerRevision.apps",
  "Endpoints",
  "EndpointSlice.discovery.k8s.io",
  "Event",
  "Event.events.k8s.io",
  "Lease.coordination.k8s.io",
]);

const FURNITURE = new Set([
  "ConfigMap/kube-root-ca.crt",
  "ConfigMap/istio-ca-root-cert",
  "ConfigMap/openshift-service-ca.crt",
  "ServiceAccount/default",
]);

export function isRoutineKind(kind: string): boolean {
  return ROUTINE_KINDS.has(kind);
}

/** Whether Kubernetes puts an object of this name into every Namespace. */
export function isFurniture({ kind, group, name }: Ref): boolean {
  return group === "" && FURNITURE.has(`${kind}/${name}`);
}

/** Losing one of these with its Namespace is no reason to hold the Namespace. */
export function isRoutine(resource: Resource): boolean {
  return isRoutineKind(kindOf(resource)) || isFurniture(refOf(resource));
}
