import {
  compareRefs,
  compareText,
  type Diagnosis,
  groupBy,
  isCustomKind,
  kindOf,
  numberAt,
  type Ref,
  redactSecrets,
  refKey,
  refOf,
  type Resource,
  stringAt,
  uidOf,
  valueAt,
} from "@davit/core";
import type { Cluster } from "@davit/kube";
import { type PodTrouble, podTrouble, readiness } from "@davit/status";
import { PODS } from "../api-types.ts";
import { containerStatuses, runsOf, statusOfContainer } from "./containers.ts";
import { bySelector, currentRevision, ownedBy } from "./current.ts";
import { messageOf, timeOf } from "./events.ts";
import { descendantsOf, membersOf } from "./family.ts";
import { mountTroubles } from "./hopeless.ts";
import { LogMask } from "./log-mask.ts";
import { terminalLine } from "./text.ts";
import { EVENTS } from "./types.ts";

const TIME_LIMIT_MS = 5000;
const MOST_PODS = 2;
const MOST_LINES = 20;
const LONGEST_LINE = 500;

/** What the cluster can say within five seconds about why an object is not ready. Never rejects. */
export async function diagnose(
  cluster: Cluster,
  live: Resource,
  options: { readonly signal?: AbortSignal } = {},
): Promise<Diagnosis> {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), TIME_LIMIT_MS);
  const signal = AbortSignal.any([deadline.signal, ...(options.signal ? [options.signal] : [])]);
  const logMask = new LogMask(cluster, { known: [live], signal });
  const own = warningsOf(cluster, live, signal);
  const { replicaSets = [], pods = [] } =
    (await suspectsOf(cluster, live, signal).catch(() => undefined)) ?? {};
  const nowMs = Date.now();
  const [above, explained] = await Promise.all([
    Promise.all([own, ...replicaSets.map((set) => warningsOf(cluster, set, signal))]),
    Promise.all(
      worstOf(pods, nowMs).map(async ({ pod, trouble }) => {
        const container = trouble?.container ?? unreadyContainer(pod);
        const [warnings, logs, masked] = await Promise.all([
          pod === live ? own : warningsOf(cluster, pod, signal),
          lastLines(cluster, pod, { container, trouble, mask: logMask, signal }),
          logMask.withMaskedWords(pod),
        ]);
        const fallback = { reason: "NotReady", message: readiness(masked).message };
        const events = warnings.map(({ event }) => event);
        const { reason, message } =
          podTrouble(masked, { nowMs }) ?? mountTroubles(pod, events)[0] ?? fallback;
        return { pod: { ref: refOf(pod), container, reason, message, logs }, warnings };
      }),
    ),
  ]);
  clearTimeout(timer);
  const warnings = new Set([...above.flat(), ...explained.flatMap(({ warnings }) => warnings)]);
  // A message may quote a field of the workload, or what a container or its probe printed.
  const mask = (text: string) => logMask.apply(redactSecrets(text, [live]));
  return {
    pods: explained.map(({ pod }) => ({ ...pod, message: mask(pod.message) })),
    events: summarise([...warnings], mask),
  };
}

async function suspectsOf(cluster: Cluster, live: Resource, signal: AbortSignal) {
  if (isCustomKind(refOf(live))) {
    const members = membersOf(await descendantsOf(cluster, [live], { signal }));
    return { replicaSets: [], pods: members.filter((member) => kindOf(member) === "Pod") };
  }
  const list = bySelector(cluster, live, signal);
  const current = await currentRevision(live, list);
  if (kindOf(live) !== "StatefulSet.apps" || worstOf(current.pods).length > 0) return current;
  // A StatefulSet does not replace an old pod that is not ready, so that pod is why the rollout stands still.
  return { replicaSets: [], pods: ownedBy(live, await list(PODS)) };
}

