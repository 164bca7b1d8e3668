import { kindOf, podTemplatePath, type Resource, refOf, valueAt } from "@davit/core";
import {
  annotated,
  annotationOf,
  DEPENDENCIES_CHECKSUM,
  DEPLOY_CHECKSUM,
  DEPLOY_WHEN,
} from "../annotations.ts";
import { hashOf } from "./hash.ts";
import { hasMovingImage } from "./images.ts";
import { bytesOf, contentOf, type Use, usesOf } from "./sources.ts";

/**
 * On a workload's own metadata: v2's checksum of its sources at the last deploy. While that stays the same, the
 * template keeps whatever it has, which after a takeover may be v1's checksum or none.
 */
const SOURCES = "davit.dev/mlp-sources";
/**
 * On a source that a takeover changes: the keys that it changes. If that run stops before it reaches the
 * workloads, the next finds the source up to date, and must roll them all the same.
 */
const CHANGED_KEYS = "davit.dev/mlp-changed-keys";

const WORKLOADS = new Set(["Deployment.apps", "StatefulSet.apps", "DaemonSet.apps", "Pod", "CronJob.batch"]);

export interface ChecksumOptions {
  readonly restart: "all" | "moving-images" | "changed";
  readonly startedAt: Date;
  /** The input before the engine has folded `stringData` into `data`, which v2 hashes differently. */
  readonly written: readonly Resource[];
}

interface Pair {
  readonly desired: Resource;
  readonly live?: Resource | undefined;
}

type Reading = Use & { readonly id: string; readonly source: Pair; readonly asWritten: Resource };

/** The manifests, in order, with the annotations that decide whose pods restart. */
export function withChecksums(
  objects: readonly Pair[],
  { restart, startedAt, written }: ChecksumOptions,
): Resource[] {
  const thisDeploy = hashOf(new Map([["time", startedAt.toISOString()]]));
  const readingsOf = readingsAmong(objects, written);
  const inTakeover = new Set(
    objects
      .filter(({ desired, live }) => WORKLOADS.has(kindOf(desired)) && live && !annotationOf(live, SOURCES))
      .flatMap(({ desired }) => readingsOf(desired).map(({ source }) => source)),
  );
  return objects.map((pair) => {
    const { desired, live } = pair;
    const kind = kindOf(desired);
    if (inTakeover.has(pair))
      return annotated(desired, CHANGED_KEYS, changedKeysOf(pair).join(",") || undefined);
    // A change of its metadata makes the operator fetch the values again.
    if (kind === "ExternalSecret.external-secrets.io") return annotated(desired, DEPLOY_CHECKSUM, thisDeploy);
    if (!WORKLOADS.has(kind)) return desired;

    const template = podTemplatePath(refOf(desired));
    const forced = restart === "all" || (restart === "moving-images" && hasMovingImage(desired));
    const deployChecksum = forced ? thisDeploy : annotationOf(live, DEPLOY_CHECKSUM, template);

    const readings = readingsOf(desired);
    const checksum = checksumOf(readings);
    const sources = checksum ?? "none";
    const last = annotationOf(live, SOURCES);
    const isSame = live && (last ? last === sources : !readings.some(hasChanged));
    const dependencies = isSame && !forced ? annotationOf(live, DEPENDENCIES_CHECKSUM, template) : checksum;

    const stamped = annotated(
      annotated(desired, SOURCES, sources),
      DEPLOY_CHECKSUM,
      deployChecksum,
      template,
    );
    return annotated(stamped, DEPENDENCIES_CHECKSUM, dependencies, template);
  });
}

/** Finds what a workload reads of the input, under the names that v2 hashes. */
function readingsAmong(
  objects: readonly Pair[],
  written: readonly Resource[],
): (workload: Resource) => Reading[] {
  const idOf = (resource: Resource) =>
    [kindOf(resource), resource.metadata.name, resource.metadata.namespace].join(":");
  const pairs = new Map(objects.map((pair) => [idOf(pair.desired), pair]));
  const originals = new Map(written.map((resource) => [idOf(resource), resource]));
  return (workload) =>
    usesOf(workload).flatMap((use) => {
      const id = [use.kind, use.name, workload.metadata.namespace].join(":");
      const source = pairs.get(id);
      if (!source) return [];
      const asWritten = originals.get(id) ?? source.desired;
      return { ...use, source, asWritten, id: use.key === undefined ? id : `${id}:${use.key}` };
    });
}

function checksumOf(readings: readonly Reading[]): string | undefined {
  const hashes = readings.flatMap(({ id, asWritten, key }) => {
    const content = contentOf(asWritten, key);
    return content === undefined ? [] : [[id, hashOf(content)] as const];
  });
  return hashes.length > 0 ? hashOf(new Map(hashes)) : undefined;
}

function hasChanged({ source, key }: Reading): boolean {
  return changedKeysOf(source).some((changed) => key === undefined || changed === key);
}

function changedKeysOf({ desired, live }: Pair): string[] {
  if (live && annotationOf(desired, DEPLOY_WHEN) === "once") return [];
  const [wanted, present] = [bytesOf(desired), bytesOf(live)];
  const differing = [...wanted.keys(), ...declaredKeysOf(live)].filter(
    (key) => wanted.get(key) !== present.get(key),
  );
  return [...new Set([...(annotationOf(live, CHANGED_KEYS)?.split(",") ?? []), ...differing])].sort();
}

/** Keys that a controller has added stay where they are, so their absence from the manifest is no change. */
function declaredKeysOf(live: Resource | undefined): string[] {
  const others = (live?.metadata.managedFields ?? []).filter(
    ({ manager = "" }) => !/^(?:mlp|davit|kubectl)/.test(manager),
  );
  const isTheirs = (key: string) =>
    others.some(({ fieldsV1 }) =>
      ["f:data", "f:binaryData"].some((field) => valueAt(fieldsV1, [field, `f:${key}`])),
    );
  return [...bytesOf(live).keys()].filter((key) => !isTheirs(key));
}
