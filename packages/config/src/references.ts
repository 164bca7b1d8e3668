import {
  compareText,
  groupBy,
  isObject,
  type Json,
  type JsonObject,
  matches,
  objectAt,
  pathsMatching,
  type Resource,
  splitApiVersion,
  stringAt,
  withValue,
} from "@davit/core";
import { CORE_SCHEMA, dump, load } from "js-yaml";
import { EXPLICIT_REF, keysAt, textAt, withoutSuffix } from "./annotations.ts";
import { REFERENCE_RULES } from "./built-in-rules.ts";
import type { Policy } from "./policy.ts";

/** A versioned object: its manifest under the name that others use, and the name that it gets. */
export interface Renamed {
  readonly original: Resource;
  readonly name: string;
}

export function versionName(name: string, version: number): string {
  return `${name}-ver-${version}`;
}

export function parseVersionName(name: string): { base: string; version: number } | undefined {
  const [, base, version] = /^(.+)-ver-([1-9]\d{0,8})$/.exec(name) ?? [];
  return base === undefined ? undefined : { base, version: Number(version) };
}

/** Returns a function that points a manifest's references at the current versions. */
export function referenceRewriter(
  targets: readonly Renamed[],
  policy: Policy,
): (referrer: Resource) => Resource {
  const byName = groupBy(targets, ({ original }) => original.metadata.name);
  const rules = [...REFERENCE_RULES, ...policy.referenceRules].filter(({ target }) =>
    targets.some(({ original }) => matches(target, original)),
  );
  const meantBy = (reference: JsonObject, nameKey: string, referrer: Resource) =>
    (byName.get(stringAt(reference, [nameKey]) ?? "") ?? []).filter(({ original }) =>
      agrees(reference, original, referrer),
    );

  return (referrer) => {
    let result = referrer;
    for (const { target, match, path, nameKey } of rules) {
      for (const place of matches(match, referrer) ? pathsMatching(referrer, path) : []) {
        const meant = meantBy(objectAt(referrer, place), nameKey, referrer).find(({ original }) =>
          matches(target, original),
        );
        if (meant) result = withValue(result, [...place, nameKey], meant.name);
      }
    }
    for (const key of keysAt(referrer, "annotations").filter(
      (other) => withoutSuffix(other) === EXPLICIT_REF,
    )) {
      const reference = explicitTarget(textAt(referrer, "annotations", key) ?? "");
      const [meant] = reference ? meantBy(reference, "name", referrer) : [];
      if (meant)
        result = withValue(
          result,
          ["metadata", "annotations", key],
          asYaml({ ...reference, name: meant.name }),
        );
    }
    return result;
  };
}

/** A reference that names no namespace means its holder's. */
function agrees(reference: JsonObject, target: Resource, referrer: Resource): boolean {
  const [apiVersion, kind] = [stringAt(reference, ["apiVersion"]), stringAt(reference, ["kind"])];
  const namespace = stringAt(reference, ["namespace"]) || referrer.metadata.namespace;
  return (
    (!kind || kind === target.kind) &&
    (!apiVersion || splitApiVersion(apiVersion).group === splitApiVersion(target.apiVersion).group) &&
    (!namespace || !target.metadata.namespace || namespace === target.metadata.namespace)
  );
}

/** The map in an explicit reference, if it is one. */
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

/** With sorted keys, as kapp writes it: another spelling would be a change. */
function asYaml(reference: JsonObject): string {
  return dump(
    Object.fromEntries(Object.entries(reference).sort(([left], [right]) => compareText(left, right))),
    { lineWidth: -1 },
  );
}
