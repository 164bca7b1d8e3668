import {
  isObject,
  type Json,
  type JsonObject,
  objectAt,
  type Ref,
  type Resource,
  stringAt,
  valueAt,
} from "@davit/core";
import { CORE_SCHEMA, load } from "js-yaml";

export const KEEP = "davit.dev/keep";
export const DEPENDS_ON = "config.kubernetes.io/depends-on";
export const CHANGE_GROUP = "kapp.k14s.io/change-group";
export const CHANGE_RULE = "kapp.k14s.io/change-rule";
export const EXPLICIT_REF = "kapp.k14s.io/versioned-explicit-ref";
export const NONCE = "kapp.k14s.io/nonce";
export const LAST_RENEWED = "kapp.k14s.io/last-renewed-time";
/** On a pod template, so that its pods restart when their ConfigMaps or Secrets change. */
export const CONFIG_CHECKSUM = "davit.dev/config-checksum";
/** On a Secret, in place of a checksum of its values. */
export const CHANGED_AT = "davit.dev/changed-at";

type Place = "annotations" | "labels";

/** An annotation or a label as text, even where YAML made a boolean or null of it. */
export function textAt(resource: Resource, place: Place, key: string): string | undefined {
  const value = valueAt(resource, ["metadata", place, key]);
  if (value === undefined) return undefined;
  return typeof value === "object" ? "" : String(value);
}

/** Whether any label or annotation has one of these keys. */
export function hasKeyIn({ metadata }: Resource, keys: Pick<ReadonlySet<string>, "has">): boolean {
  for (const key in metadata?.labels) if (keys.has(key)) return true;
  for (const key in metadata?.annotations) if (keys.has(key)) return true;
  return false;
}

export function keysAt(resource: Resource, place: Place): string[] {
  return Object.keys(objectAt(resource, ["metadata", place]));
}

/** The items of a comma-separated list. */
export const itemsOf = (list: string) =>
  list
    .split(",")
    .map((item) => item.trim())
    .filter((item) => item !== "");

/** kapp repeats some annotations by adding `.anything` to the key. */
export function withoutSuffix(key: string): string {
  return /^kapp\.k14s\.io\/(?:change-group|change-rule|versioned-explicit-ref)(?=\.)/.exec(key)?.[0] ?? key;
}

/** The keys and values of an annotation and its repeats. */
export function repeatedAnnotations(resource: Resource, base: string): [key: string, value: string][] {
  const keys = keysAt(resource, "annotations").filter((key) => withoutSuffix(key) === base);
  return keys.map((key) => [key, textAt(resource, "annotations", key) ?? ""]);
}

const DEPENDENCY = /^([^/\s]*)\/(?:namespaces\/([^/\s]+)\/)?([^/\s]+)\/([^/]+)$/;

/** The items of a depends-on list, each with its identity if it is well formed. */
export function parseDependsOn(value: string): { text: string; ref: Ref | undefined }[] {
  return itemsOf(value).map((text) => {
    const [whole, group = "", namespace = "", kind = "", name = ""] = DEPENDENCY.exec(text) ?? [];
    return { text, ref: whole === undefined ? undefined : { group, kind, namespace, name } };
  });
}

/** The value of a versioned-explicit-ref annotation, if it is valid. */
export function explicitTarget(text: string): JsonObject | undefined {
  try {
    const value = load(text, { schema: CORE_SCHEMA }) as Json;
    const isFlat = isObject(value) && Object.values(value).every((item) => typeof item === "string");
    return isFlat && ["apiVersion", "kind", "name"].every((key) => stringAt(value, [key]))
      ? value
      : undefined;
  } catch {
    return undefined;
  }
}
