import {
  cached,
  kindKey,
  type OwnerReference,
  type Ref,
  refOf,
  type Resource,
  typeLookup,
  uidOf,
} from "@davit/core";
import type { Cluster } from "@davit/kube";
import { unlessUnreadable } from "./tolerance.ts";
import { kindOfOwner, KINDS_BELOW_CUSTOM } from "./types.ts";

export interface Ancestor {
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
      const list = await unlessUnreadable(
        cluster.list(type, { namespace, metadataOnly: true, signal }),
        signal,
      );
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
