import { type ApiType, kindOf, type Ref, type Resource, refKey, refOf, splitApiVersion } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { unlessForbidden } from "@davit/kube/internal";
import {
  CLAIMS,
  clusterType,
  CONFIG_KINDS,
  configUsedBy,
  CONTAINER_KINDS,
  ownersOf,
  PODS,
  type Served,
  type Surroundings,
  typeLookup,
  uidOf,
} from "@davit/plan/internal";
import { readContents } from "./contents.ts";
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
export async function readSurroundings(
  cluster: Cluster,
  doomed: readonly Resource[],
  options: SurroundingsOptions,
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

/** Follows ownerReferences upwards. An owner that may not be read is left out, and so is not taken for gone. */
async function readOwners(
  cluster: Cluster,
  dependents: readonly Resource[],
  { known, served, signal }: SurroundingsOptions & { known: readonly Resource[] },
): Promise<Map<string, Resource | null>> {
  const lookUp = typeLookup(served);
  const asked = new Set(known.map(uidOf));
  const owners = new Map<string, Resource | null>();

  async function climb(dependent: Resource): Promise<void> {
    for (const { apiVersion, kind, name, uid } of ownersOf(dependent)) {
      const type = lookUp({ group: splitApiVersion(apiVersion).group, kind });
      const namespace = type?.namespaced ? dependent.metadata.namespace : "";
      if (asked.has(uid) || !type || namespace === undefined) continue;
      asked.add(uid);
      const found = await unlessForbidden(
        cluster.get({ type, namespace, name }, { signal }).then((owner) => ({ owner })),
      );
      if (!found) continue;
      const owner = found.owner && uidOf(found.owner) === uid ? found.owner : null;
      owners.set(uid, owner);
      if (owner && kindOf(owner) !== "Pod") await climb(owner);
    }
  }
  await gather(dependents.filter((dependent) => ownersOf(dependent).length > 0).map(climb));
  return owners;
}
