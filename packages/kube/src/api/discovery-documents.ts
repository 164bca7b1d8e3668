import { arrayAt, type Json, kindKey, stringAt, valueAt } from "@davit/core";
import type { DiscoveredType, Discovery } from "../cluster.ts";
import { unexpectedAnswer } from "../requests/sender.ts";

export interface GroupVersion {
  readonly group: string;
  readonly version: string;
}

type ServedType = Omit<DiscoveredType, "preferred">;

export interface ServedVersion extends GroupVersion {
  /** Missing if the version is unavailable. */
  readonly types?: readonly ServedType[];
}

/** The server lists each group's versions by preference. */
export function aggregatedVersions(document: Json | undefined): ServedVersion[] {
  return arrayAt(document, ["items"]).flatMap((item) =>
    arrayAt(item, ["versions"]).map((entry) => {
      const group = stringAt(item, ["metadata", "name"]) ?? "";
      const version = stringAt(entry, ["version"]) ?? "";
      if (stringAt(entry, ["freshness"]) === "Stale") return { group, version };
      const types = arrayAt(entry, ["resources"]).map((resource) => ({
        group,
        version,
        kind: stringAt(resource, ["responseKind", "kind"]) ?? "",
        plural: stringAt(resource, ["resource"]) ?? "",
        namespaced: stringAt(resource, ["scope"]) === "Namespaced",
        verbs: strings(resource, "verbs"),
        ...(arrayAt(resource, ["subresources"]).some(
          (one) => stringAt(one, ["subresource"]) === "status",
        ) && { hasStatus: true }),
      }));
      return { group, version, types };
    }),
  );
}

/** The versions that `/api` or `/apis` names, each group's preferred one first. */
export function legacyVersions(document: Json | undefined): GroupVersion[] {
  const kind = stringAt(document, ["kind"]);
  if (kind === "APIVersions") return strings(document, "versions").map((version) => ({ group: "", version }));
  if (kind !== "APIGroupList") throw unexpectedAnswer("a list of API groups");
  return arrayAt(document, ["groups"]).flatMap((item) => {
    const entries = [valueAt(item, ["preferredVersion"]), ...arrayAt(item, ["versions"])];
    const versions = new Set(entries.flatMap((entry) => stringAt(entry, ["version"]) || []));
    return [...versions].map((version) => ({ group: stringAt(item, ["name"]) ?? "", version }));
  });
}

export function legacyTypes(document: Json | undefined, { group, version }: GroupVersion): ServedType[] {
  if (valueAt(document, ["resources"]) === undefined) throw unexpectedAnswer("a list of resources");
  const names = new Set(arrayAt(document, ["resources"]).map((resource) => stringAt(resource, ["name"])));
  return arrayAt(document, ["resources"]).map((resource) => ({
    group,
    version,
    kind: stringAt(resource, ["kind"]) ?? "",
    plural: stringAt(resource, ["name"]) ?? "",
    namespaced: valueAt(resource, ["namespaced"]) === true,
    verbs: strings(resource, "verbs"),
    ...(names.has(`${stringAt(resource, ["name"])}/status`) && { hasStatus: true }),
  }));
}

/** A kind's preferred version is the first that serves it, which need not be the group's. */
export function combine(versions: readonly ServedVersion[]): Discovery {
  const seen = new Set<string>();
  const types = versions
    .flatMap(({ types = [] }) => types)
    .filter(({ kind, plural }) => kind !== "" && !plural.includes("/"))
    .map((type) => {
      const preferred = !seen.has(kindKey(type));
      seen.add(kindKey(type));
      return { ...type, preferred };
    });
  return { types, unavailable: versions.filter(({ types }) => !types) };
}

function strings(parent: Json | undefined, field: string): string[] {
  return arrayAt(parent, [field]).filter((item) => typeof item === "string");
}
