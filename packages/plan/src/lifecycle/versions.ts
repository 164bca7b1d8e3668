import { parseVersionName, referenceRewriter, versionName } from "@davit/config/internal";
import { groupBy, type Ref, refKey, type Resource, withValue } from "@davit/core";
import type { Wanted } from "../input/wanted.ts";
import type { LiveObjects } from "../model/live.ts";
import type { AppRecord } from "../model/record.ts";

export interface LiveVersion {
  readonly version: number;
  readonly live: Resource;
}

/** The key of the manifest that an object would be a version of, by its name. */
export function baseKeyOf(ref: Ref): string | undefined {
  const base = parseVersionName(ref.name)?.base;
  return base === undefined ? undefined : refKey({ ...ref, name: base });
}

export function versionOf({ name }: Ref): number {
  return parseVersionName(name)?.version ?? 0;
}

/** By the key of each versioned manifest, the highest recorded version that exists. */
export function latestVersions(
  wanted: readonly Wanted[],
  records: readonly AppRecord[],
  live: LiveObjects,
): Map<string, LiveVersion> {
  const bases = new Set(wanted.filter(({ treatment }) => treatment.versioned).map(({ ref }) => refKey(ref)));
  const latest = new Map<string, LiveVersion>();
  for (const { ref } of bases.size > 0 ? records.flatMap(({ entries }) => entries) : []) {
    const [base = "", version, object] = [baseKeyOf(ref), versionOf(ref), live.get(refKey(ref))];
    if (!bases.has(base) || !object || object.metadata.deletionTimestamp) continue;
    if (version > (latest.get(base)?.version ?? 0)) latest.set(base, { version, live: object });
  }
  return latest;
}

/** Gives one app's versioned objects their names, and points its references at those. */
export function withVersions(
  wanted: readonly Wanted[],
  versionFor: (object: Wanted) => number,
): readonly Wanted[] {
  const [first] = wanted;
  const names = new Map(
    wanted
      .filter(({ treatment }) => treatment.versioned)
      .map((object) => [object, versionName(object.ref.name, versionFor(object))]),
  );
  if (!first || names.size === 0) return wanted;
  const rewrite = referenceRewriter(
    [...names].map(([{ desired }, name]) => ({ original: desired, name })),
    first.policy,
  );
  return wanted.flatMap((object) => {
    const [name, desired] = [names.get(object), rewrite(object.desired)];
    const original = { ...object, desired };
    if (name === undefined) return original;
    const version = {
      basedOn: object.ref,
      ...object,
      ref: { ...object.ref, name },
      desired: withValue(desired, ["metadata", "name"], name),
    };
    return object.treatment.keepsOriginal ? [original, version] : version;
  });
}

/** A manifest may have the very name that another's version gets. */
export function namesakes(wanted: readonly Wanted[]): [Wanted, Wanted][] {
  if (!wanted.some(({ basedOn }) => basedOn)) return [];
  return [...groupBy(wanted, ({ ref }) => refKey(ref)).values()].flatMap(([first, second]) =>
    second ? [[first, second] as [Wanted, Wanted]] : [],
  );
}
