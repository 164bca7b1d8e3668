import {
  arrayAt,
  equalJson,
  type FieldPath,
  groupBy,
  objectAt,
  podTemplatePath,
  refKey,
  type Resource,
  stringAt,
  withValue,
} from "@davit/core";
import { CONFIG_KINDS, configNamedBy } from "../guard/references.ts";
import { decode64 } from "./encodings.ts";
import { sameField, textOf } from "./fields.ts";
import type { Rendered } from "./rendered.ts";

// A chart hashes a Secret's template to restart pods when that changes. If the Secret has a generated value, the hash
// is new in each render too. It stays as it is live until the data behind it really changes.

/** The annotations, labels and variables of a pod template that are hashes. */
export function checksumsIn({ ref, manifest: { resource } }: Rendered): FieldPath[] {
  const template = podTemplatePath(ref);
  if (!template) return [];
  const metadata = ["annotations", "labels"].flatMap((place) => {
    const path = [...template, "metadata", place];
    return Object.keys(objectAt(resource, path)).map((key) => [...path, key]);
  });
  const containers = [...template, "spec", "containers"];
  const variables = arrayAt(resource, containers).flatMap((container, at) =>
    arrayAt(container, ["env"]).flatMap((variable, index) =>
      /sum$|checksum|(?:config|secrets?)_(?:hash|sha)/i.test(stringAt(variable, ["name"]) ?? "")
        ? [[...containers, at, "env", index, "value"]]
        : [],
    ),
  );
  return [...metadata, ...variables].filter((path) => {
    const text = stringAt(resource, path) ?? "";
    return /^[\da-f]{6,}$/.test(text) || /^[\da-f]{32,}$/.test(decode64(text));
  });
}

/** Makes a function that gives a workload its checksums at `paths`. `finals` has each object as it will be deployed. */
export function checksumKeeper(
  finals: ReadonlyMap<Rendered, Resource>,
): (workload: Rendered, paths: readonly FieldPath[]) => Resource {
  const fileOf = ({ manifest }: Rendered) => manifest.source.file;
  const chartOf = (object: Rendered) => fileOf(object).split("/templates/")[0];
  const config = [...finals.keys()].filter(({ ref }) => CONFIG_KINDS.has(ref.kind));
  const byKey = groupBy(config, ({ ref }) => refKey(ref));
  const changed = new Set(config.filter((object) => hasChanged(object, finals.get(object))));
  const changedFiles = new Set([...changed].map(fileOf));
  const varying = config.filter(({ fields, isLookedUp }) => fields.length > 0 || isLookedUp);
  const varyingFiles = new Set(varying.map(fileOf));
  const varyingCharts = new Set(varying.map(chartOf));
  const changedCharts = new Set(varying.filter((object) => changedFiles.has(fileOf(object))).map(chartOf));

  /** A hash is of whole templates: those that the pod uses, or else those of its own chart, or else any. */
  function hasNewHash(workload: Rendered, used: readonly Rendered[]): boolean {
    const files = used.map(fileOf).filter((file) => varyingFiles.has(file));
    if (files.length > 0) return files.some((file) => changedFiles.has(file));
    const chart = chartOf(workload);
    return varyingCharts.has(chart) ? changedCharts.has(chart) : changedCharts.size > 0;
  }

  return (workload, paths) => {
    const final = finals.get(workload) ?? workload.manifest.resource;
    if (paths.length === 0) return final;
    const placed = withValue(final, ["metadata", "namespace"], workload.ref.namespace);
    const used = configNamedBy(placed).flatMap((ref) => byKey.get(refKey(ref)) ?? []);
    return paths.reduce((result, path) => {
      const others = /secret/i.test(String(path.at(-1))) ? [] : used;
      const live = textOf(sameField(workload.manifest.resource, path, workload.live ?? workload.previous));
      const isDue =
        live === undefined || hasNewHash(workload, used) || others.some((other) => changed.has(other));
      return isDue ? result : withValue(result, path, live);
    }, final);
  };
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
