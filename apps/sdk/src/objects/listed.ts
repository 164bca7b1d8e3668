import { treatmentOf } from "@davit/config";
import {
  type ApiType,
  formatRef,
  isCustomKind,
  type Manifest,
  type Problem,
  type Ref,
  refKey,
  refOf,
  type Resource,
  stringAt,
  throwIfAny,
  typeLookup,
} from "@davit/core";
import type { Cluster } from "@davit/kube";
import type { Served } from "@davit/plan";
import { isManifest } from "../input/load.ts";
import { expiryOf, type ListedObject } from "./change-set.ts";

/** Manifests, live objects, or lines of an inventory; or one of them. */
export type Objects = Declared | ListedObject | readonly (Declared | ListedObject)[];

/** A manifest, with or without its place in a file. */
export type Declared = Resource | Manifest;

export function resourceOf(declared: Declared): Resource {
  return isManifest(declared) ? declared.resource : declared;
}

export interface Located extends ListedObject {
  readonly plural: string;
}

const UNNAMED: Problem = {
  code: "INVALID_MANIFEST",
  message: "This names no object.",
  hint: "Pass a manifest with apiVersion, kind and metadata.name, or an entry of a change set.",
};

/** The caller's objects as lines of an inventory. Rejects those that name no object. */
export function listOf(objects: Objects): ListedObject[] {
  const listed = [objects].flat().map((item) => {
    const declared = resourceOf(item as Declared);
    if (stringAt(declared, ["apiVersion"]) === undefined) return item as ListedObject | undefined;
    const resource = { metadata: {}, ...(declared as object) } as Resource;
    const ref = refOf(resource);
    return { ref, uid: resource.metadata.uid, kept: treatmentOf(resource).keep, ...expiryOf(ref, resource) };
  });
  const isWhole = (item: ListedObject | undefined): item is ListedObject => {
    const { group, kind, namespace, name }: Partial<Ref> = item?.ref ?? {};
    return [group, kind, namespace, name].every((part) => typeof part === "string") && name !== "";
  };
  throwIfAny(
    listed.flatMap((item, index) =>
      isWhole(item) ? [] : { ...UNNAMED, source: { file: `objects[${index}]` } },
    ),
  );
  return listed.filter(isWhole);
}

/** Settles each object's namespace and plural, and lists it once. */
export async function locate(
  cluster: Cluster,
  listed: readonly ListedObject[],
  { served, namespace, signal }: { served: Served; namespace: string; signal?: AbortSignal },
): Promise<Located[]> {
  const lookUp = typeLookup(served);
  const unserved = listed.map(({ ref }) => ref).filter((ref) => !lookUp(ref));
  throwIfAny(unserved.filter((ref) => !isCustomKind(ref)).map(unknownKind));
  const crds = lookUp({ group: "apiextensions.k8s.io", kind: "CustomResourceDefinition" });
  const definitions = await definitionsOf(cluster, crds, unserved, signal);

  const located = new Map<string, Located>();
  for (const { ref: given, uid, adopted, kept, expires } of listed) {
    const { group, kind, name } = given;
    const type = lookUp(given);
    const resolved = type && (type.namespaced ? given.namespace || namespace : "");
    const ref = { group, kind, namespace: resolved ?? given.namespace, name };
    const names = definitions.find(
      ({ spec }) => stringAt(spec, ["group"]) === group && stringAt(spec, ["names", "kind"]) === kind,
    );
    // No CRD defines the kind if none was found, so the reader finds none under any plural, which proves it gone.
    const plural = type?.plural ?? stringAt(names, ["spec", "names", "plural"]) ?? kind.toLowerCase();
    const twin = located.get(refKey(ref));
    located.set(refKey(ref), {
      ref,
      plural,
      uid: twin?.uid ?? uid,
      adopted: twin?.adopted ?? adopted,
      kept: twin?.kept ?? kept,
      expires: twin?.expires ?? expires,
    });
  }
  return [...located.values()];
}

/** The CRDs of these objects' groups. A list names no plurals, by which a record would find them. */
async function definitionsOf(
  cluster: Cluster,
  crds: ApiType | undefined,
  refs: readonly Ref[],
  signal?: AbortSignal,
): Promise<Resource[]> {
  if (refs.length === 0 || !crds) return [];
  const groups = new Set(refs.map(({ group }) => group));
  const { items } = await cluster.list(crds, { metadataOnly: true, signal });
  const found = await Promise.all(
    items
      .map(({ metadata }) => metadata.name)
      .filter((name) => groups.has(name.slice(name.indexOf(".") + 1)))
      .map((name) => cluster.get({ type: crds, namespace: "", name }, { signal })),
  );
  return found.filter((definition) => definition !== undefined);
}

function unknownKind(ref: Ref): Problem {
  const message = `The cluster does not serve the kind of ${formatRef(ref)}.`;
  return { code: "UNKNOWN_KIND", message, hint: "Check the spelling of its kind and group.", ref };
}
