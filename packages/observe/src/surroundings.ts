import { type ApiType, kindOf, type Ref, type Resource, refKey, refOf } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { unlessForbidden } from "@davit/kube/internal";
import {
  CLAIMS,
  clusterType,
  CONFIG_KINDS,
  configUsedBy,
  CONTAINER_KINDS,
  PODS,
  type Served,
  type Surroundings,
  uidOf,
} from "@davit/plan/internal";
import { readContents } from "./contents.ts";
import { despiteDiscoveryLag } from "./discovery-lag.ts";
import { readOwners } from "./owners.ts";
import { gather } from "./requests.ts";

export interface SurroundingsOptions {
  readonly served: Served;
  /** All that the run deletes, which may be more than is asked about now. */
  readonly deleting: readonly Ref[];
  /** The apps' other objects, whose owners may lead to a doomed one. */
  readonly staying?: readonly Resource[];
  /** Whether to look for pods that still use a ConfigMap or Secret. */
  readonly pods: boolean;
  readonly signal?: AbortSignal;
}

const VOLUMES = clusterType("", "PersistentVolume");

/** Reads what could be lost with these objects. It makes no request if there are none. */
export function readSurroundings(
  cluster: Cluster,
  doomed: readonly Resource[],
  options: SurroundingsOptions,
): Promise<Surroundings> {
  // Each try reads all of them, so that no list dates from before a pause.
  return despiteDiscoveryLag(cluster, options, (served, isLastTry) =>
    readSurroundingsOnce(cluster, doomed, { ...options, served, isLastTry }),
  );
}

/** One try, for a caller that repeats this together with other reads. */
export async function readSurroundingsOnce(
  cluster: Cluster,
  doomed: readonly Resource[],
  options: SurroundingsOptions & { readonly isLastTry: boolean },
): Promise<Surroundings> {
  const { signal } = options;
  const forbidden: Surroundings["forbidden"][number][] = [];
  const list = async (what: "claims" | "pods", type: ApiType, namespace: string) => {
    const scope = { namespace: namespace || undefined, metadataOnly: what === "claims", signal };
    const listed = await unlessForbidden(cluster.list(type, scope));
    if (!listed) forbidden.push({ what, namespace });
    return listed?.items ?? [];
  };
  const namespacesOf = (objects: readonly Resource[]) => [
    ...new Set(objects.map(({ metadata }) => metadata.namespace ?? "")),
  ];
  const config = options.pods ? doomed.filter((object) => CONFIG_KINDS.has(kindOf(object))) : [];

  const [claimLists, podLists, contents] = await Promise.all([
    // An owner is in its dependent's namespace or in none, and a volume can only have the latter kind.
    gather(
      namespacesOf(doomed).flatMap((namespace) =>
        (namespace === "" ? [CLAIMS, VOLUMES] : [CLAIMS]).map((type) => list("claims", type, namespace)),
      ),
    ),
    gather(namespacesOf(config).map((namespace) => list("pods", PODS, namespace))),
    gather(
      doomed
        .filter((object) => CONTAINER_KINDS.has(kindOf(object)))
        .map(
          async (container) => [uidOf(container), await readContents(cluster, container, options)] as const,
        ),
    ),
  ]);

  const configKeys = new Set(config.map((object) => refKey(refOf(object))));
  const pods = podLists.flat().filter((pod) => configUsedBy(pod).some((ref) => configKeys.has(refKey(ref))));
  const claims = claimLists.flat();
  const inside = contents.flatMap(([, { objects }]) => objects);
  const ours = doomed.length > 0 ? [...doomed, ...(options.staying ?? [])] : [];
  const owners = await readOwners(cluster, [...claims, ...pods, ...inside, ...ours], {
    ...options,
    known: [...ours, ...inside],
  });
  return { claims, pods, contents: new Map(contents), owners, forbidden };
}
