import { arrayAt, type Json, numberAt, type Resource, stringAt, valueAt } from "@davit/core";
import { findCondition } from "./conditions.ts";
import { failed } from "./verdict.ts";

export interface PodTrouble {
  readonly type: "crash-loop" | "bad-image" | "missing-config" | "unschedulable" | "failed" | "other";
  /** Waiting will not help: someone must change something. */
  readonly hopeless: boolean;
  readonly container?: string;
  /** The cluster's word for it, such as `ImagePullBackOff`. */
  readonly reason: string;
  /** One short line, free of control characters. */
  readonly message: string;
}

interface TroubleOptions {
  /** The time in milliseconds. With it, a container that has only just restarted is still in its crash loop. */
  readonly nowMs?: number;
}

const WAITING_REASONS = new Map<string, PodTrouble["type"]>([
  ["ErrImagePull", "bad-image"],
  ["ImagePullBackOff", "bad-image"],
  ["ErrImageNeverPull", "bad-image"],
  ["InvalidImageName", "bad-image"],
  ["CreateContainerConfigError", "missing-config"],
]);
const STARTING = new Set(["ContainerCreating", "PodInitializing"]);
const PASSING =
  /QPS exceeded|too ?many ?requests|rate limit|failed to sync \w+ cache|time(?:d )?out|deadline exceeded|context canceled|quota exceeded|\b(?:429|50[0234]|52\d)\b(?![/@:.-]\w)|Service Unavailable|Bad Gateway|Internal Server Error|connection (?:refused|reset)|\bEOF\b|server misbehaving|temporary failure/i;

