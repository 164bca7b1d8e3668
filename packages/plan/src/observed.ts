import {
  type ApiType,
  DavitError,
  formatRef,
  type GroupKind,
  isSecret,
  kindKey,
  type Ref,
  type Resource,
  refKey,
} from "@davit/core";
import { markOn } from "./mark.ts";
import type { Seen } from "./plan.ts";
import { digest, sorted } from "./writes/fingerprint.ts";

/** What the server's discovery says. */
export interface Served {
  readonly types: readonly (ApiType & { readonly verbs: readonly string[]; readonly preferred: boolean })[];
  readonly unavailable: readonly { readonly group: string; readonly version: string }[];
}

/** Live objects by `refKey`. `null` is proven absence; a missing key is unknown, and never counts as absent. */
export type LiveObjects = ReadonlyMap<string, Resource | null>;

/** What lies around the objects that are up for deletion. */
export interface Surroundings {
  /** Claims and volumes. */
  readonly claims: readonly Resource[];
  /** Only read when nothing waits for a rollout to finish with its old configuration. */
  readonly pods: readonly Resource[];
  /** By the uid of a Namespace or CRD: what is in it. `unchecked` says why the list may be incomplete. */
  readonly contents: ReadonlyMap<
    string,
    { readonly objects: readonly Resource[]; readonly unchecked?: string }
  >;
  /** The owners of all those by uid, transitively. `null` is one that is gone. */
  readonly owners: ReadonlyMap<string, Resource | null>;
  /** The lists that were forbidden. */
  readonly forbidden: readonly { readonly what: "claims" | "pods"; readonly namespace: string }[];
}

export function liveAt(live: LiveObjects, ref: Ref): Resource | undefined {
  const found = live.get(refKey(ref));
  if (found === undefined) {
    throw new DavitError({ code: "INTERNAL", message: `${formatRef(ref)} was not observed.`, ref });
  }
  return found ?? undefined;
}

export function uidOf(live: Resource): string {
  return live.metadata.uid ?? "";
}

export function seenOf(live: Resource): Seen {
  const { resourceVersion = "", creationTimestamp } = live.metadata;
  return { uid: uidOf(live), resourceVersion, createdAt: creationTimestamp, mark: markOn(live) };
}

/** For an object that is about to be changed. A Secret has no status, and its values are never hashed. */
export function seenClosely(live: Resource): Seen {
  const metadata = {
    ...live.metadata,
    resourceVersion: undefined,
    generation: undefined,
    managedFields: undefined,
  };
  const content = isSecret(live)
    ? live.metadata.resourceVersion
    : digest(sorted({ ...live, metadata, status: undefined }));
  return { content, ...seenOf(live) };
}

/** Finds a kind at one version or, without one, at its preferred version. */
export type TypeLookup = (groupKind: GroupKind, version?: string) => ApiType | undefined;

export function typeLookup({ types }: Served): TypeLookup {
  const index = new Map<string, ApiType>();
  for (const { group, kind, version, plural, namespaced, preferred } of types) {
    const type = { group, kind, version, plural, namespaced };
    index.set(`${kindKey(type)}/${version}`, type);
    if (preferred) index.set(`${kindKey(type)}/`, type);
  }
  return (groupKind, version = "") => index.get(`${kindKey(groupKind)}/${version}`);
}
