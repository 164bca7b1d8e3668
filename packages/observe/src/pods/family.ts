import {
  type ApiType,
  cached,
  compareRefs,
  groupBy,
  isCustomKind,
  kindKey,
  kindOf,
  type OwnerReference,
  type Ref,
  refOf,
  type Resource,
  typeLookup,
  uidOf,
} from "@davit/core";
import type { Cluster } from "@davit/kube";
import { PODS } from "../api-types.ts";
import { unlessUnreadable } from "./reads.ts";
import { kindOfOwner, KINDS_BELOW, KINDS_BELOW_CUSTOM } from "./types.ts";

/** An object, and all that it owns. */
export interface Family {
  readonly live: Resource;
  readonly children: readonly Family[];
}

interface DescendantsOptions {
  /** Where else the children of cluster-scoped objects may be, besides the namespaces of the other objects. */
  readonly namespaces?: readonly string[];
  readonly signal?: AbortSignal;
}

/** One family for each object, in order, by ownerReferences. Kinds that cannot be listed are left out. */
export async function descendantsOf(
  cluster: Cluster,
  objects: readonly Resource[],
  { namespaces = [], signal }: DescendantsOptions = {},
): Promise<Family[]> {
  const byNamespace = groupBy(objects, ({ metadata }) => metadata.namespace ?? "");
  const clusterScoped = byNamespace.get("") ?? [];
  const places = new Set([...byNamespace.keys(), ...namespaces].filter((namespace) => namespace !== ""));
  const found = await Promise.all(
    [...places].map((namespace) =>
      candidatesIn(cluster, [...(byNamespace.get(namespace) ?? []), ...clusterScoped], { namespace, signal }),
    ),
  );
  const links = [...new Map(found.flat().map((child) => [uidOf(child), child])).values()]
    .sort((left, right) => compareRefs(refOf(left), refOf(right)))
    .flatMap((child) => (child.metadata.ownerReferences ?? []).map(({ uid }) => ({ owner: uid, child })));
  const byOwner = groupBy(links, ({ owner }) => owner);

  // Owner references may form a cycle, or a lattice with exponentially many paths.
  const grow = (live: Resource, seen: Set<string>): Family => {
    const children = (byOwner.get(uidOf(live)) ?? []).filter(({ child }) => !seen.has(uidOf(child)));
    for (const { child } of children) seen.add(uidOf(child));
    return { live, children: children.map(({ child }) => grow(child, seen)) };
  };
  return objects.map((live) => grow(live, new Set([uidOf(live)])));
}

/** Every member of these families. */
export function membersOf(families: readonly Family[]): Resource[] {
  return families.flatMap(({ live, children }) => [live, ...membersOf(children)]);
}

async function candidatesIn(
  cluster: Cluster,
  owners: readonly Resource[],
  scope: { namespace: string; signal?: AbortSignal },
): Promise<Resource[]> {
  const listed = new Set<string>();
  const listNew = async (types: readonly ApiType[]) => {
    const fresh = types.filter((type) => !listed.has(kindKey(type)) && listed.add(kindKey(type)));
    const lists = fresh.map((type) => cluster.list(type, type.namespaced ? scope : { signal: scope.signal }));
    return itemsOf(lists, scope.signal);
  };
  if (!owners.some((owner) => isCustomKind(refOf(owner))))
    return listNew(owners.flatMap((owner) => KINDS_BELOW.get(kindOf(owner)) ?? []));

  // Custom kinds between an owner and its workloads are known only from below.
  const lookUp = typeLookup(await cluster.discover({ signal: scope.signal }));
  const known = new Set(owners.map(uidOf));
  const found: Resource[][] = [];
  for (let layer = await listNew(KINDS_BELOW_CUSTOM); layer.length > 0; ) {
    found.push(layer);
    const above = layer
      .flatMap(({ metadata }) => metadata.ownerReferences ?? [])
      .filter(({ uid }) => !known.has(uid))
      .map(kindOfOwner)
      .filter(isCustomKind);
    layer = await listNew(above.flatMap((kind) => lookUp(kind) ?? []));
  }
  return found.flat();
}

/** The pods that match a label selector, in those of the namespaces that can be read. */
export async function labelledPods(
  cluster: Cluster,
  labelSelector: string,
  { namespaces = [""], signal }: DescendantsOptions,
): Promise<Resource[]> {
  const lists = namespaces.map((namespace) => cluster.list(PODS, { namespace, labelSelector, signal }));
  return itemsOf(lists, signal);
}

/** The items of those lists that can be read. */
async function itemsOf(lists: readonly ReturnType<Cluster["list"]>[], signal?: AbortSignal) {
  const answers = await Promise.all(lists.map((list) => unlessUnreadable(list, signal)));
  return answers.flatMap((list) => list?.items ?? []);
}

interface Ancestor {
  readonly ref: Ref;
  readonly uid: string;
  /** At least its metadata, if it could be read. */
  readonly live?: Resource;
}

/**
 * Makes a function that gives an object and everything above it, for pods that appear one by one. The first owner of
 * a kind in a namespace costs a list, and each that is newer than that list a read.
 */
export function ancestry(
  cluster: Cluster,
  { signal }: { readonly signal?: AbortSignal } = {},
): (object: Resource) => Promise<Ancestor[]> {
  const lists = new Map<string, Promise<Map<string, Resource>>>();
  const owners = new Map<string, Promise<Ancestor>>();

  async function read(owner: OwnerReference, childNamespace: string): Promise<Ancestor> {
    const { name, uid } = owner;
    const kind = kindOfOwner(owner);
    const type =
      KINDS_BELOW_CUSTOM.find((known) => kindKey(known) === kindKey(kind)) ??
      (await unlessUnreadable(
        cluster.discover({ signal }).then((served) => typeLookup(served)(kind)),
        signal,
      ));
    const namespace = type?.namespaced === false ? "" : childNamespace;
    const ref = { ...kind, namespace, name };
    if (!type) return { ref, uid };
    const listed = await cached(lists, `${kindKey(kind)}/${namespace}`, async () => {
      const listing = cluster.list(type, { namespace, metadataOnly: true, signal });
      const list = await unlessUnreadable(listing, signal);
      return new Map(list?.items.map((item) => [uidOf(item), item]));
    });
    const live =
      listed.get(uid) ?? (await unlessUnreadable(cluster.get({ type, namespace, name }, { signal }), signal));
    return { ref, uid, live: live?.metadata.uid === uid ? live : undefined };
  }

  return async (object) => {
    const found = new Map<string, Ancestor>();
    found.set(uidOf(object), { ref: refOf(object), uid: uidOf(object), live: object });
    for (const { ref, live } of found.values()) {
      for (const owner of live?.metadata.ownerReferences ?? []) {
        found.set(owner.uid, await cached(owners, owner.uid, () => read(owner, ref.namespace)));
      }
    }
    return [...found.values()];
  };
}
