import {
  type FieldPath,
  isArray,
  isObject,
  isSecret,
  type Json,
  objectAt,
  type Ref,
  refOf,
  type Resource,
  searchFor,
  stringAt,
} from "@davit/core";
import type { MaskRule } from "@davit/diff";
import { decode64 } from "./encodings.ts";

/** Masks each field of the other objects that has a password of these Secrets in it. */
export function passwordMasks(resources: readonly Resource[]): MaskRule[] {
  const values = resources
    .filter(isSecret)
    .flatMap((secret) => [
      ...Object.entries(objectAt(secret, ["stringData"])),
      ...Object.keys(objectAt(secret, ["data"])).map(
        (key) => [key, decode64(stringAt(secret, ["data", key]) ?? "")] as const,
      ),
    ])
    .flatMap(([key, value]) => (typeof value === "string" && looksLikeOne(key, value) ? value : []));
  const valuesIn = searchFor(values, (text) => text);
  const inNames = new Set(resources.flatMap(({ metadata }) => valuesIn(metadata.name ?? "")));
  const passwords = values.filter((text) => !inNames.has(text));
  const passwordsIn = searchFor(passwords, (text) => text);
  const pathsIn = (value: Json | undefined, path: FieldPath): FieldPath[] => {
    if (typeof value === "string") return passwordsIn(value).length > 0 ? [path] : [];
    if (isArray(value)) return value.flatMap((item, index) => pathsIn(item, [...path, index]));
    return isObject(value) ? Object.keys(value).flatMap((key) => pathsIn(value[key], [...path, key])) : [];
  };
  return resources
    .filter((one) => passwords.length > 0 && !isSecret(one) && one.kind !== "CustomResourceDefinition")
    .flatMap((one) => pathsIn(one, []).map((path) => maskOf(refOf(one), path)));
}

export function maskOf({ group, kind, name }: Ref, path: FieldPath): MaskRule {
  return {
    match: { type: "is", group, kind, name },
    path: path.map((step) => (typeof step === "number" ? { allIndexes: true as const } : step)),
  };
}

/** A Secret has hosts and users too, which would hide much of a diff. */
const looksLikeOne = (key: string, value: string) =>
  /^\S{8,}$/.test(value) && (/pass|secret|token|key/i.test(key) || /^(?=.*[a-z]).+[A-Z]/.test(value));
