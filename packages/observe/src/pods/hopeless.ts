import {
  cached,
  groupBy,
  redactSecrets,
  type Ref,
  refOf,
  type Resource,
  stringAt,
  uidOf,
  valueAt,
} from "@davit/core";
import type { Cluster } from "@davit/kube";
import { isPassing, type PodTrouble, podTrouble } from "@davit/status";
import { CONFIG_MAPS, SECRETS } from "../api-types.ts";
import { runsOf, statusOfContainer } from "./containers.ts";
import { currentRevision } from "./current.ts";
import { messageOf, timeOf } from "./events.ts";
import { LogMask } from "./log-mask.ts";
import { sharedList } from "./reads.ts";
import { terminalLine } from "./text.ts";
import { EVENTS } from "./types.ts";

export interface Hopeless extends PodTrouble {
  readonly pod: Ref;
  /** For a crash loop, when it last crashed. */
  readonly crashedAtMs?: number;
}

/**
 * The trouble that keeps a workload's rollout from ever succeeding, if any is known. Rejects only on abort.
 * Crashes and failed pulls before `sinceMs` do not count: the deploy may have mended the pod's configuration or its pull
 * Secret, which shows only when its back-off of up to five minutes ends.
 */
export async function hopelessPod(
  cluster: Cluster,
  workload: Resource,
  { sinceMs = 0, signal }: { readonly sinceMs?: number; readonly signal?: AbortSignal } = {},
): Promise<Hopeless | undefined> {
  const scope = { namespace: workload.metadata.namespace, signal };
  const { pods } = await currentRevision(
    workload,
    async (type) => (await sharedList(cluster, type, scope)) ?? [],
  );
  const eventsFor = async (reason: string) =>
    (await sharedList(cluster, EVENTS, { ...scope, fieldSelector: `reason=${reason}` })) ?? [];
  // The cluster's times are in whole seconds. In the deploy's own second, only a new pod surely failed after it.
  const isOld = (pod: Resource) =>
    Date.parse(pod.metadata.creationTimestamp ?? "") < sinceMs - (sinceMs % 1000);
  const isEarlier = (pod: Resource, failedAtMs: number) => isOld(pod) && failedAtMs < sinceMs;

  /** During a back-off, only the event of the last pull says when it was, and on older kubelets why it failed. */
  async function mayPullYet(pod: Resource): Promise<boolean> {
    const [last] = about(pod, await eventsFor("Failed"))
      .filter((event) => messageOf(event).startsWith("Failed to pull"))
      .sort((left, right) => timeMsOf(right) - timeMsOf(left));
    return last ? isPassing(messageOf(last)) || isEarlier(pod, timeMsOf(last)) : isOld(pod);
  }

  /** What the kubelet said stands for minutes after its cause has gone. */
  async function isOutdated(trouble: PodTrouble, pod: Resource): Promise<boolean> {
    if (trouble.type === "crash-loop") return isEarlier(pod, lastCrashMs(pod, trouble));
    if (trouble.reason === "ErrImagePull" || trouble.reason === "ImagePullBackOff") return mayPullYet(pod);
    const missing = missingObject(trouble);
    if (!missing) return false;
    const query = { ...scope, fieldSelector: `metadata.name=${missing.name}`, metadataOnly: true };
    return Boolean((await sharedList(cluster, missing.type, query))?.length);
  }

  const nowMs = Date.now();
  for (const pod of pods) {
    const shown = podTrouble(pod, { nowMs });
    const troubles = shown
      ? [shown]
      : mountTroubles(pod, mayAwaitVolumes(pod) ? await eventsFor("FailedMount") : []);
    for (const trouble of troubles) {
      if (!trouble.hopeless || (await isOutdated(trouble, pod))) continue;
      const crashedAtMs = trouble.type === "crash-loop" ? lastCrashMs(pod, trouble) : undefined;
      // It may quote the container's last words.
      const masked =
        shown && podTrouble(await new LogMask(cluster, { signal }).withMaskedWords(pod), { nowMs });
      const message = redactSecrets((masked ?? trouble).message, [workload]);
      return { ...trouble, message, pod: refOf(pod), crashedAtMs };
    }
  }
  return undefined;
}

/** All the pods of a namespace share its lists of events. */
const BY_SUBJECT = new WeakMap<readonly Resource[], Map<string | undefined, Resource[]>>();

function about(pod: Resource, events: readonly Resource[]): readonly Resource[] {
  const subjectOf = (event: Resource) => stringAt(event, ["involvedObject", "uid"]);
  return cached(BY_SUBJECT, events, () => groupBy(events, subjectOf)).get(uidOf(pod)) ?? [];
}

const timeMsOf = (event: Resource) => Date.parse(timeOf(event));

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
  return about(pod, events)
    .filter((event) => event.reason === "FailedMount")
    .map((event) => terminalLine(messageOf(event), 500))
    .filter((message) => NOT_FOUND.test(message) || NO_SUCH_KEY.test(message))
    .map((message) => ({ type: "missing-config", hopeless: true, reason: "FailedMount", message }));
}

/** The object that the kubelet did not find, if that is the trouble. */
function missingObject({ type, message }: PodTrouble) {
  const [, kind, name] = NOT_FOUND.exec(message) ?? [];
  if (type !== "missing-config" || name === undefined) return undefined;
  return { type: kind === "secret" ? SECRETS : CONFIG_MAPS, name };
}
