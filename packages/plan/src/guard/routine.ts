import { kindOf, type Resource } from "@davit/core";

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

const ROUTINE_OBJECTS = new Set([
  "ConfigMap/kube-root-ca.crt",
  "ConfigMap/istio-ca-root-cert",
  "ConfigMap/openshift-service-ca.crt",
  "ServiceAccount/default",
]);

export function isRoutineKind(kind: string): boolean {
  return ROUTINE_KINDS.has(kind);
}

/** Losing one of these with its Namespace is no reason to hold the Namespace. */
export function isRoutine(resource: Resource): boolean {
  const kind = kindOf(resource);
  return isRoutineKind(kind) || ROUTINE_OBJECTS.has(`${kind}/${resource.metadata.name}`);
}
