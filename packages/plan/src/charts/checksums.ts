import {
  equalJson,
  type FieldPath,
  objectAt,
  podTemplatePath,
  refKey,
  type Resource,
  stringAt,
  withValue,
} from "@davit/core";
import { CONFIG_KINDS, configNamedBy } from "../guard/references.ts";
import type { Rendered } from "./rendered.ts";

// A chart hashes a Secret's template to restart pods when that changes. If the Secret has a generated value, the hash
// is new in each render too. It stays as it is live until the data behind it really changes.

/** The annotations and labels of a pod template that are hashes. */
export function checksumsIn({ ref, manifest: { resource } }: Rendered): FieldPath[] {
  const template = podTemplatePath(ref);
  return (template ? ["annotations", "labels"] : []).flatMap((place) => {
    const path = [...(template ?? []), "metadata", place];
    return Object.entries(objectAt(resource, path))
      .filter(
        ([key, value]) =>
          typeof value === "string" &&
          (/checksum|hash|sha/i.test(key) ? /^[\da-f]{6,}$/ : /^[\da-f]{32,}$/).test(value),
      )
      .map(([key]) => [...path, key]);
  });
}

/** `finals` has each object as it will be deployed. */
export function withChecksums(
  workload: Rendered,
  paths: readonly FieldPath[],
  finals: ReadonlyMap<Rendered, Resource>,
): Resource {
  const final = finals.get(workload) ?? workload.manifest.resource;
  if (paths.length === 0) return final;
  const placed = withValue(final, ["metadata", "namespace"], workload.ref.namespace);
  const named = new Set(configNamedBy(placed).map(refKey));
  const config = [...finals.keys()].filter(({ ref }) => CONFIG_KINDS.has(ref.kind));
  const generated = config.filter(({ fields, isLookedUp }) => fields.length > 0 || isLookedUp);
  const used = generated.filter(({ ref }) => named.has(refKey(ref)));
  return paths.reduce((result, path) => {
    const plain = config.filter(
      ({ ref }) => /config/i.test(String(path.at(-1))) && ref.kind === "ConfigMap" && named.has(refKey(ref)),
    );
    const sources = [...(used.length > 0 ? used : generated), ...plain];
    const live = stringAt(workload.live ?? workload.previous, path);
    const isDue = live === undefined || sources.some((source) => hasChanged(source, finals.get(source)));
    return isDue ? result : withValue(result, path, live);
  }, final);
}

/** The last good revision counts too, so that a run that failed before its pods were restarted is made up for. */
function hasChanged({ live, previous }: Rendered, final: Resource | undefined): boolean {
  const dataOf = (object?: Resource) => ({
    ...objectAt(object, ["data"]),
    ...objectAt(object, ["binaryData"]),
  });
  const [wanted, present] = [dataOf(final), dataOf(live ?? previous)];
  const isLive = Object.entries(wanted).every(([key, value]) => present[key] === value);
  return !isLive || (previous !== undefined && !equalJson(dataOf(previous), wanted));
}
