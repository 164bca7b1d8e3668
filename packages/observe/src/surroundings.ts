import { type ApiType, kindOf, type Resource, refKey } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { unlessForbidden } from "@davit/kube/internal";
import {
  ancestorsOf,
  CLAIMS,
  clusterType,
  CONTAINER_KINDS,
  CRDS,
  neededBy,
  PODS,
  type Questions,
  type Served,
  type Surroundings,
  typeKey,
  uidOf,
} from "@davit/plan/internal";
import { listAll, readContents } from "./contents.ts";
import { despiteDiscoveryLag } from "./discovery-lag.ts";
import { Owners } from "./owners.ts";
import { gather } from "./requests.ts";

interface Options {
  readonly served: Served;
  readonly signal?: AbortSignal;
}

/** An owner is in its dependent's namespace or in none, so these can only have a cluster-scoped one. */
const CLUSTER_SCOPED = [clusterType("", "PersistentVolume"), clusterType("", "Namespace"), CRDS];

const isContainer = (object: Resource) => CONTAINER_KINDS.has(kindOf(object));

/** Answers the gate's questions. */
export function readSurroundings(
  cluster: Cluster,
  questions: Questions,
  options: Options,
): Promise<Surroundings> {
  // Each try reads all of them, so that no list dates from before a pause.
  return despiteDiscoveryLag(cluster, options, (served, isLastTry) =>
    readSurroundingsOnce(cluster, questions, { ...options, served, isLastTry }),
  );
}

/** One try, for a caller that repeats this together with other reads. */
export async function readSurroundingsOnce(
  cluster: Cluster,
  { doomed, named, kinds, dependents, known, deleting }: Questions,
  options: Options & { readonly isLastTry: boolean },
): Promise<Surroundings> {
  const forbidden: Surroundings["forbidden"][number][] = [];
  const list = async (what: "claims" | "pods", type: ApiType, namespace: string) => {
    const scope = {
      namespace: namespace || undefined,
      metadataOnly: what === "claims",
      signal: options.signal,
    };
    const listed = await unlessForbidden(cluster.list(type, scope));
    if (!listed) forbidden.push({ what, namespace });
    return listed?.items ?? [];
  };
  const contentsOf = (containers: readonly Resource[]) =>
    gather(
      containers.map(
        async (one) => [uidOf(one), await readContents(cluster, one, { ...options, deleting })] as const,
      ),
    );

  const [ownable, podLists, instances, contents] = await Promise.all([
    gather(
      [...new Set(doomed.map(({ metadata }) => metadata.namespace ?? ""))].flatMap((namespace) =>
        [CLAIMS, ...(namespace === "" ? CLUSTER_SCOPED : [])].map((type) => list("claims", type, namespace)),
      ),
    ),
    gather(
      [...new Set(named.map(({ namespace }) => namespace))].map((namespace) => list("pods", PODS, namespace)),
    ),
    gather(
      [...new Map(kinds.map((type) => [typeKey(type), type]))].map(
        async ([key, type]) =>
          [key, await listAll(cluster, [type], { ...options, metadataOnly: false })] as const,
      ),
    ),
    contentsOf(doomed.filter(isContainer)),
  ]);
  const claims = ownable.flat().filter((object) => !isContainer(object));
  const containers = ownable
    .flat()
    .filter((object) => isContainer(object) && object.metadata.ownerReferences);
  const keys = new Set(named.map(refKey));
  const pods = podLists.flat().filter((pod) => neededBy(pod).some((ref) => keys.has(refKey(ref))));

  const inside = (lists: typeof contents) => lists.flatMap(([, { objects }]) => objects);
  const owners = new Owners(cluster, [...known, ...inside(contents)], options);
  await owners.follow([...claims, ...containers, ...pods, ...inside(contents), ...dependents]);

  // Only now is it known which Namespaces and CRDs would go with their owner.
  const doomedUids = new Set(doomed.map(uidOf));
  const goesAlong = (container: Resource) =>
    !doomedUids.has(uidOf(container)) &&
    [...ancestorsOf(container, owners.known)].some((uid) => doomedUids.has(uid));
  const further = await contentsOf(containers.filter(goesAlong));
  await owners.follow(inside(further));

  return {
    claims,
    containers,
    pods,
    contents: new Map([...contents, ...further]),
    instances: new Map(instances),
    owners: owners.found,
    unavailable: owners.unavailable,
    forbidden,
  };
}
