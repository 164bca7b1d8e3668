import {
  type ApiType,
  apiVersionOf,
  DavitError,
  isCustomKind,
  kindKey,
  kindOf,
  type Ref,
  type Resource,
  stringAt,
  valueAt,
} from "@davit/core";
import type { Cluster } from "@davit/kube";
import { hasStatus } from "@davit/kube/internal";
import {
  clusterType,
  crdRef,
  CRDS,
  isRoutineKind,
  NAMESPACE,
  type Served,
  typeLookup,
} from "@davit/plan/internal";
import { despiteDiscoveryLag } from "./discovery-lag.ts";
import { targetOf } from "./requests.ts";

interface Options {
  readonly served: Served;
  /** All that the run deletes. */
  readonly deleting: readonly Ref[];
  readonly signal?: AbortSignal;
}

interface Scope extends Pick<Options, "served" | "signal"> {
  readonly namespace?: string;
}

interface Contents {
  readonly objects: readonly Resource[];
  readonly unchecked?: string;
}

/** What is in a Namespace, or the instances of a CRD. */
export async function readContents(
  cluster: Cluster,
  container: Resource,
  options: Options,
): Promise<Contents> {
  const { served, deleting, signal } = options;
  if (kindOf(container) !== NAMESPACE) {
    const group = stringAt(container, ["spec", "group"]) ?? "";
    const type = typeLookup(served)({ group, kind: stringAt(container, ["spec", "names", "kind"]) ?? "" });
    return type
      ? listAll(cluster, [type], { served, signal })
      : { objects: [], unchecked: "none of its versions is served" };
  }

  const types = served.types.filter(
    (type) =>
      type.preferred &&
      type.namespaced &&
      ["list", "delete"].every((verb) => type.verbs.includes(verb)) &&
      !isRoutineKind(kindKey(type)),
  );
  const contents = await listAll(cluster, types, { namespace: container.metadata.name, served, signal });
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

async function listAll(cluster: Cluster, types: readonly ApiType[], scope: Scope): Promise<Contents> {
  const failed: string[] = [];
  const lists = await Promise.all(
    types.map(async (type) => {
      try {
        return await listKind(cluster, type, scope);
      } catch (error) {
        if (!(error instanceof DavitError) || scope.signal?.aborted) throw error;
        failed.push(kindKey({ group: type.group, kind: type.plural }));
        return [];
      }
    }),
  );
  const [first, ...more] = failed.sort();
  const others = more.length > 0 ? ` and ${more.length} more kinds` : "";
  return { objects: lists.flat(), unchecked: first && `${first}${others} cannot be listed` };
}

/** Anyone's CRD may lose a version, go, or be made again, between discovery and the list. */
function listKind(cluster: Cluster, discovered: ApiType, scope: Scope): Promise<readonly Resource[]> {
  const { namespace, served, signal } = scope;
  return despiteDiscoveryLag(cluster, scope, async (latest) => {
    const type = (latest !== served && typeLookup(latest)(discovered)) || discovered;
    try {
      return (await cluster.list(type, { namespace, metadataOnly: true, signal })).items;
    } catch (cause) {
      if (!(cause instanceof DavitError) || signal?.aborted) throw cause;
      if (await isUndefined(cluster, type, signal)) return [];
      if (!hasStatus(cause, 404) || !isCustomKind(type)) throw cause;
      throw new DavitError({ code: "API_UNAVAILABLE", message: cause.message }, { cause });
    }
  });
}

/** Discovery lags behind the deletion of a CRD, and so may list a kind that has no objects left. */
async function isUndefined(cluster: Cluster, type: ApiType, signal?: AbortSignal): Promise<boolean> {
  if (!isCustomKind(type)) return false;
  try {
    if (await cluster.get(targetOf({ type: CRDS, ref: crdRef(type) }), { signal })) return false;
    // An aggregated API has no CRD either, but an APIService that names a Service.
    const service = await cluster.get(
      { type: API_SERVICES, namespace: "", name: `${type.version}.${type.group}` },
      { signal },
    );
    return valueAt(service, ["spec", "service"]) == null;
  } catch (error) {
    if (error instanceof DavitError) return false;
    throw error;
  }
}

const API_SERVICES = clusterType("apiregistration.k8s.io", "APIService");
