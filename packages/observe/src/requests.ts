import type { ApiType, Ref, Resource } from "@davit/core";
import type { Cluster, Target } from "@davit/kube";
import type { WriteRequest } from "@davit/plan";

/** The server's caches of namespaces, roles and CRDs follow a write by up to a second or two. */
export const CACHE_LAG_MS = 3000;

export function targetOf({ type, ref }: { type: ApiType; ref: Ref }): Target {
  return { type, namespace: ref.namespace, name: ref.name };
}

export function sendWrite(
  cluster: Cluster,
  { verb, body, fieldManager, ...subject }: WriteRequest,
  options: { readonly dryRun?: boolean; readonly force: boolean; readonly signal?: AbortSignal },
): Promise<Resource> {
  const [target, settings] = [targetOf(subject), { fieldManager, ...options }];
  if (verb !== "overwrite") return cluster[verb](target, body, settings);
  return cluster.patch(target, [{ op: "replace", path: "", value: body }], { ...settings, type: "json" });
}
