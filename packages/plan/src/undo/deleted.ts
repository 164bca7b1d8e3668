import {
  arrayAt,
  type FieldPath,
  formatPath,
  isCustomKind,
  kindOf,
  objectAt,
  type OwnerReference,
  type Ref,
  refKey,
  refOf,
  type Refusal,
  type Resource,
  splitApiVersion,
  stringAt,
  typeLookup,
  uidOf,
  valueAt,
  withValue,
} from "@davit/core";
import type { LiveObjects } from "../model/live.ts";
import { appliedFields } from "../model/mark.ts";
import { picks } from "../writes/field-set.ts";
import { contentOf } from "./content.ts";
import type { Copy } from "./journal.ts";

// A deleted object's ties to others: its owners, and a claim's volume.

const VOLUME_NAME = ["spec", "volumeName"];

type TypeLookup = ReturnType<typeof typeLookup>;

export interface Ties {
  /** One that may not be read has no key. */
  readonly live: LiveObjects;
  /** The keys of the objects that the undo brings back. */
  readonly returning: ReadonlySet<string>;
  readonly lookUp: TypeLookup;
}

export interface Recreated {
  readonly object: Resource;
  /** Owners that come back too. They are linked once they have their new uids. */
  readonly owners: readonly { readonly ref: Ref; readonly reference: OwnerReference }[];
  /** A volume that is still reserved for the claim's old uid. */
  readonly volume?: string;
  /** What does not come back, as clauses. */
  readonly lost: readonly string[];
}

function ownerRefOf({ apiVersion, kind, name }: OwnerReference, owned: Resource, lookUp: TypeLookup): Ref[] {
  const { group } = splitApiVersion(apiVersion);
  const namespaced = lookUp({ group, kind })?.namespaced;
  // The scope of a kind whose CRD has yet to come back is not known.
  const places = [
    ...(namespaced === false ? [] : [owned.metadata.namespace ?? ""]),
    ...(namespaced ? [] : [""]),
  ];
  return places.map((namespace) => ({ group, kind, namespace, name }));
}

function volumeRefOf(claim: Resource): Ref | undefined {
  const name = kindOf(claim) === "PersistentVolumeClaim" ? stringAt(claim, VOLUME_NAME) : undefined;
  return name ? { group: "", kind: "PersistentVolume", namespace: "", name } : undefined;
}

/** What must be read before a deleted object can be brought back. */
export function tiesOf({ op, before }: Copy, lookUp: TypeLookup): Ref[] {
  if (!before || op === "update") return [];
  const owners = (before.metadata.ownerReferences ?? []).flatMap((one) => ownerRefOf(one, before, lookUp));
  return [...owners, volumeRefOf(before) ?? []].flat();
}

export function recreatedFrom(before: Resource, lost: readonly string[], ties: Ties): Recreated {
  const { live, returning, lookUp } = ties;
  const links = (before.metadata.ownerReferences ?? []).map((reference) => {
    const refs = ownerRefOf(reference, before, lookUp);
    const [owner] = refs.map((ref) => live.get(refKey(ref)));
    const later = refs.find((ref) => returning.has(refKey(ref)));
    const exists = owner === undefined || (owner !== null && !owner.metadata.deletionTimestamp);
    const now = !later && exists ? { ...reference, uid: owner ? uidOf(owner) : reference.uid } : undefined;
    return { reference, later, now };
  });
  const linked = links.flatMap(({ now }) => now ?? []);
  const object = withValue(
    creatable(before),
    ["metadata", "ownerReferences"],
    linked.length > 0 ? linked : undefined,
  );
  const volume = volumeOf(before, ties);
  return {
    object: volume?.isGone ? withValue(object, VOLUME_NAME, undefined) : object,
    owners: links.flatMap(({ later, reference }) => (later ? { ref: later, reference } : [])),
    volume: volume?.toFree,
    lost: [
      // Its volume says what has become of a claim's data.
      ...(volume ? (volume.lost ?? []) : lost),
      ...links.flatMap(({ now, later, reference: { kind, name } }) =>
        now || later ? [] : `its owner ${kind}/${name} is gone`,
      ),
      ...(isToken(before) ? ["it gets a new token"] : []),
    ],
  };
}

