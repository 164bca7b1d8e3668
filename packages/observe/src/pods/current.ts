import {
  cached,
  type ApiType,
  equalJson,
  type Json,
  kindOf,
  numberAt,
  objectAt,
  type Resource,
  stringAt,
  uidOf,
  withValue,
} from "@davit/core";
import type { Cluster } from "@davit/kube";
import { PODS } from "../api-types.ts";
import { unlessUnreadable } from "./reads.ts";
import { REPLICA_SETS } from "./types.ts";

/** Gives at least those objects of a kind that belong to the workload. */
export type Lister = (type: ApiType) => Promise<readonly Resource[]>;

interface Revision {
  readonly replicaSets: readonly Resource[];
  readonly pods: readonly Resource[];
}

const always = () => true;

/** By kind: whether a pod that the workload owns was made from its present template. */
const IS_CURRENT = new Map<string, (pod: Resource, workload: Resource) => boolean>([
  [
    "StatefulSet.apps",
    (pod, set) =>
      isObserved(set) &&
      pod.metadata.labels?.["controller-revision-hash"] === stringAt(set, ["status", "updateRevision"]),
  ],
  [
    "DaemonSet.apps",
    // The API server counts the template's changes in this annotation, so it is never behind.
    (pod, set) =>
      pod.metadata.labels?.["pod-template-generation"] ===
      set.metadata.annotations?.["deprecated.daemonset.template.generation"],
  ],
  ["ReplicaSet.apps", always],
  ["ReplicationController", always],
  ["Job.batch", always],
]);

/** What belongs to a workload's present revision, less what is being deleted. Other kinds have none. */
export async function currentRevision(workload: Resource, list: Lister): Promise<Revision> {
  const kind = kindOf(workload);
  if (kind === "Pod") return { replicaSets: [], pods: isObserved(workload) ? [workload] : [] };
  if (kind === "Deployment.apps") {
    const [sets, pods] = await Promise.all([list(REPLICA_SETS), list(PODS)]);
    // Not by the revision annotation: under the Recreate strategy it names the old set until its pods are gone.
    const replicaSets = ownedBy(workload, sets).filter((set) =>
      equalJson(templateOf(set), templateOf(workload)),
    );
    return { replicaSets, pods: replicaSets.flatMap((set) => ownedBy(set, pods)) };
  }
  const isCurrent = IS_CURRENT.get(kind);
  const pods = isCurrent ? ownedBy(workload, await list(PODS)).filter((pod) => isCurrent(pod, workload)) : [];
  return { replicaSets: [], pods };
}

export function bySelector(cluster: Cluster, workload: Resource, signal?: AbortSignal): Lister {
  const labels = Object.entries(objectAt(workload, ["spec", "selector", "matchLabels"]));
  const terms = labels.flatMap(([key, value]) => (typeof value === "string" ? [`${key}=${value}`] : []));
  const options = {
    namespace: workload.metadata.namespace,
    labelSelector: terms.join(",") || undefined,
    signal,
  };
  return async (type) => (await unlessUnreadable(cluster.list(type, options), signal))?.items ?? [];
}

/** All the workloads of a namespace share its lists. */
const BY_OWNER = new WeakMap<readonly Resource[], Map<string, Resource[]>>();

export function ownedBy(owner: Resource, objects: readonly Resource[]): Resource[] {
  return [...(cached(BY_OWNER, objects, () => byOwner(objects)).get(uidOf(owner)) ?? [])];
}

function byOwner(objects: readonly Resource[]): Map<string, Resource[]> {
  const index = new Map<string, Resource[]>();
  for (const object of objects.filter(({ metadata }) => !metadata.deletionTimestamp))
    for (const uid of new Set(object.metadata.ownerReferences?.map((owner) => owner.uid)))
      cached(index, uid, () => []).push(object);
  return index;
}

function templateOf(workload: Resource): Json {
  return withValue(
    objectAt(workload, ["spec", "template"]),
    ["metadata", "labels", "pod-template-hash"],
    undefined,
  );
}

/** Older kubelets report no generation for a pod. */
function isObserved(live: Resource): boolean {
  return (numberAt(live, ["status", "observedGeneration"]) ?? Infinity) >= (live.metadata.generation ?? 0);
}
