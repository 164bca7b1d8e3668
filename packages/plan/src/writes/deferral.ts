import {
  compareRefs,
  groupBy,
  isCustomKind,
  isObject,
  isArray,
  type Json,
  type JsonObject,
  kindKey,
  objectAt,
  type Ref,
  refKey,
  type Refusal,
  stringAt,
  stringifyJson,
} from "@davit/core";
import type { Wanted } from "../input/wanted.ts";
import { crdRef, namespaceRef } from "../model/kinds.ts";
import type { Draft } from "./draft.ts";

// The server's verdict on an object may rest on another that the plan changes first. It is then asked again later.

/** The objects that a plan writes no later than the one in question. */
export class Written {
  readonly #byKey = new Map<string, Draft>();
  #indexes: Indexes | undefined;

  note(draft: Draft, isWritten: boolean): void {
    if (isWritten) this.#byKey.set(refKey(draft.ref), draft);
    else this.#byKey.delete(refKey(draft.ref));
    this.#indexes = undefined;
  }

  get(ref: Ref): Draft | undefined {
    return this.#byKey.get(refKey(ref));
  }

  /** Made on demand, since most refusals are explained by a key. */
  get sorted(): Indexes {
    if (this.#indexes) return this.#indexes;
    const all = [...this.#byKey.values()].sort(inOrder);
    const [byKind, byName] = [groupBy(all, ({ ref }) => kindKey(ref)), groupBy(all, ({ ref }) => ref.name)];
    return (this.#indexes = { all, byKind, byName });
  }
}

interface Indexes extends Record<"byKind" | "byName", ReadonlyMap<string, readonly Draft[]>> {
  readonly all: readonly Draft[];
}

const inOrder = (left: Draft, right: Draft) => compareRefs(left.ref, right.ref);

/** A refusal, with the spec of the admission policy binding that it names. */
type Verdict = Refusal & { readonly binding?: JsonObject };

type Explanation = (subject: Draft, refusal: Verdict, written: Written) => Wanted | undefined;

const RBAC = "rbac.authorization.k8s.io";

const ofKinds = (written: Written, ...kinds: string[]) =>
  kinds.flatMap((kind) => written.sorted.byKind.get(kind) ?? []);

const newNamespace: Explanation = ({ ref }, { status }, written) => {
  const namespace = written.get(namespaceRef(ref.namespace));
  return (status === 404 || status === 403) && !namespace?.live ? namespace : undefined;
};

const changedDefinition: Explanation = ({ ref, type }, { status }, written) =>
  isCustomKind(ref) && [400, 404, 422, 500].includes(status) ? written.get(crdRef(type)) : undefined;

const boundRole: Explanation = ({ ref, desired }, { status }, written) => {
  if (ref.group !== RBAC || (status !== 403 && status !== 404)) return undefined;
  const kind = stringAt(desired, ["roleRef", "kind"]) ?? "";
  const name = stringAt(desired, ["roleRef", "name"]) ?? "";
  return written.get({ group: RBAC, kind, namespace: kind === "Role" ? ref.namespace : "", name });
};

/** Admission looks at other objects, as a schema cannot. A missing right is no verdict on the object. */
function isAdmission({ status, message }: Refusal): boolean {
  const byPolicy = /admission webhook|ValidatingAdmissionPolicy/.test(message);
  return byPolicy || ((status === 403 || status === 404) && !/ cannot \w+ resource/.test(message));
}

const inScopeOf =
  ({ ref }: Wanted) =>
  (other: Wanted) =>
    other.ref !== ref && (other.ref.namespace === "" || other.ref.namespace === ref.namespace);

/** Kinds that admission does not call by their names. */
const OTHER_WORDS = new Map([
  ["ResourceQuota", /\bquota\b/],
  ["ValidatingAdmissionPolicyBinding", /\bbinding\b/],
]);

/** Two of three point to an object: the message has its kind, the message has its name, the refused object has its name. */
const pointedTo: Explanation = (subject, refusal, written) => {
  if (!isAdmission(refusal)) return undefined;
  const { message } = refusal;
  const said = new Set(
    message
      .replace(`"${subject.ref.name}"`, "")
      .split(/[^\w.:-]+/)
      .map((word) => word.replace(/[.:]+$/, "")),
  );
  const named = new Set([subject.desired, subject.live].flatMap(namesIn));
  const candidates = [...new Set([...said, ...named])].flatMap(
    (name) => written.sorted.byName.get(name) ?? [],
  );
  return candidates
    .filter(inScopeOf(subject))
    .sort(inOrder)
    .find(({ ref: { kind, name } }) => {
      const wording =
        OTHER_WORDS.get(kind) ?? new RegExp(`\\b${kind.replace(/\B(?=[A-Z])/g, "[ -]?")}(e?s)?\\b`, "i");
      const saysKind = kind !== subject.ref.kind && wording.test(message);
      // The objects of an app often share a name.
      if (name === subject.ref.name && !saysKind) return false;
      return [saysKind, said.has(name), named.has(name)].filter(Boolean).length >= 2;
    });
};

function namesIn(value: Json | undefined): string[] {
  if (typeof value === "string") return [value];
  if (isArray(value)) return value.flatMap(namesIn);
  const fields = Object.entries(isObject(value) ? value : {});
  return fields.flatMap(([key, item]) => (/^(?:metadata|status|selector)$/.test(key) ? [] : namesIn(item)));
}

const policyParams: Explanation = (_, { binding }, written) => {
  const paramRef = binding && objectAt(binding, ["paramRef"]);
  const labels = Object.entries(objectAt(paramRef, ["selector", "matchLabels"]));
  return (paramRef ? written.sorted.all : []).find(
    ({ ref, desired }) =>
      (paramRef?.namespace ?? ref.namespace) === ref.namespace &&
      (paramRef?.name === ref.name ||
        (labels.length > 0 && labels.every(([key, value]) => desired.metadata.labels?.[key] === value))),
  );
};

/** A Namespace's labels and its LimitRanges bear on all that is in it, and no message names them. */
const namespacePolicy: Explanation = (subject, refusal, written) => {
  const { message, binding } = refusal;
  if (!isAdmission(refusal)) return undefined;
  if (/usage per|ratio per|failed quota/.test(message))
    return ofKinds(written, "LimitRange").find(inScopeOf(subject));
  const namespace = written.get(namespaceRef(subject.ref.namespace));
  const [before, after] = [namespace?.live?.metadata.labels, namespace?.desired.metadata.labels];
  const grounds = `${message} ${stringifyJson(objectAt(binding, ["matchResources", "namespaceSelector"]))}`;
  const counts = (key: string) =>
    key.startsWith("pod-security.") ? message.includes("PodSecurity") : grounds.includes(key);
  const changed = Object.keys({ ...before, ...after }).filter(
    (key) => before?.[key] !== after?.[key] && key !== "kubernetes.io/metadata.name",
  );
  return changed.some(counts) ? namespace : undefined;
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
  if (configuration || namespace === undefined) return configuration;
  return ofKinds(written, ...BACKENDS).find(({ ref }) => ref.namespace === namespace && ref !== subject.ref);
};

const EXPLANATIONS = [
  newNamespace,
  changedDefinition,
  boundRole,
  pointedTo,
  policyParams,
  webhook,
  namespacePolicy,
];

/** What the plan changes first that explains a refusal, if anything does. */
export function deferralOf(subject: Draft, refusal: Verdict, written: Written): Ref | undefined {
  for (const explain of EXPLANATIONS) {
    const first = explain(subject, refusal, written);
    if (first && first.ref !== subject.ref) return first.ref;
  }
  return undefined;
}