/** Hopeless pods first, then the newest. A second pod with the same trouble as the first adds nothing. */
function worstOf(pods: readonly Resource[], nowMs = Date.now()) {
  const rank = (trouble?: PodTrouble) => (trouble?.hopeless ? 0 : trouble ? 1 : 2);
  const createdAt = ({ metadata }: Resource) => metadata.creationTimestamp ?? "";
  const unwell = pods
    .map((pod) => ({ pod, trouble: podTrouble(pod, { nowMs }) }))
    .filter(({ pod, trouble }) => trouble || readiness(pod).state !== "ready" || isUnfinishedTask(pod))
    .sort(
      (left, right) =>
        rank(left.trouble) - rank(right.trouble) ||
        compareText(createdAt(right.pod), createdAt(left.pod)) ||
        compareRefs(refOf(left.pod), refOf(right.pod)),
    );
  const alike = groupBy(unwell, ({ trouble }) => `${trouble?.type}/${trouble?.container}`);
  return [...alike.values()].slice(0, MOST_PODS).map(([first]) => first);
}

/** The pod of a Job that takes too long is ready, and its log is what tells why. */
function isUnfinishedTask(pod: Resource): boolean {
  return (
    stringAt(pod, ["spec", "restartPolicy"]) !== "Always" && stringAt(pod, ["status", "phase"]) === "Running"
  );
}

function unreadyContainer(pod: Resource): string | undefined {
  const running = containerStatuses(pod).filter((status) => valueAt(status, ["state", "running"]));
  return stringAt(running.find((status) => valueAt(status, ["ready"]) !== true) ?? running[0], ["name"]);
}

async function lastLines(
  cluster: Cluster,
  pod: Resource,
  {
    container,
    trouble,
    mask,
    signal,
  }: { container?: string; trouble?: PodTrouble; mask: LogMask; signal: AbortSignal },
): Promise<string[]> {
  if (!runsOf(pod).some((run) => run.container === container)) return [];
  // While a container is terminated, `previous` is the crash before the last.
  const hasEnded = valueAt(statusOfContainer(pod, container), ["state", "terminated"]) !== undefined;
  const previous = trouble?.type === "crash-loop" && !hasEnded;
  const lines: string[] = [];
  try {
    await mask.learn(pod);
    for await (const line of cluster.logs(refOf(pod), {
      container,
      previous,
      tailLines: MOST_LINES,
      signal,
    })) {
      if (lines.push(terminalLine(mask.apply(line), LONGEST_LINE)) === MOST_LINES) break;
    }
  } catch {
    // The rest of the diagnosis stands without them.
  }
  return lines;
}

const MOST_EVENTS = 8;
const LONGEST_MESSAGE = 500;

interface Warning {
  readonly ref: Ref;
  readonly event: Resource;
}

/** The warning Events of one object, or none if they cannot be read. */
async function warningsOf(cluster: Cluster, live: Resource, signal: AbortSignal): Promise<Warning[]> {
  // The Events of a cluster-scoped object are kept in `default`.
  const namespace = live.metadata.namespace ?? "default";
  const fieldSelector = `type=Warning,involvedObject.uid=${uidOf(live)}`;
  const list = await cluster.list(EVENTS, { namespace, fieldSelector, signal }).catch(() => undefined);
  return list?.items.map((event) => ({ ref: refOf(live), event })) ?? [];
}

/** The latest few, oldest first, with repeats counted together. */
function summarise(warnings: readonly Warning[], mask: (text: string) => string): Diagnosis["events"] {
  const latestFirst = warnings
    .toSorted((left, right) => compareText(timeOf(left.event), timeOf(right.event)))
    .reverse()
    .map(({ ref, event }) => ({
      ref,
      reason: terminalLine(stringAt(event, ["reason"]) ?? "", LONGEST_MESSAGE),
      message: terminalLine(mask(messageOf(event)), LONGEST_MESSAGE),
      count: numberAt(event, ["series", "count"]) ?? numberAt(event, ["count"]) ?? 1,
    }));
  // A controller that cannot create pods names another one in each attempt.
  const repeats = groupBy(latestFirst, ({ ref, reason, message }) =>
    [refKey(ref), reason, message.replace(/\bpods "[^"]*"/, "")].join("\n"),
  );
  return [...repeats.values()]
    .slice(0, MOST_EVENTS)
    .map((same) => ({ ...same[0], count: same.reduce((sum, { count }) => sum + count, 0) }))
    .reverse();
}
