import {
  compareText,
  groupBy,
  type JsonObject,
  matches,
  objectAt,
  pathsMatching,
  type Resource,
  splitApiVersion,
  stringAt,
  withValue,
} from "@davit/core";
import { dump } from "js-yaml";
import { EXPLICIT_REF, explicitTarget, repeatedAnnotations } from "../annotations/keys.ts";
import { REFERENCE_RULES } from "../built-in/rules.ts";
import type { Policy } from "../policy.ts";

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
    for (const [key, value] of repeatedAnnotations(referrer, EXPLICIT_REF)) {
      const reference = explicitTarget(value);
      const [meant] = reference ? meantBy(reference, "name", referrer) : [];
      const path = ["metadata", "annotations", key];
      if (meant) result = withValue(result, path, asYaml({ ...reference, name: meant.name }));
    }
    return result;
  };
}

/** A reference without a namespace means the namespace of the object that has it. */
function agrees(reference: JsonObject, target: Resource, referrer: Resource): boolean {
  const [apiVersion, kind] = [stringAt(reference, ["apiVersion"]), stringAt(reference, ["kind"])];
  const namespace = stringAt(reference, ["namespace"]) || referrer.metadata.namespace;
  return (
    (!kind || kind === target.kind) &&
    (!apiVersion || splitApiVersion(apiVersion).group === splitApiVersion(target.apiVersion).group) &&
    (!namespace || !target.metadata.namespace || namespace === target.metadata.namespace)
  );
}

/** With sorted keys, as kapp writes it: another spelling would be a change. */
function asYaml(reference: JsonObject): string {
  return dump(
    Object.fromEntries(Object.entries(reference).sort(([left], [right]) => compareText(left, right))),
    { lineWidth: -1 },
  );
}
