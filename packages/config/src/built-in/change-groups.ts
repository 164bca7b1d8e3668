import { groupBy, kindOf, type Resource } from "@davit/core";

const rbac = (kind: string) => `${kind}.rbac.authorization.k8s.io`;

const BUILT_IN_GROUPS: Readonly<Record<string, readonly string[]>> = {
  crds: ["CustomResourceDefinition.apiextensions.k8s.io"],
  "crds-{crd-group}-{crd-kind}": ["CustomResourceDefinition.apiextensions.k8s.io"],
  namespaces: ["Namespace"],
  "namespaces-{name}": ["Namespace"],
  storage: ["PersistentVolume", "PersistentVolumeClaim"],
  "storage-class": ["StorageClass.storage.k8s.io"],
  "rbac-roles": ["Role", "ClusterRole"].map(rbac),
  "rbac-role-bindings": ["RoleBinding", "ClusterRoleBinding"].map(rbac),
  rbac: ["Role", "ClusterRole", "RoleBinding", "ClusterRoleBinding"].map(rbac),
  serviceaccount: ["ServiceAccount"],
  "kapp-controller-app": ["App.kappctrl.k14s.io"],
  "kapp-controller-packageinstall": ["PackageInstall.packaging.carvel.dev"],
  "pod-related": [
    "ConfigMap",
    "Secret",
    "ServiceAccount",
    "ResourceQuota",
    "LimitRange",
    "NetworkPolicy.networking.k8s.io",
    "PriorityClass.scheduling.k8s.io",
    "PodDisruptionBudget.policy",
    "RuntimeClass.node.k8s.io",
  ],
};

const MEMBERS = Object.entries(BUILT_IN_GROUPS).flatMap(([name, kinds]) =>
  kinds.map((kind) => ({ name, kind })),
);
const BY_KIND = groupBy(MEMBERS, ({ kind }) => kind);

/** The groups that kapp puts an object in by its kind, which users' rules may name. */
export function builtInGroups(resource: Resource): readonly string[] {
  return (BY_KIND.get(kindOf(resource)) ?? []).map(({ name }) => `change-groups.kapp.k14s.io/${name}`);
}
