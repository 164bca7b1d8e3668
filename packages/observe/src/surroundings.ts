import {
  type ApiType,
  apiVersionOf,
  clusterType,
  DavitError,
  gather,
  hasCode,
  isCustomKind,
  kindKey,
  kindOf,
  namespacedType,
  refKey,
  refOf,
  type Resource,
  stringAt,
  typeLookup,
  uidOf,
  unlessForbidden,
} from "@davit/core";
import type { Cluster } from "@davit/kube";
import {
  ancestorsOf,
  CONTAINER_KINDS,
  isTransientKind,
  type Listed,
  neededBy,
  ownersOf,
  type Questions,
  type Surroundings,
  typeKey,
} from "@davit/plan/internal";
import { CLAIMS, CRDS, PODS } from "./api-types.ts";
import { despiteDiscoveryLag, type Try, unlessKindGone } from "./discovery.ts";
import { Owners } from "./owners.ts";

/** An owner is in its dependent's namespace or in none, so these can only have a cluster-scoped one. */
const CLUSTER_SCOPED = [clusterType("", "PersistentVolume"), clusterType("", "Namespace"), CRDS];

const AUTOSCALERS = namespacedType("autoscaling", "HorizontalPodAutoscaler");

const OF_A_SET = "statefulset.kubernetes.io/pod-name";

const isContainer = (object: Resource) => CONTAINER_KINDS.has(kindOf(object));
const placesOf = (objects: readonly Resource[]) =>
  new Set(objects.map(({ metadata }) => metadata.namespace ?? ""));

/** Answers the gate's questions. */
export function readSurroundings(
  cluster: Cluster,
  questions: Questions,
  options: Omit<Try, "isLastTry">,
): Promise<Surroundings> {
  // Each try reads all of them, so that no list dates from before a pause.
  return despiteDiscoveryLag(cluster, options, (served, isLastTry) =>
    readSurroundingsOnce(cluster, questions, { ...options, served, isLastTry }),
  );
}

/** One try, for a caller that repeats this together with other reads. */
export async function readSurroundingsOnce(
  cluster: Cluster,
  questions: Questions,
  options: Try,
): Promise<Surroundings> {
  const { doomed, claimsIn = [], unreadySets = [], named, kinds, dependents, known, deleting } = questions;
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

  const [ownable, made, setPods, instances, contents, autoscalers] = await Promise.all([
    gather(
      [...new Set([...placesOf(doomed), ...claimsIn])].flatMap((namespace) =>
        [CLAIMS, ...(namespace === "" ? CLUSTER_SCOPED : [])].map((type) => list("claims", type, namespace)),
      ),
    ),
    listMadeFor(cluster, doomed, { known, signal: options.signal }),
    gather(
      unreadySets.map((namespace) =>
        unlessForbidden(cluster.list(PODS, { namespace, labelSelector: OF_A_SET, signal: options.signal })),
      ),
    ),
    gather(
      [...new Map(kinds.map((type) => [typeKey(type), type]))].map(
        async ([key, type]) =>
          [key, await listAll(cluster, [type], { ...options, metadataOnly: false })] as const,
      ),
    ),
    contentsOf(doomed.filter(isContainer)),
    questions.autoscalersIn
      ? unlessForbidden(
          cluster.list(AUTOSCALERS, { namespace: questions.autoscalersIn, signal: options.signal }),
        )
      : undefined,
  ]);
  const claims = ownable.flat().filter((object) => !isContainer(object));
  const containers = ownable
    .flat()
    .filter((object) => isContainer(object) && object.metadata.ownerReferences);

  const inside = (lists: typeof contents) => lists.flatMap(([, { objects }]) => objects);
  const owners = new Owners(cluster, [...known, ...inside(contents)], options);
  await owners.follow([...claims, ...containers, ...made, ...inside(contents), ...dependents]);

  // Only now is it known what would go with its owner.
  const doomedUids = new Set(doomed.map(uidOf));
  const goesAlong = (object: Resource) =>
    !doomedUids.has(uidOf(object)) &&
    [...ancestorsOf(object, owners.known)].some((uid) => doomedUids.has(uid));
  const owned = made.filter(goesAlong);
  const needed = [...named, ...owned.map(refOf)];
  const [further, podLists] = await Promise.all([
    contentsOf(containers.filter(goesAlong)),
    gather([...new Set(needed.map((ref) => ref.namespace))].map((place) => list("pods", PODS, place))),
  ]);
  const keys = new Set(needed.map(refKey));
  const pods = podLists.flat().filter((pod) => neededBy(pod).some((ref) => keys.has(refKey(ref))));
  await owners.follow([...inside(further), ...pods]);

  return {
    claims,
    containers,
    owned,
    pods,
    setPods: setPods.flatMap((listed) => listed?.items ?? []),
    autoscalers: autoscalers?.items,
    contents: new Map([...contents, ...further]),
    instances: new Map(instances),
    owners: owners.found,
    unavailable: owners.unavailable,
    forbidden,
  };
}

