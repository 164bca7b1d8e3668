import { type ApiType, DavitError, isCustomKind, valueAt } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { hasStatus } from "@davit/kube/internal";
import { clusterType, crdRef, CRDS, type Served, typeLookup } from "@davit/plan/internal";
import { despiteDiscoveryLag } from "./discovery-lag.ts";
import { targetOf } from "./requests.ts";

/** Anyone's CRD may lose a version, go, or be made again, between discovery and a read. Undefined if it has gone. */
export function readUnlessUndefined<T>(
  cluster: Cluster,
  discovered: ApiType,
  { served, signal }: { readonly served: Served; readonly signal?: AbortSignal },
  read: (type: ApiType) => Promise<T>,
): Promise<T | undefined> {
  return despiteDiscoveryLag(cluster, { served, signal }, async (latest) => {
    const type = latest === served ? discovered : (typeLookup(latest)(discovered) ?? discovered);
    try {
      return await read(type);
    } catch (cause) {
      if (!(cause instanceof DavitError) || signal?.aborted) throw cause;
      if (await isUndefined(cluster, type, signal)) return undefined;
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
