import { type GroupKind, isCustomKind, kindKey, type Refusal } from "@davit/core";

type Rule = readonly [field: RegExp, message: RegExp];

const IMMUTABLE = /field is immutable$/;
const SELECTOR: Rule = [/^spec\.selector$/, IMMUTABLE];
const SEALED: Rule = [/^(data|binaryData|immutable)$/, /field is immutable when `immutable` is set$/];
const ROLE_REF: Rule = [/^roleRef$/, /(cannot change roleRef|field is immutable)$/];

const BUILT_IN = new Map<string, readonly Rule[]>([
  ["Deployment.apps", [SELECTOR]],
  ["DaemonSet.apps", [SELECTOR]],
  ["ReplicaSet.apps", [SELECTOR]],
  [
    "StatefulSet.apps",
    [
      [/^spec$/, /updates to statefulset spec for fields other than/],
      [/^spec\.(selector|serviceName|podManagementPolicy|volumeClaimTemplates)$/, IMMUTABLE],
    ],
  ],
  [
    "Job.batch",
    [
      [
        /^spec\.(template(\.spec)?|selector|completions|completionMode|podFailurePolicy|successPolicy|backoffLimitPerIndex|managedBy)$/,
        IMMUTABLE,
      ],
    ],
  ],
  ["Pod", [[/^spec$/, /pod updates may not change fields other than/]]],
  [
    "Service",
    [[/^spec\.(clusterIPs\[\d\]|ipFamilies\[\d\]|loadBalancerClass)$/, /may not change once set$/]],
  ],
  ["ConfigMap", [SEALED]],
  ["Secret", [SEALED, [/^type$/, IMMUTABLE]]],
  ["RoleBinding.rbac.authorization.k8s.io", [ROLE_REF]],
  ["ClusterRoleBinding.rbac.authorization.k8s.io", [ROLE_REF]],
  [
    "StorageClass.storage.k8s.io",
    [[/^(parameters|provisioner|reclaimPolicy|volumeBindingMode)$/, /(are forbidden\.|field is immutable)$/]],
  ],
  [
    "PriorityClass.scheduling.k8s.io",
    [[/^(value|preemptionPolicy)$/i, /(in an update\.|field is immutable)$/]],
  ],
  ["IngressClass.networking.k8s.io", [[/^spec\.controller$/, IMMUTABLE]]],
  ["RuntimeClass.node.k8s.io", [[/^handler$/, IMMUTABLE]]],
  // These are never recreated. They are listed so that the refusal can say so.
  ["PersistentVolumeClaim", [[/^spec/, /is immutable|can not be less than/]]],
  ["PersistentVolume", [[/^(spec|nodeAffinity|volumeMode)/, /is immutable/]]],
  ["CustomResourceDefinition.apiextensions.k8s.io", [[/^spec\./, IMMUTABLE]]],
]);

/** A validation rule of the CRD, in the author's words or the server's. */
const CUSTOM: readonly Rule[] = [
  [
    /^(?!metadata\b|status\b)\w/,
    /^(?!.* in body ).*(\bimmutable\b|failed rule: (self\S* == oldSelf\S*|oldSelf\S* == self\S*)$)/i,
  ],
];

/** The user's own value, which the server quotes first, may say anything. */
function withoutValue(message: string): string {
  return message.replace(/^Invalid value: "(?:[^"\\]|\\.)*": /, "");
}

/** The fields that an update cannot change, if every cause of its refusal is such a field. Invalid is not immutable. */
export function immutableFields(kind: GroupKind, { status, causes }: Refusal): string[] | undefined {
  const rules = isCustomKind(kind) ? CUSTOM : (BUILT_IN.get(kindKey(kind)) ?? []);
  const known = causes.every(
    (cause) =>
      /^FieldValue(Invalid|Forbidden)$/.test(cause.reason) &&
      rules.some(([field, message]) => field.test(cause.field) && message.test(withoutValue(cause.message))),
  );
  return status === 422 && causes.length > 0 && known
    ? [...new Set(causes.map(({ field }) => field))]
    : undefined;
}