/** Whether the kubelet will get over this by itself. It gives a busy or slow registry the same reason as a wrong name. */
export function isPassing(message: string): boolean {
  // An image's name may have any word in it.
  return PASSING.test(message.replace(/"[^"]*"|\S+[/@]\S{3,}(?<!i\/o)/g, ""));
}

/** The kubelet forgives a container that ran for this long. */
const FORGIVEN_AFTER_MS = 600_000;
const SETTLED_AFTER_MS = 10_000;

/** The worst thing that is wrong with a pod, by its status alone. A pod that is merely starting has no trouble. */
export function podTrouble(pod: Resource, { nowMs }: TroubleOptions = {}): PodTrouble | undefined {
  const phase = stringAt(pod, ["status", "phase"]);
  if (phase === "Succeeded") return undefined;
  const troubles = ["initContainerStatuses", "containerStatuses"]
    .flatMap((field) => arrayAt(pod, ["status", field]))
    .filter((status) => !hasCompleted(pod, status))
    .flatMap((status) => {
      const trouble = crashLoop(pod, status, nowMs) ?? cannotStart(status) ?? exited(status);
      return trouble ? [{ ...trouble, container: stringAt(status, ["name"]) }] : [];
    });
  const worst =
    phase === "Failed"
      ? podFailure(pod, troubles)
      : (troubles.find(({ hopeless }) => hopeless) ?? troubles[0] ?? unscheduled(pod));
  return worst && { ...worst, reason: failed(worst.reason).message, message: failed(worst.message).message };
}

/** Exit code 0 is the end of an init container or a task. For a server or a sidecar it is one more crash. */
function hasCompleted(pod: Resource, status: Json): boolean {
  if (numberAt(status, ["state", "terminated", "exitCode"]) !== 0) return false;
  const init = arrayAt(pod, ["spec", "initContainers"]).find(
    (container) => stringAt(container, ["name"]) === stringAt(status, ["name"]),
  );
  const policy = init
    ? stringAt(init, ["restartPolicy"])
    : (stringAt(pod, ["spec", "restartPolicy"]) ?? "Always");
  return policy !== "Always";
}

function crashLoop(pod: Resource, status: Json, nowMs: number | undefined): PodTrouble | undefined {
  if (!isLooping(status, nowMs)) return undefined;
  const restarts = numberAt(status, ["restartCount"]) ?? 0;
  const lastRun = valueAt(status, ["state", "terminated"]) ?? valueAt(status, ["lastState", "terminated"]);
  return {
    type: "crash-loop",
    // A Job counts restarts against its own back-off limit, and says when it gives up.
    hopeless: !pod.metadata.ownerReferences?.some(({ kind, controller }) => controller && kind === "Job"),
    reason: "CrashLoopBackOff",
    message: `restarted ${restarts === 1 ? "once" : `${restarts} times`}, and last ${describeExit(lastRun)}`,
  };
}

/** The status says `CrashLoopBackOff` for only a part of each round. */
function isLooping(status: Json, nowMs: number | undefined): boolean {
  const waiting = stringAt(status, ["state", "waiting", "reason"]);
  if (waiting === "CrashLoopBackOff") return true;
  const restarts = numberAt(status, ["restartCount"]) ?? 0;
  if (restarts === 0) return false;
  if (waiting) return waiting === "RunContainerError";
  const ended = valueAt(status, ["state", "terminated"]);
  const lastRunMs = durationMs(ended ?? valueAt(status, ["lastState", "terminated"]));
  if (lastRunMs >= FORGIVEN_AFTER_MS) return false;
  if (ended) return true;
  if (restarts < 2 || nowMs === undefined) return false;
  // It is out of the loop once it has clearly outlived its last run, or has been ready for a moment.
  const provenAfterMs = SETTLED_AFTER_MS + (valueAt(status, ["ready"]) === true ? 0 : 1.5 * lastRunMs);
  return Math.abs(nowMs - timeAt(status, ["state", "running", "startedAt"])) < provenAfterMs;
}

function cannotStart(status: Json): PodTrouble | undefined {
  const reason = stringAt(status, ["state", "waiting", "reason"]);
  if (!reason || STARTING.has(reason)) return undefined;
  const message = stringAt(status, ["state", "waiting", "message"]) ?? "cannot start";
  const type = WAITING_REASONS.get(reason) ?? "other";
  return { type, hopeless: type !== "other" && !isPassing(message), reason, message };
}

function exited(status: Json): PodTrouble | undefined {
  const run = valueAt(status, ["state", "terminated"]);
  if (!numberAt(run, ["exitCode"])) return undefined;
  const reason = stringAt(run, ["reason"]) ?? "Error";
  return { type: "failed", hopeless: false, reason, message: describeExit(run) };
}

/** Whether a failed pod matters is for its controller to say, which mostly makes another. */
function podFailure(pod: Resource, [first]: readonly PodTrouble[]): PodTrouble {
  return {
    type: "failed",
    hopeless: false,
    container: first?.container,
    reason: stringAt(pod, ["status", "reason"]) ?? first?.reason ?? "Failed",
    message: stringAt(pod, ["status", "message"]) ?? first?.message ?? "failed",
  };
}

/** An autoscaler may be adding a node. */
function unscheduled(pod: Resource): PodTrouble | undefined {
  const condition = findCondition(pod, "PodScheduled", "False");
  if (!condition) return undefined;
  const message = condition.message || "not scheduled";
  return { type: "unschedulable", hopeless: false, reason: condition.reason || "Unschedulable", message };
}

function describeExit(run: Json | undefined): string {
  const code = numberAt(run, ["exitCode"]);
  const reason = stringAt(run, ["reason"]) ?? "Error";
  const message = stringAt(run, ["message"]);
  return [
    code === undefined ? "exited" : `exited with code ${code}`,
    reason === "Error" || reason === "Completed" ? "" : ` (${reason})`,
    message ? `: ${message}` : "",
  ].join("");
}

/** A container that could not be started at all has the epoch for its start. */
function durationMs(run: Json | undefined): number {
  const startedAt = timeAt(run, ["startedAt"]);
  return (startedAt > 0 && timeAt(run, ["finishedAt"]) - startedAt) || 0;
}

function timeAt(root: Json | undefined, path: readonly string[]): number {
  return Date.parse(stringAt(root, path) ?? "");
}
