import type { Resource } from "./resource.ts";

/** The core group is `""`. */
export interface GroupKind {
  readonly group: string;
  readonly kind: string;
}

/** An object's identity, which never includes the version. Cluster-scoped objects have namespace `""`. */
export interface Ref extends GroupKind {
  readonly namespace: string;
  readonly name: string;
}

/** One served version of a kind, and where the server keeps it. */
export interface ApiType extends GroupKind {
  readonly version: string;
  readonly plural: string;
  readonly namespaced: boolean;
}

export function splitApiVersion(apiVersion: string): { group: string; version: string } {
  const slash = apiVersion.indexOf("/");
  return { group: slash < 0 ? "" : apiVersion.slice(0, slash), version: apiVersion.slice(slash + 1) };
}

export function apiVersionOf({ group, version }: { group: string; version: string }): string {
  return group === "" ? version : `${group}/${version}`;
}

export function refOf({ apiVersion, kind, metadata }: Resource): Ref {
  const { group } = splitApiVersion(apiVersion);
  return { group, kind, namespace: metadata.namespace ?? "", name: metadata.name };
}

/** A string that is equal exactly when two identities are. */
export function refKey({ group, kind, namespace, name }: Ref): string {
  return `${group}/${kind}/${namespace}/${name}`;
}

/** `Deployment.apps` or `ConfigMap`: the key of every table of kinds. */
export function kindKey({ group, kind }: GroupKind): string {
  return group === "" ? kind : `${kind}.${group}`;
}

/** `Deployment/web (shop)`, for people. */
export function formatRef({ kind, namespace, name }: Ref): string {
  return namespace === "" ? `${kind}/${name}` : `${kind}/${name} (${namespace})`;
}

/** By code unit, so that the order is the same in every locale. */
export function compareText(left: string, right: string): number {
  return left < right ? -1 : left > right ? 1 : 0;
}

export function compareRefs(left: Ref, right: Ref): number {
  return (
    compareText(left.namespace, right.namespace) ||
    compareText(left.kind, right.kind) ||
    compareText(left.group, right.group) ||
    compareText(left.name, right.name)
  );
}

export function uidOf(live: Resource): string {
  return live.metadata.uid ?? "";
}

/** What the server's discovery says. */
export interface Served {
  readonly types: readonly (ApiType & { readonly verbs: readonly string[]; readonly preferred: boolean })[];
  readonly unavailable: readonly { readonly group: string; readonly version: string }[];
}

/** Finds a kind at one version or, without one, at its preferred version. */
export function typeLookup({ types }: Served): (kind: GroupKind, version?: string) => ApiType | undefined {
  const index = new Map<string, ApiType>();
  for (const { group, kind, version, plural, namespaced, preferred } of types) {
    const type = { group, kind, version, plural, namespaced };
    index.set(`${kindKey(type)}/${version}`, type);
    if (preferred) index.set(`${kindKey(type)}/`, type);
  }
  return (groupKind, version = "") => index.get(`${kindKey(groupKind)}/${version}`);
}
