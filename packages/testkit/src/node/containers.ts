import { type Container, type Pod, timestamp } from "./objects.ts";
import { readScript, type Script } from "./script.ts";

export interface Clock {
  readonly startedAt: number;
  readonly elapsedMs: number;
}

export interface PodEvent {
  readonly type: "Normal" | "Warning";
  readonly reason: string;
  readonly message: string;
}

/** What a container is doing at one moment. */
export interface Simulated {
  readonly name: string;
  readonly outcome: "waiting" | "running" | "crashing" | "succeeded" | "failed";
  readonly status: object;
  readonly events: readonly PodEvent[];
  /** The elapsed time at which this changes by itself. */
  readonly changesAtMs?: number;
  /** What it does in each run, and the elapsed time at which each run so far began. */
  readonly runs?: { readonly script: Script; readonly startsMs: readonly number[] };
}

/** The kubelet's doubling back-off, a hundred times as fast. */
const FIRST_BACK_OFF_MS = 100;
const MAX_RESTARTS = 16;

export function waiting(container: Container, reason: string, message?: string): Simulated {
  return {
    name: container.name,
    outcome: "waiting",
    status: statusOf(container, { state: { waiting: { reason, message } } }),
    events: [],
  };
}

/** `isTask` says whether a command that we cannot read is taken to finish, rather than to serve. */
export function simulateContainer(container: Container, pod: Pod, clock: Clock, isTask: boolean): Simulated {
  const { name } = container;
  const script = readScript(container, pod, isTask);
  const { exitCode, durationMs } = script;
  const restarts = exitCode !== undefined && (exitCode === 0 ? !isTask : pod.spec.restartPolicy !== "Never");
  const { startsMs, nextStartMs } = startsUntil(clock.elapsedMs, restarts ? durationMs : Infinity);
  const runs = { script, startsMs };
  const restartCount = startsMs.length - 1;
  const [startMs = 0, previousStartMs] = startsMs.toReversed();
  const ended = (fromMs: number) => ({
    terminated: {
      exitCode,
      reason: exitCode === 0 ? "Completed" : "Error",
      startedAt: timestamp(clock.startedAt + fromMs),
      finishedAt: timestamp(clock.startedAt + fromMs + durationMs),
    },
  });

  if (exitCode === undefined || clock.elapsedMs < startMs + durationMs) {
    const state = { running: { startedAt: timestamp(clock.startedAt + startMs) } };
    const lastState = previousStartMs === undefined ? undefined : ended(previousStartMs);
    const status = statusOf(container, { ready: true, started: true, restartCount, state, lastState });
    const changesAtMs = exitCode === undefined ? undefined : startMs + durationMs;
    return { name, outcome: "running", status, events: [], changesAtMs, runs };
  }
  if (!restarts) {
    const outcome = exitCode === 0 ? "succeeded" : "failed";
    return { name, outcome, status: statusOf(container, { state: ended(0) }), events: [], runs };
  }

  const message = `Back-off restarting failed container ${name} in pod ${pod.metadata.name}`;
  const state = { waiting: { reason: "CrashLoopBackOff", message } };
  return {
    name,
    outcome: "crashing",
    status: statusOf(container, { restartCount, state, lastState: ended(startMs) }),
    events: [{ type: "Warning", reason: "BackOff", message }],
    changesAtMs: nextStartMs,
    runs,
  };
}

/** The first restart comes at once. */
function startsUntil(elapsedMs: number, durationMs: number): { startsMs: number[]; nextStartMs?: number } {
  const startsMs = [0];
  for (let nextStartMs = durationMs; startsMs.length <= MAX_RESTARTS; ) {
    if (nextStartMs > elapsedMs) return { startsMs, nextStartMs };
    startsMs.push(nextStartMs);
    nextStartMs += durationMs + FIRST_BACK_OFF_MS * 2 ** (startsMs.length - 1);
  }
  return { startsMs };
}

function statusOf({ name, image }: Container, fields: object): object {
  return { name, image, imageID: "", ready: false, started: false, restartCount: 0, ...fields };
}
