import { type Ref, refOf, type Resource, stringAt, valueAt } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { type PodTrouble, podTrouble } from "@davit/status";
import { statusOfContainer } from "./containers.ts";
import { currentRevision } from "./current.ts";
import { mayAwaitVolumes, missingObject, mountTroubles } from "./mounts.ts";
import { sharedList } from "./shared-lists.ts";
import { EVENTS } from "./types.ts";

/**
 * The trouble that keeps a workload's rollout from ever succeeding, if any is known. Rejects only on abort.
 * Crashes before `sinceMs`, the start of the deploy, do not count: the deploy may have mended the pod's configuration,
 * which shows only when its back-off of up to five minutes ends.
 */
export async function hopelessPod(
  cluster: Cluster,
  workload: Resource,
  { sinceMs = 0, signal }: { readonly sinceMs?: number; readonly signal?: AbortSignal } = {},
): Promise<(PodTrouble & { readonly pod: Ref }) | undefined> {
  const scope = { namespace: workload.metadata.namespace, signal };
  const { pods } = await currentRevision(
    workload,
    async (type) => (await sharedList(cluster, type, scope)) ?? [],
  );
  const failedMounts = async () =>
    (await sharedList(cluster, EVENTS, { ...scope, fieldSelector: "reason=FailedMount" })) ?? [];

  /** What the kubelet said stands for minutes after the object that it missed has come. */
  async function isOutdated(trouble: PodTrouble, pod: Resource): Promise<boolean> {
    if (trouble.type === "crash-loop") return lastCrashMs(pod, trouble) < sinceMs - (sinceMs % 1000);
    const missing = missingObject(trouble);
    if (!missing) return false;
    const query = { ...scope, fieldSelector: `metadata.name=${missing.name}`, metadataOnly: true };
    return Boolean((await sharedList(cluster, missing.type, query))?.length);
  }

  for (const pod of pods) {
    const shown = podTrouble(pod, { nowMs: Date.now() });
    const troubles = shown ? [shown] : mountTroubles(pod, mayAwaitVolumes(pod) ? await failedMounts() : []);
    for (const trouble of troubles) {
      if (trouble.hopeless && !(await isOutdated(trouble, pod))) return { ...trouble, pod: refOf(pod) };
    }
  }
  return undefined;
}

function lastCrashMs(pod: Resource, { container }: PodTrouble): number {
  const status = statusOfContainer(pod, container);
  const run = valueAt(status, ["state", "terminated"]) ?? valueAt(status, ["lastState", "terminated"]);
  return Date.parse(stringAt(run, ["finishedAt"]) ?? "");
}
