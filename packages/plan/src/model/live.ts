import { diff, type MaskRule } from "@davit/diff";
import {
  type ApiType,
  DavitError,
  formatRef,
  isSecret,
  type Ref,
  refKey,
  type Resource,
  uidOf,
} from "@davit/core";
import { digest, sorted } from "../writes/fingerprint.ts";
import type { Seen } from "./change.ts";
import { markOn } from "./mark.ts";

/** Live objects by `refKey`. `null` is proven absence; a missing key is unknown, and never counts as absent. */
export type LiveObjects = ReadonlyMap<string, Resource | null>;

/** What the gate needs to know beyond the apps' own objects. A question with nothing in it costs no request. */
export interface Questions {
  /** What is deleted now. What these could own is read, and their own contents. */
  readonly doomed: readonly Resource[];
  /** Further namespaces whose claims are read. */
  readonly claimsIn?: readonly string[];
  /** The running pods that name one of these are read. */
  readonly named: readonly Ref[];
  /** The pods of StatefulSets in these namespaces are read. */
  readonly unreadySets?: readonly string[];
  /** The HorizontalPodAutoscalers of this namespace are read. */
  readonly autoscalersIn?: string;
  /** The instances of these are read whole. */
  readonly kinds: readonly ApiType[];
  /** The owners of these are read, and of all that the other questions find. */
  readonly dependents: readonly Resource[];
  /** Objects that need not be read again. */
  readonly known: readonly Resource[];
  /** All that the run deletes, which may be more than is asked about now. */
  readonly deleting: readonly Ref[];
}

/** The answers to `Questions`. */
export interface Surroundings {
  /** Claims and volumes. */
  readonly claims: readonly Resource[];
  /** The Namespaces and CRDs that have an owner. */
  readonly containers?: readonly Resource[];
  /** The Secrets, ConfigMaps, ServiceAccounts and Services below a custom resource that is deleted. */
  readonly owned?: readonly Resource[];
  readonly pods: readonly Resource[];
  readonly setPods?: readonly Resource[];
  /** Missing if they were not asked for, or may not be listed. */
  readonly autoscalers?: readonly Resource[];
  /** By the uid of a Namespace or CRD: what is in it. */
  readonly contents: ReadonlyMap<string, Listed>;
  /** By `GROUP/VERSION/KIND`. */
  readonly instances?: ReadonlyMap<string, Listed>;
  /** The owners of all those by uid, transitively. `null` is one that is gone. */
  readonly owners: ReadonlyMap<string, Resource | null>;
  /** By uid, the kind of each owner whose API does not answer. An owner that is in neither map was forbidden. */
  readonly unavailable?: ReadonlyMap<string, string>;
  /** The lists that were forbidden. */
  readonly forbidden: readonly { readonly what: "claims" | "pods"; readonly namespace: string }[];
}

export interface Listed {
  readonly objects: readonly Resource[];
  /** Why the list may be incomplete. */
  readonly unchecked?: string;
}

export function typeKey({ group, version, kind }: ApiType): string {
  return `${group}/${version}/${kind}`;
}

export function liveAt(live: LiveObjects, ref: Ref): Resource | undefined {
  const found = live.get(refKey(ref));
  if (found === undefined) {
    throw new DavitError({ code: "INTERNAL", message: `${formatRef(ref)} was not observed.`, ref });
  }
  return found ?? undefined;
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

/** For a delete, which has no diff, so that a stale plan can still name what differs. */
export function seenWhole(live: Resource, maskRules: readonly MaskRule[]): Seen {
  return { ...seenClosely(live), shown: diff(live, undefined, { maskRules }).before };
}