/** No API says what an object owns, so the kinds that others come to depend on are listed. */
const MADE_BY_OPERATORS = ["Secret", "ConfigMap", "ServiceAccount", "Service"];

/** Objects with an owner, where a doomed custom resource could be that. One without a namespace is looked for in the apps'. */
async function listMadeFor(
  cluster: Cluster,
  doomed: readonly Resource[],
  { known, signal }: { known: readonly Resource[]; signal?: AbortSignal },
): Promise<Resource[]> {
  const places = placesOf(doomed.filter((object) => isCustomKind(refOf(object))));
  const lists = [...(places.has("") ? placesOf(known) : places)]
    .filter(Boolean)
    .flatMap((namespace) =>
      MADE_BY_OPERATORS.map((kind) =>
        unlessForbidden(
          cluster.list(namespacedType("", kind), { namespace, metadataOnly: kind !== "Service", signal }),
        ),
      ),
    );
  return (await gather(lists)).flatMap((list) => list?.items ?? []).filter((one) => ownersOf(one).length > 0);
}

interface Scope extends Try {
  readonly namespace?: string;
  readonly metadataOnly?: boolean;
}

/** What is in a Namespace, or the instances of a CRD. `deleting` is all that the run deletes. */
async function readContents(
  cluster: Cluster,
  container: Resource,
  options: Try & Pick<Questions, "deleting">,
): Promise<Listed> {
  const { served, deleting } = options;
  if (kindOf(container) !== "Namespace") {
    const group = stringAt(container, ["spec", "group"]) ?? "";
    const type = typeLookup(served)({ group, kind: stringAt(container, ["spec", "names", "kind"]) ?? "" });
    return type
      ? listAll(cluster, [type], options)
      : { objects: [], unchecked: "none of its versions is served" };
  }

  const types = served.types.filter(
    (type) =>
      type.preferred &&
      type.namespaced &&
      ["list", "delete"].every((verb) => type.verbs.includes(verb)) &&
      !isTransientKind(kindKey(type)),
  );
  const contents = await listAll(cluster, types, { ...options, namespace: container.metadata.name });
  // An API that the run itself removes first has nothing left for the Namespace to delete.
  const silent = served.unavailable.find(
    ({ group, version }) =>
      !deleting.some(({ kind, name }) => kind === "APIService" && name === `${version}.${group}`),
  );
  return {
    ...contents,
    unchecked: contents.unchecked ?? (silent && `${apiVersionOf(silent)} does not answer`),
  };
}

async function listAll(cluster: Cluster, types: readonly ApiType[], scope: Scope): Promise<Listed> {
  const { namespace, metadataOnly = true, isLastTry, signal } = scope;
  const failed: string[] = [];
  const lists = await Promise.all(
    types.map(async (type) => {
      try {
        const listing = cluster.list(type, { namespace, metadataOnly, signal });
        return (await unlessKindGone(cluster, type, listing, signal))?.items ?? [];
      } catch (error) {
        if (
          !(error instanceof DavitError) ||
          signal?.aborted ||
          (hasCode(error, "API_UNAVAILABLE") && !isLastTry)
        )
          throw error;
        failed.push(kindKey({ group: type.group, kind: type.plural }));
        return [];
      }
    }),
  );
  const [first, ...more] = failed.sort();
  const others = more.length > 0 ? ` and ${more.length} more kinds` : "";
  return { objects: lists.flat(), unchecked: first && `${first}${others} cannot be listed` };
}
