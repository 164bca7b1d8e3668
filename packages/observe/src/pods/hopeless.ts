import { type Ref, refOf, type Resource, stringAt, uidOf, valueAt } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { type PodTrouble, podTrouble } from "@davit/status";
import { CONFIG_MAPS, SECRETS } from "../api-types.ts";
import { runsOf, statusOfContainer } from "./containers.ts";
import { currentRevision } from "./current.ts";
import { sharedList } from "./reads.ts";
import { terminalLine } from "./text.ts";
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

const NOT_FOUND = /\b(secret|configmap)s? "([a-z0-9.-]+)" not found/;
const NO_SUCH_KEY = /references non-existent (?:secret|config) key/;

/** Until its volumes are mounted a pod has a node, starts no container, and shows no trouble in its status. */
function mayAwaitVolumes(pod: Resource): boolean {
  const isPending = stringAt(pod, ["status", "phase"]) === "Pending";
  return isPending && stringAt(pod, ["spec", "nodeName"]) !== undefined && runsOf(pod).length === 0;
}

/** The volumes of a pod whose Secret, ConfigMap or key was missing when the kubelet tried them. */
export function mountTroubles(pod: Resource, events: readonly Resource[]): PodTrouble[] {
  if (!mayAwaitVolumes(pod)) return [];
  return events
    .filter(
      (event) => event.reason === "FailedMount" && stringAt(event, ["involvedObject", "uid"]) === uidOf(pod),
    )
    .map((event) => terminalLine(stringAt(event, ["message"]) ?? "", 500))
    .filter((message) => NOT_FOUND.test(message) || NO_SUCH_KEY.test(message))
    .map((message) => ({ type: "missing-config", hopeless: true, reason: "FailedMount", message }));
}

/** The object that the kubelet did not find, if that is the trouble. */
function missingObject({ type, message }: PodTrouble) {
  const [, kind, name] = NOT_FOUND.exec(message) ?? [];
  if (type !== "missing-config" || name === undefined) return undefined;
  return { type: kind === "secret" ? SECRETS : CONFIG_MAPS, name };
}
