import { readPolicy } from "@davit/config";
import { DavitError, isArray, isObject, refKey, refOf, throwIfAny, withValue } from "@davit/core";
import { ownersOf } from "../src/guard/owners.ts";
import { APP_LABEL, makePlan, markOf } from "../src/index.ts";
import { resolveInput } from "../src/input/wanted.ts";
import { liveAt } from "../src/model/live.ts";
import { indexRecords } from "../src/records/ownership.ts";
import { draftOf } from "../src/writes/draft-of.ts";
import { mergeLocally } from "../src/writes/merge.ts";

const KINDS = {
  "": "ConfigMap Secret Service ServiceAccount Pod Endpoints Event ResourceQuota LimitRange PersistentVolumeClaim PersistentVolume Namespace",
  apps: "Deployment StatefulSet DaemonSet ReplicaSet",
  batch: "Job CronJob",
  "rbac.authorization.k8s.io": "Role RoleBinding ClusterRole ClusterRoleBinding",
  "apiextensions.k8s.io": "CustomResourceDefinition",
  "admissionregistration.k8s.io":
    "ValidatingWebhookConfiguration ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding",
  "coordination.k8s.io": "Lease",
  "node.k8s.io": "RuntimeClass",
  "scheduling.k8s.io": "PriorityClass",
  "storage.k8s.io": "StorageClass",
  "example.com": "Widget",
};
const CLUSTER_SCOPED = /^(Namespace|PersistentVolume|Cluster.*|Custom.*|Validating.*|.*Class)$/;

const types = Object.entries(KINDS).flatMap(([group, kinds]) =>
  kinds.split(" ").map((kind) => ({
    group,
    kind,
    version: "v1",
    plural: `${kind.toLowerCase()}s`,
    namespaced: !CLUSTER_SCOPED.test(kind),
    verbs: [],
    preferred: true,
  })),
);
const typeOf = new Map(types.map((type) => [type.kind, type]));

export const served = { types, unavailable: [] };
export const servedWithout = (kind) => ({ ...served, types: types.filter((type) => type.kind !== kind) });

export const appId = (name = "web") => ({ namespace: "shop", name });

/** A manifest: `object("Deployment web")` is in `shop`, `object("Secret ops/token")` in `ops`. */
export function object(title, { metadata, ...fields } = {}) {
  const [kind, address] = title.split(" ");
  const [name, namespace = "shop"] = address.split("/").reverse();
  const { group, namespaced } = typeOf.get(kind);
  return {
    apiVersion: group ? `${group}/v1` : "v1",
    kind,
    metadata: { name, ...(namespaced && { namespace }), ...metadata },
    ...fields,
  };
}

const asObject = (item) => (typeof item === "string" ? object(item) : item);

export const titleOf = ({ kind, namespace, name }) =>
  namespace === "" || namespace === "shop" ? `${kind} ${name}` : `${kind} ${namespace}/${name}`;

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export const widgetCrd = (spec = {}) =>
  object("CustomResourceDefinition widgets.example.com", {
    spec: {
      group: "example.com",
      scope: "Namespaced",
      names: { kind: "Widget", plural: "widgets" },
      versions: [{ name: "v1", served: true }],
      ...spec,
    },
  });

/** Fields as the server lists them in managedFields. Lists whose items have names are keyed, others atomic. */
function fieldSet(value) {
  if (isObject(value)) {
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [`f:${key}`, fieldSet(item)]));
  }
  if (!isArray(value) || !value.every((item) => item?.name)) return {};
  return Object.fromEntries(
    value.map((item) => [`k:${JSON.stringify({ name: item.name })}`, { ".": {}, ...fieldSet(item) }]),
  );
}

/** The entry of managedFields for a manager that wrote these fields. */
export function managed(manager, fields, more = {}) {
  const operation = manager === "davit" ? "Apply" : "Update";
  return {
    manager,
    operation,
    apiVersion: "v1",
    fieldsType: "FieldsV1",
    fieldsV1: fieldSet(fields),
    ...more,
  };
}

function stored(resource, manager, extra) {
  const { apiVersion, kind: _kind, metadata, status: _status, ...content } = resource;
  const { name: _name, namespace: _namespace, ...declared } = metadata;
  const fields = Object.keys(declared).length > 0 ? { metadata: declared, ...content } : content;
  return edit(resource, {
    uid: `${manager}:${titleOf(refOf(resource))}`,
    resourceVersion: "7",
    creationTimestamp: "2025-01-01T00:00:00Z",
    managedFields: [managed(manager, fields, { apiVersion })],
    ...extra,
  });
}

