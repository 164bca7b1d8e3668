import {
  compareRefs,
  groupBy,
  isCustomKind,
  kindKey,
  type Ref,
  refKey,
  type Refusal,
  stringAt,
  stringifyJson,
} from "@davit/core";
import type { Wanted } from "../input/wanted.ts";
import { crdRef, namespaceRef } from "../model/kinds.ts";

/** The objects that a plan writes no later than the one in question. */
export interface Written {
  readonly byKey: ReadonlyMap<string, Wanted>;
  readonly byKind: ReadonlyMap<string, readonly Wanted[]>;
  readonly created: ReadonlySet<string>;
}

type Explanation = (subject: Wanted, refusal: Refusal, written: Written) => Wanted | undefined;

const RBAC = "rbac.authorization.k8s.io";

const ofKinds = (written: Written, ...kinds: string[]) =>
  kinds.flatMap((kind) => written.byKind.get(kind) ?? []);

const newNamespace: Explanation = ({ ref }, { status }, { byKey, created }) => {
  const key = refKey(namespaceRef(ref.namespace));
  return (status === 404 || status === 403) && created.has(key) ? byKey.get(key) : undefined;
};

const changedDefinition: Explanation = ({ ref, type }, { status }, { byKey }) =>
  isCustomKind(ref) && [400, 404, 422, 500].includes(status) ? byKey.get(refKey(crdRef(type))) : undefined;

const boundRole: Explanation = ({ ref, desired }, { status }, { byKey }) => {
  if (ref.group !== RBAC || (status !== 403 && status !== 404)) return undefined;
  const kind = stringAt(desired, ["roleRef", "kind"]) ?? "";
  const name = stringAt(desired, ["roleRef", "name"]) ?? "";
  return byKey.get(refKey({ group: RBAC, kind, namespace: kind === "Role" ? ref.namespace : "", name }));
};

/** Admission names what it missed or enforced. Each row is its wording, and the kind that it speaks of. */
const ADMISSION: readonly (readonly [RegExp, string])[] = [
  [/serviceaccount "(?<name>[^"]+)" not found/, "ServiceAccount"],
  [/no PriorityClass with name (?<name>\S+) was found/, "PriorityClass.scheduling.k8s.io"],
  [/RuntimeClass "(?<name>[^"]+)" not found/, "RuntimeClass.node.k8s.io"],
  [/(exceeded|failed) quota: (?<name>[^\s,:]+)/, "ResourceQuota"],
  [/usage per (Container|Pod|PersistentVolumeClaim) is/, "LimitRange"],
  [/ValidatingAdmissionPolicy '(?<name>[^']+)'/, "ValidatingAdmissionPolicy.admissionregistration.k8s.io"],
  [/with binding '(?<name>[^']+)'/, "ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io"],
];

const admissionInput: Explanation = ({ ref }, { message }, written) => {
  if (message.includes("violates PodSecurity")) return written.byKey.get(refKey(namespaceRef(ref.namespace)));
  const inScope = (other: Ref) =>
    other !== ref && (other.namespace === "" || other.namespace === ref.namespace);
  return ADMISSION.flatMap(([wording, kind]) => {
    const match = wording.exec(message);
    const name = match?.groups?.name;
    return match
      ? ofKinds(written, kind).filter(
          (other) => inScope(other.ref) && (name ?? other.ref.name) === other.ref.name,
        )
      : [];
  })[0];
};

const WEBHOOKS = ["Validating", "Mutating"].map(
  (kind) => `${kind}WebhookConfiguration.admissionregistration.k8s.io`,
);
const BACKENDS = ["Service", "Deployment.apps", "StatefulSet.apps", "DaemonSet.apps"];

const webhook: Explanation = (subject, { message }, written) => {
  const name = /webhook ("[^"]+")/.exec(message)?.[1];
  if (name === undefined) return undefined;
  const configuration = ofKinds(written, ...WEBHOOKS).find(({ desired }) =>
    stringifyJson(desired.webhooks ?? []).includes(name),
  );
  const namespace = /failed calling webhook.*https:\/\/[^./]+\.([^./]+)\.svc/.exec(message)?.[1];
  return (
    configuration ??
    ofKinds(written, ...BACKENDS).find(({ ref }) => ref.namespace === namespace && ref !== subject.ref)
  );
};

const EXPLANATIONS = [newNamespace, changedDefinition, boundRole, admissionInput, webhook];

/** What the plan changes first that explains a refusal, if anything does. */
export function deferralOf(subject: Wanted, refusal: Refusal, written: Written): Ref | undefined {
  for (const explain of EXPLANATIONS) {
    const first = explain(subject, refusal, written);
    if (first && first.ref !== subject.ref) return first.ref;
  }
  return undefined;
}

export function indexWritten(writes: readonly { wanted: Wanted; creates: boolean }[]): Written {
  const all = writes.map(({ wanted }) => wanted).sort((left, right) => compareRefs(left.ref, right.ref));
  return {
    byKey: new Map(all.map((wanted) => [refKey(wanted.ref), wanted])),
    byKind: groupBy(all, ({ ref }) => kindKey(ref)),
    created: new Set(writes.filter(({ creates }) => creates).map(({ wanted }) => refKey(wanted.ref))),
  };
}
