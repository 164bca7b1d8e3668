import { readSnapshot } from "@davit/inventory";
import type { Cluster } from "@davit/kube";
import type { AppId, AppInput, Revision } from "@davit/plan/internal";

/** A stored revision as an input. One that is `partial` says nothing of what it lacks, so that must not be pruned. */
export async function inputFrom(
  cluster: Cluster,
  app: AppId,
  revision: Revision,
  signal?: AbortSignal,
): Promise<AppInput & { partial: boolean }> {
  const { resources, policy, partial } = await readSnapshot(cluster, app, revision, { signal });
  const source = { file: `revision ${revision.number}` };
  return {
    app,
    manifests: resources.map((resource) => ({ resource, source })),
    policy,
    partial,
  };
}
