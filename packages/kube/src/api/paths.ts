import { type ApiType, invalidOption, kindKey } from "@davit/core";
import type { Selection, Target } from "../cluster.ts";

type Query = Readonly<Record<string, string | number | boolean | undefined>>;

/**
 * The server decodes a path before it splits it, so even an encoded slash leads elsewhere: to a subresource, or
 * to the whole collection. No Kubernetes name can hold these.
 */
const NOT_A_SEGMENT = /^\.{0,2}$|[/%\p{Surrogate}]/u;

function segment(value: string, role: string): string {
  if (typeof value === "string" && !NOT_A_SEGMENT.test(value)) return encodeURIComponent(value);
  throw invalidOption(
    `${JSON.stringify(value)} is not a valid ${role}.`,
    'It cannot be empty, "." or "..", or hold "/" or "%".',
  );
}

export function versionPath({ group, version }: { group: string; version: string }): string {
  return `${group === "" ? "/api" : `/apis/${segment(group, "API group")}`}/${segment(version, "API version")}`;
}

function collectionPath(type: ApiType, namespace: string | undefined): string {
  if (namespace && !type.namespaced) {
    throw invalidOption(`${kindKey(type)} is cluster-scoped, but was given a namespace.`, "Leave it out.");
  }
  const scope = namespace ? `/namespaces/${segment(namespace, "namespace")}` : "";
  return `${versionPath(type)}${scope}/${segment(type.plural, "resource name")}`;
}

/** Where the object is created. */
export function parentPath({ type, namespace }: Target): string {
  if (type.namespaced && !namespace) throw invalidOption(`${kindKey(type)} needs a namespace.`, "Name one.");
  return collectionPath(type, namespace);
}

export function objectPath(target: Target): string {
  return `${parentPath(target)}/${segment(target.name, "name")}`;
}

export function selectionPath(type: ApiType, selection: Selection, query: Query): string {
  const { namespace, labelSelector, fieldSelector } = selection;
  if (labelSelector?.trim() === "" || fieldSelector?.trim() === "") {
    throw invalidOption(
      "An empty selector would match everything.",
      "Leave it out if that is what you want.",
    );
  }
  return withQuery(collectionPath(type, namespace), { labelSelector, fieldSelector, ...query });
}

export function withQuery(path: string, query: Query): string {
  const parameters = new URLSearchParams();
  for (const [key, value] of Object.entries(query)) {
    if (value !== undefined) parameters.append(key, String(value));
  }
  return `${path}?${parameters.toString()}`;
}