/** A live object as davit left it for an app. Other options are metadata that it did not apply. */
export function ours(item, { app, ...metadata } = {}) {
  const marked = withValue(asObject(item), ["metadata", "labels", APP_LABEL], markOf(appId(app)));
  return stored(marked, "davit", metadata);
}

/** A live object that someone else made. */
export function theirs(item, { manager = "stranger", ...metadata } = {}) {
  return stored(asObject(item), manager, metadata);
}

/** Changes metadata behind davit's back. Labels are merged. */
export function edit(live, { labels, ...metadata }) {
  const merged = labels && { labels: { ...live.metadata.labels, ...labels } };
  return { ...live, metadata: { ...live.metadata, ...metadata, ...merged } };
}

export const KEEP = { annotations: { "davit.dev/keep": "true" } };
export const HELM = {
  annotations: { "meta.helm.sh/release-name": "db", "meta.helm.sh/release-namespace": "shop" },
};
export const TERMINATING = { deletionTimestamp: "2025-01-02T00:00:00Z" };
export const UNMARKED = { labels: { [APP_LABEL]: undefined } };
export const markedFor = (app) => ({ labels: { [APP_LABEL]: markOf(appId(app)) } });

export const ownedBy = (...owners) => ({
  ownerReferences: owners.map(({ apiVersion, kind, metadata: { name, uid } }) => ({
    apiVersion,
    kind,
    name,
    uid,
    controller: true,
  })),
});

export function entry(live, more = {}) {
  return { ref: refOf(live), plural: typeOf.get(live.kind).plural, uid: live.metadata.uid, ...more };
}

export const pending = (item) => entry(asObject(item), { pending: true });

/** A 422 with these `[reason, field, message]` causes. */
export const invalid = (...causes) => ({
  status: 422,
  reason: "Invalid",
  message: `it is invalid: ${causes.map(([, field, message]) => `${field}: ${message}`).join(", ")}`,
  causes: causes.map(([reason, field, message]) => ({
    reason: reason && `FieldValue${reason}`,
    field,
    message,
  })),
});

export const refusal = (status, message, more = {}) => ({ status, reason: "", message, causes: [], ...more });
export const refused = (why) => ({ outcome: "refused", refusal: why });
export const REPLACEABLE = { outcome: "replaceable", immutable: ["spec.selector"] };

/** One app's input. Each manifest is on its own line of `NAME.yaml`. */
export function inputOf(items, { name = "web", ...more } = {}) {
  const { manifests, policy, problems } = readPolicy(
    items.map((item, index) => ({
      resource: asObject(item),
      source: { file: `${name}.yaml`, line: index + 1 },
    })),
  );
  throwIfAny(problems);
  return { app: appId(name), manifests, policy, ...more };
}

/** All that an observer would find around the objects of a cluster. */
export function surroundingsOf(
  cluster,
  { forbidden = [], unchecked, unreadable = [], down = [] } = {},
  manifests = [],
) {
  const ofKinds = (...kinds) => cluster.filter(({ kind }) => kinds.includes(kind));
  const listed = (what, objects) =>
    objects.filter(({ metadata }) =>
      forbidden.every((list) => list.what !== what || list.namespace !== metadata.namespace),
    );
  const inside = ({ kind, metadata, spec }) =>
    kind === "Namespace"
      ? cluster.filter((other) => other.metadata.namespace === metadata.name)
      : ofKinds(spec?.names.kind);
  const owners = [...cluster, ...manifests].flatMap(ownersOf);
  const byUid = new Map(cluster.map((live) => [live.metadata.uid, live]));
  return {
    claims: listed("claims", ofKinds("PersistentVolumeClaim", "PersistentVolume")),
    containers: ofKinds("Namespace", "CustomResourceDefinition").filter(
      ({ metadata }) => metadata.ownerReferences,
    ),
    pods: listed("pods", ofKinds("Pod")),
    instances: new Map([["example.com/v1/Widget", { objects: ofKinds("Widget"), unchecked }]]),
    contents: new Map(
      ofKinds("Namespace", "CustomResourceDefinition").map((container) => [
        container.metadata.uid,
        { objects: inside(container), unchecked },
      ]),
    ),
    owners: new Map(
      owners
        .filter(({ kind }) => ![...unreadable, ...down].includes(kind))
        .map(({ uid }) => [uid, byUid.get(uid) ?? null]),
    ),
    unavailable: new Map(
      owners.filter(({ kind }) => down.includes(kind)).map(({ uid, kind }) => [uid, kind]),
    ),
    forbidden,
  };
}

