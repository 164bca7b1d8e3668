import { kindOf, type Ref, refOf, type Resource } from "@davit/core";

/** What Kubernetes makes by itself in any namespace that is used, and makes again. */
const TRANSIENT_KINDS = new Set([
  "Pod",
  "ReplicaSet.apps",
  "ControllerRevision.apps",
  "Endpoints",
  "EndpointSlice.discovery.k8s.io",
  "Event",
  "Event.events.k8s.io",
  "Lease.coordination.k8s.io",
]);

const NAMESPACE_DEFAULTS = new Set([
  "ConfigMap/kube-root-ca.crt",
  "ConfigMap/istio-ca-root-cert",
  "ConfigMap/openshift-service-ca.crt",
  "ServiceAccount/default",
]);

export function isTransientKind(kind: string): boolean {
  return TRANSIENT_KINDS.has(kind);
}

/** Whether Kubernetes puts an object of this name into every Namespace. */
export function isNamespaceDefault({ kind, group, name }: Ref): boolean {
  return group === "" && NAMESPACE_DEFAULTS.has(`${kind}/${name}`);
}

/** Losing one of these with its Namespace is no reason to hold the Namespace. */
export function isTransient(resource: Resource): boolean {
  return isTransientKind(kindOf(resource)) || isNamespaceDefault(refOf(resource));
}
