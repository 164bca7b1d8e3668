import { clusterType, refusalOf, type Resource } from "@davit/core";
import type { Cluster } from "@davit/kube";

export interface EnsureNamespaceOptions {
  /** The default is the connection's. */
  readonly namespace?: string;
  readonly signal?: AbortSignal;
  /** Only finds out whether it is missing. */
  readonly dryRun?: boolean;
}

/**
 * Creates the Namespace if it is missing, and says whether it was. It belongs to no app, so nothing ever prunes
 * it. For a user who may neither read nor create it, it counts as present: if it is not, their next write says so.
 */
export async function ensureNamespace(
  cluster: Cluster,
  options: EnsureNamespaceOptions = {},
): Promise<boolean> {
  const { namespace: name = cluster.namespace, dryRun, signal } = options;
  const target = { type: clusterType("", "Namespace"), namespace: "", name };
  const found = await cluster.get(target, { signal }).catch((error: unknown) => {
    if (refusalOf(error)?.status === 403) return "unknown" as const;
    throw error;
  });
  if (typeof found === "object") return false;
  if (found === undefined && dryRun) return true;
  const namespace: Resource = { apiVersion: "v1", kind: "Namespace", metadata: { name } };
  try {
    await cluster.create(target, namespace, { fieldManager: "davit", dryRun, signal });
    return true;
  } catch (error) {
    if (refusalOf(error)?.status === 409 || (found === "unknown" && refusalOf(error)?.status === 403))
      return false;
    throw error;
  }
}
