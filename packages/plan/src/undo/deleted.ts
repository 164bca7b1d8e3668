import {
  kindOf,
  type OwnerReference,
  type Ref,
  refKey,
  refOf,
  type Resource,
  splitApiVersion,
  stringAt,
  typeLookup,
  uidOf,
  withValue,
} from "@davit/core";
import type { LiveObjects } from "../model/live.ts";
import { creatable, isToken } from "./creatable.ts";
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
