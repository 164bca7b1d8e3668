import type { KubeObject } from "../api.ts";
import { findMissingConfig, type Obstacle } from "./config.ts";
import type { PodEvent } from "./containers.ts";
import { type Controller, createController, type NodeContext } from "./controller.ts";
import { type Pod, referenceTo, timestamp } from "./objects.ts";
import { simulatePod } from "./pod-status.ts";
import { findFailedPull, PULL_BACK_OFF_MS } from "./pulls.ts";

export const NODE_NAME = "simulated-node";
/** The API server comes here for logs. */
export const NODE_IP = "127.0.0.1";
export const NODE_LABELS: Readonly<Record<string, string>> = {
  "kubernetes.io/hostname": NODE_NAME,
  "kubernetes.io/os": "linux",
  "kubernetes.io/arch": process.arch === "x64" ? "amd64" : process.arch,
};

const CONFIG_RETRY_MS = 250;

export interface PodController extends Controller<Pod> {
  /** When the pod's containers started, if they have. */
  startOf(pod: Pod): number | undefined;
}

/** What we remember of a pod, so that each event is reported once and each status written once. */
interface Memory {
  readonly reported: Map<string, KubeObject>;
  /** The last pull that failed. */
  pull?: { readonly attempt: number; readonly at: number; readonly obstacle: Obstacle };
  admittedAt?: number;
  /** Once all that the containers need is there. */
  startedAt?: number;
  ip?: string;
  written?: string;
}

/** Plays the scheduler and the kubelet. `prepareClaims` returns why a pod's claims keep it waiting, if they do. */
export function createPodController(
  context: NodeContext,
  prepareClaims: (pod: Pod) => Promise<string | undefined>,
): PodController {
  const { api } = context;
  const memories = new Map<string, Memory>();
  let addresses = 0;

  async function reconcile(pod: Pod): Promise<number | void> {
    const { uid, deletionTimestamp, deletionGracePeriodSeconds } = pod.metadata;
    const memory = memories.get(uid) ?? { reported: new Map<string, KubeObject>() };
    memories.set(uid, memory);
    if (!pod.spec.nodeName) return deletionTimestamp ? undefined : schedule(pod, memory);
    if (pod.spec.nodeName !== NODE_NAME) return;

    const finished = pod.status.phase === "Succeeded" || pod.status.phase === "Failed";
    if (!deletionTimestamp) return finished ? undefined : run(pod, memory);
    // A Job waits for its terminating pods to reach a final phase.
    if (!finished && pod.spec.restartPolicy !== "Always") return setStatus(pod, { phase: "Failed" });
    if (deletionGracePeriodSeconds === 0) return;
    await api.request("DELETE", pathOf(pod), { body: { gracePeriodSeconds: 0, preconditions: { uid } } });
  }

  async function schedule(pod: Pod, memory: Memory) {
    if (pod.spec.schedulingGates?.length) return;
    const fits = Object.entries(pod.spec.nodeSelector ?? {}).every(
      ([key, value]) => NODE_LABELS[key] === value,
    );
    const obstacle = fits ? await prepareClaims(pod) : "1 node(s) didn't match Pod's node affinity/selector";
    if (!obstacle) {
      const { name, uid } = pod.metadata;
      const body = { metadata: { name, uid }, target: { kind: "Node", name: NODE_NAME } };
      await api.request("POST", `${pathOf(pod)}/binding`, { body });
      return;
    }
    const message = `0/1 nodes are available: ${obstacle}.`;
    await report(pod, memory, { type: "Warning", reason: "FailedScheduling", message });
    if (pod.status.conditions?.some((condition) => condition.message === message)) return;
    const condition = { type: "PodScheduled", status: "False", reason: "Unschedulable", message };
    await setStatus(pod, { conditions: [{ ...condition, lastTransitionTime: timestamp(Date.now()) }] });
  }

  async function run(pod: Pod, memory: Memory): Promise<number | undefined> {
    const admittedAt = (memory.admittedAt ??= Date.now());
    const missing =
      memory.startedAt === undefined
        ? ((await findMissingConfig(api, pod)) ?? (await pull(pod, memory)))
        : undefined;
    const startedAt = missing ? admittedAt : (memory.startedAt ??= Date.now());
    const ip = (memory.ip ??= `10.244.${(++addresses >> 8) & 0xff}.${addresses & 0xff}`);
    const clock = { startedAt, elapsedMs: Date.now() - startedAt };
    const { status, events, changesAtMs } = simulatePod(pod, clock, missing);
    // Events go first, so that whoever sees the status can find its explanation.
    for (const event of events) await report(pod, memory, event);
    // Conditions count by their state alone, since the server adds fields to them.
    const states = status.conditions.map(({ type, status }) => `${type}=${status}`).sort();
    const summary = JSON.stringify({ ...status, conditions: states });
    if (summary !== memory.written) {
      const place = { hostIP: NODE_IP, podIP: ip, podIPs: [{ ip }], startTime: timestamp(admittedAt) };
      await setStatus(pod, { ...status, ...place });
      memory.written = summary;
    }
    if (missing) return CONFIG_RETRY_MS;
    return changesAtMs === Infinity ? undefined : Math.max(1, startedAt + changesAtMs - Date.now());
  }

  /** Nothing is tried during a back-off. Each failure counts in its event. */
  async function pull(pod: Pod, memory: Memory): Promise<Obstacle | undefined> {
    const last = memory.pull;
    if (last && Date.now() - last.at < PULL_BACK_OFF_MS) return last.obstacle;
    const attempt = last ? last.attempt + 1 : 0;
    const obstacle = await findFailedPull(api, pod, attempt);
    memory.pull = obstacle && { attempt, at: Date.now(), obstacle };
    const event = memory.reported.get(obstacle?.events[0]?.message ?? "");
    if (event) await api.patch(event, { count: attempt + 1, lastTimestamp: timestamp(Date.now()) });
    return obstacle;
  }

  /** Only on the version that we saw: a StatefulSet reuses names, and a test may be writing conditions. */
  async function setStatus(pod: Pod, status: object) {
    const metadata = { resourceVersion: pod.metadata.resourceVersion };
    await api.patch(pod, { metadata, status }, { manager: "kubelet", subresource: "status" });
  }

  async function report(pod: Pod, { reported }: Memory, event: PodEvent) {
    if (reported.has(event.message)) return;
    const now = timestamp(Date.now());
    const created = await api.create({
      apiVersion: "v1",
      kind: "Event",
      metadata: { generateName: `${pod.metadata.name}-`, namespace: pod.metadata.namespace },
      involvedObject: referenceTo(pod),
      source: { component: NODE_NAME },
      firstTimestamp: now,
      lastTimestamp: now,
      count: 1,
      ...event,
    });
    reported.set(event.message, created);
  }

  const forget = (pod: Pod) => void memories.delete(pod.metadata.uid);
  return {
    ...createController(context, { path: "/api/v1/pods", reconcile, forget }),
    startOf: (pod) => memories.get(pod.metadata.uid)?.startedAt,
  };
}

const pathOf = ({ metadata }: Pod) => `/api/v1/namespaces/${metadata.namespace}/pods/${metadata.name}`;
