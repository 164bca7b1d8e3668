import { kindKey, kindOf, type Ref, refOf, type Resource } from "@davit/core";
import { ROLE_LABEL } from "../model/record.ts";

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

const OPENSHIFT_BINDINGS = ["system:image-pullers", "system:image-builders", "system:deployers"].flatMap(
  (name) =>
    ["rbac.authorization.k8s.io", "authorization.openshift.io"].map(
      (group) => `RoleBinding.${group}/${name}`,
    ),
);

const NAMESPACE_DEFAULTS = new Set([
  "ConfigMap/kube-root-ca.crt",
  "ConfigMap/istio-ca-root-cert",
  "ConfigMap/istio-ca-crl",
  "ConfigMap/openshift-service-ca.crt",
  "ServiceAccount/default",
  ...OPENSHIFT_BINDINGS,
]);

/** Anywhere else, these are names that people choose. */
const OPENSHIFT_ACCOUNTS = new Set(["ServiceAccount/builder", "ServiceAccount/deployer"]);

const idOf = (ref: Ref) => `${kindKey(ref)}/${ref.name}`;

export function isTransientKind(kind: string): boolean {
  return TRANSIENT_KINDS.has(kind);
}

/** Whether the cluster puts an object of this name into every Namespace. */
export function isNamespaceDefault(ref: Ref): boolean {
  return NAMESPACE_DEFAULTS.has(idOf(ref));
}

/** Whether some cluster does. */
export function mayComeWithNamespace(ref: Ref): boolean {
  return isNamespaceDefault(ref) || OPENSHIFT_ACCOUNTS.has(idOf(ref));
}

/** Tells which of a Namespace's contents are no reason to hold it. */
export function transientAmong(contents: readonly Resource[]): (resource: Resource) => boolean {
  const isOpenShift = contents.some((object) => OPENSHIFT_BINDINGS.includes(idOf(refOf(object))));
  const isDefault = isOpenShift ? mayComeWithNamespace : isNamespaceDefault;
  return (resource) =>
    isTransientKind(kindOf(resource)) ||
    isDefault(refOf(resource)) ||
    resource.metadata.labels?.[ROLE_LABEL] === "lock" ||
    // The Operator Lifecycle Manager shows each cluster-wide operator in every namespace.
    (resource.kind === "ClusterServiceVersion" && resource.metadata.labels?.["olm.copiedFrom"] !== undefined);
}