function volumeOf(
  claim: Resource,
  { live, returning }: Ties,
): { isGone?: true; toFree?: string; lost?: string[] } | undefined {
  const ref = volumeRefOf(claim);
  if (!ref) return undefined;
  if (returning.has(refKey(ref))) return {};
  const volume = live.get(refKey(ref));
  // An empty volume must not pass for the old one.
  if (volume === undefined)
    return {
      lost: [`its volume ${ref.name} may not be read, and is only bound again once it has no claimRef.uid`],
    };
  const reservation = (field: string) => stringAt(volume, ["spec", "claimRef", field]);
  const { name, namespace } = claim.metadata;
  const isForClaim =
    (reservation("name") ?? name) === name && (reservation("namespace") ?? namespace) === namespace;
  // The old claim is still terminating, and will take the volume along.
  const isDoomed =
    live.get(refKey(refOf(claim)))?.metadata.uid === uidOf(claim) &&
    stringAt(volume, ["spec", "persistentVolumeReclaimPolicy"]) !== "Retain";
  if (!volume || volume.metadata.deletionTimestamp || !isForClaim || isDoomed)
    return { isGone: true, lost: [`its volume ${ref.name} is gone, so it comes back empty`] };
  return { toFree: reservation("uid") === uidOf(claim) ? ref.name : undefined };
}

const annotations = (...keys: string[]) => keys.map((key) => ["metadata", "annotations", key]);

const BOUND = annotations("pv.kubernetes.io/bind-completed", "pv.kubernetes.io/bound-by-controller");
const JOB_LABELS = [
  ["metadata", "labels"],
  ["spec", "selector", "matchLabels"],
  ["spec", "template", "metadata", "labels"],
].flatMap((place) => ["controller-uid", "batch.kubernetes.io/controller-uid"].map((key) => [...place, key]));

const isToken = (object: Resource) => object.type === "kubernetes.io/service-account-token";

/** By kind, what only held for the object with the old uid. */
const OF_THE_OLD_OBJECT: Readonly<Record<string, ((object: Resource) => readonly FieldPath[]) | undefined>> =
  {
    "Job.batch": (job) => (valueAt(job, ["spec", "manualSelector"]) ? [] : JOB_LABELS),
    Pod: () => [
      ["spec", "nodeName"],
      ["spec", "priority"],
      ["spec", "ephemeralContainers"],
    ],
    Secret: (secret) =>
      isToken(secret)
        ? [["data", "token"], ["data", "ca.crt"], ...annotations("kubernetes.io/service-account.uid")]
        : [],
    PersistentVolumeClaim: () => [
      ...BOUND,
      ...annotations(
        "volume.kubernetes.io/selected-node",
        "volume.kubernetes.io/storage-provisioner",
        "volume.beta.kubernetes.io/storage-provisioner",
      ),
    ],
    PersistentVolume: () => [...BOUND, ["spec", "claimRef", "uid"], ["spec", "claimRef", "resourceVersion"]],
  };

/** A deleted object as it can be created again. A custom resource's status may be an ordinary field. */
export function creatable(object: Resource): Resource {
  const stale = OF_THE_OLD_OBJECT[kindOf(object)]?.(object) ?? [];
  const content = stale.reduce((rest, path) => withValue(rest, path, undefined), contentOf(object));
  return isCustomKind(refOf(object)) ? withValue(content, ["status"], object.status) : content;
}

/** A Service without the addresses and node ports that the server says are taken. What its manifest declared stays. */
export function withoutTaken(
  service: Resource,
  { status, causes }: Refusal,
  before: Resource,
): { service: Resource; taken: string[] } {
  const declared = valueAt(appliedFields(before)?.fieldsV1, ["f:spec"]);
  const isDeclared = ([, field = "", index]: FieldPath) => {
    const node = valueAt(declared, [`f:${field}`]);
    if (index === undefined) return node !== undefined;
    const port = arrayAt(service, ["spec", "ports"])[Number(index)] ?? null;
    return Object.entries(objectAt(node, [])).some(
      ([step, item]) => picks(step, port) && valueAt(item, ["f:nodePort"]),
    );
  };
  const refused = (status === 422 && kindOf(service) === "Service" ? causes : [])
    .filter(({ message }) => /allocat|valid range/.test(message))
    .map(({ field }) => pathsOf(field))
    .filter((paths) => !paths.some(isDeclared))
    .flat()
    .filter((path) => valueAt(service, path) !== undefined);
  return {
    service: refused.reduce((rest, path) => withValue(rest, path, undefined), service),
    taken: refused
      .filter((path) => path[1] !== "clusterIPs")
      .map((path) => `${formatPath(path)} ${stringAt(service, path) ?? Number(valueAt(service, path))}`),
  };
}

function pathsOf(field: string): FieldPath[] {
  const port = /^spec\.ports\[(\d+)\]\.nodePort$/.exec(field)?.[1];
  if (port !== undefined) return [["spec", "ports", Number(port), "nodePort"]];
  const fields = field.startsWith("spec.clusterIP") ? ["clusterIP", "clusterIPs"] : [];
  return (field === "spec.healthCheckNodePort" ? ["healthCheckNodePort"] : fields).map((key) => [
    "spec",
    key,
  ]);
}
