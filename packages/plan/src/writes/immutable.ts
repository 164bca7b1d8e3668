import { type GroupKind, isCustomKind, kindKey, type Refusal } from "@davit/core";

type Rule = readonly [field: RegExp, message: RegExp];

/** How the server says it for most kinds. A mistake in metadata is not mended by a new object. */
const IMMUTABLE: Rule = [/^(?!metadata\b|status\b)\w/, /field is immutable( when `immutable` is set)?$/];
const FORBIDDEN = /updates to \w+ are forbidden\.$/;
const ROLE_REF: Rule = [/^roleRef$/, /cannot change roleRef$/];

/** The kinds that have words of their own. */
const BUILT_IN = new Map<string, readonly Rule[]>([
  ["StatefulSet.apps", [[/^spec$/, /updates to statefulset spec for fields other than/]]],
  [
    "Pod",
    [
      [/^spec$/, /pod updates may not change fields other than/],
      [/^spec\.(initC|c)ontainers$/, /pod updates may not add or remove containers$/],
      [/^spec\.tolerations$/, /existing toleration can not be modified/],
      [/^spec\.activeDeadlineSeconds$/, /(equal to previous value|from a positive integer to nil value)$/],
      [/^spec\.schedulingGates/, /only deletion is allowed/],
    ],
  ],
  [
    "Service",
    [[/^spec\.(clusterIPs\[\d\]|ipFamilies\[\d\]|loadBalancerClass)$/, /may not change once set$/]],
  ],
  ["RoleBinding.rbac.authorization.k8s.io", [ROLE_REF]],
  ["ClusterRoleBinding.rbac.authorization.k8s.io", [ROLE_REF]],
  ["StorageClass.storage.k8s.io", [[/^(parameters|provisioner|reclaimPolicy)$/, FORBIDDEN]]],
  ["VolumeAttributesClass.storage.k8s.io", [[/^(parameters|driverName)$/, FORBIDDEN]]],
  ["PriorityClass.scheduling.k8s.io", [[/^value$/i, /in an update\.$/]]],
  // These are never recreated. They are listed so that the refusal can say so.
  ["PersistentVolumeClaim", [[/^spec/, /is immutable|can not be less than/]]],
  ["PersistentVolume", [[/^spec/, /is immutable/]]],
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
  const rules = isCustomKind(kind) ? CUSTOM : [IMMUTABLE, ...(BUILT_IN.get(kindKey(kind)) ?? [])];
  const known = causes.every(
    (cause) =>
      /^FieldValue(Invalid|Forbidden)$/.test(cause.reason) &&
      rules.some(([field, message]) => field.test(cause.field) && message.test(withoutValue(cause.message))),
  );
  return status === 422 && causes.length > 0 && known
    ? [...new Set(causes.map(({ field }) => field))]
    : undefined;
}
