import { clusterType, kindOf, type Manifest, unlessForbidden } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { type AppId, markOf, markOn } from "@davit/plan/internal";

const REASON = "--create-namespace";

/** The app's Namespace as one more manifest that is never deleted, if that is missing or was made in this way. */
export async function namespaceToCreate(
  cluster: Cluster,
  app: AppId,
  manifests: readonly Manifest[],
  signal?: AbortSignal,
) {
  const name = app.namespace;
  if (manifests.some(({ resource }) => kindOf(resource) === "Namespace" && resource.metadata.name === name))
    return undefined;
  const reading = cluster.get({ type: clusterType("", "Namespace"), namespace: "", name }, { signal });
  // Whoever may not read it can hardly create it.
  const isNeeded = await unlessForbidden(reading.then((live) => !live || markOn(live) === markOf(app)));
  if (!isNeeded) return undefined;
  return {
    manifest: {
      resource: { apiVersion: "v1", kind: "Namespace", metadata: { name } },
      source: { file: REASON },
    },
    rule: { match: { type: "is", group: "", kind: "Namespace", name }, reason: REASON } as const,
  };
}