function accepted({ live, rebased, desired, handover }) {
  const preview = live ? mergeLocally(rebased, live, { handover: handover }) : desired;
  return { outcome: "accepted", preview, handover };
}

/**
 * A world from a short description. An app has:
 * - `input`: its manifests or their titles; without it the app is being removed
 * - `has`: live objects that its record lists; a title is an object as davit left it
 * - `record`: further entries, which need not exist
 *
 * `members` holds several apps by name. `live` adds objects to the cluster, `unknown` names those that could not
 * be read, and `answers` holds dry runs by title, where the default is acceptance.
 */
export function worldOf(scene) {
  const { members = { web: scene }, answers = {}, unknown = [] } = scene;
  const apps = Object.entries(members).map(([name, { has = [], ...app }]) => ({
    ...app,
    name,
    has: has.map((item) => (typeof item === "string" ? ours(item, { app: name }) : item)),
  }));
  const records = apps.map(({ name, has, record = [], stored = {} }) => ({
    app: appId(name),
    entries: [...has.map((live) => entry(live)), ...record],
    revision: "1",
    ...stored,
  }));
  const inputs = apps.flatMap(({ name, input, blank }) => (input ? [inputOf(input, { name, blank })] : []));
  const wanted = resolveInput(inputs, scene.served ?? served);

  const cluster = [...apps.flatMap(({ has }) => has), ...(scene.live ?? [])];
  const live = new Map([
    ...[...wanted, ...records.flatMap(({ entries }) => entries)].map(({ ref }) => [refKey(ref), null]),
    ...cluster.map((item) => [refKey(refOf(item)), item]),
  ]);
  for (const title of unknown) live.delete(refKey(refOf(object(title))));

  const index = indexRecords(records);
  const { takeOwnership = false, recreate = false, validate = true } = scene;
  const tried = wanted.map((item) => {
    const draft = draftOf(item, liveAt(live, item.ref), index, { takeOwnership, recreate, validate });
    return { draft, dryRun: draft.needsDryRun ? (answers[titleOf(item.ref)] ?? accepted(draft)) : undefined };
  });
  const surroundings = surroundingsOf(
    cluster,
    scene,
    wanted.map(({ desired }) => desired),
  );
  return { server: "https://cluster.test", records, inputs, live, tried, surroundings, wait: scene.wait };
}

/** The scene holds the options of the plan too. */
export const planOf = (scene) => makePlan(worldOf(scene), scene);

/** `delete ConfigMap old`, `hold Namespace ops: contents` or `release Secret token: kept`. */
export function print(change) {
  const why = change.reason ?? change.holds?.map(({ reason }) => reason).join(", ");
  return `${change.op} ${titleOf(change.ref)}${why ? `: ${why}` : ""}`;
}

export const ops = (scene) => planOf(scene).changes.map(print);

export const changeOf = (scene, title) => planOf(scene).changes.find(({ ref }) => titleOf(ref) === title);

/** The problems for which a scene, or a call, is refused. */
export function problemsOf(subject) {
  try {
    if (typeof subject === "function") subject();
    else planOf(subject);
  } catch (error) {
    if (error instanceof DavitError) return error.problems;
    throw error;
  }
  return [];
}

export const codesOf = (subject) => problemsOf(subject).map(({ code }) => code);

/** Whether one object's step waits for another's, through any barriers. */
export function waitsFor({ steps }, later, earlier) {
  const after = new Map(steps.map((step) => [step.id, step.after]));
  const reached = new Set(after.get(refKey(refOf(asObject(later)))));
  for (const id of reached) for (const next of after.get(id)) reached.add(next);
  return reached.has(refKey(refOf(asObject(earlier))));
}

export function wavesOf({ waves, changes }) {
  const titles = new Map(changes.map(({ ref }) => [refKey(ref), titleOf(ref)]));
  return waves.map((wave) => wave.map((key) => titles.get(key)));
}
