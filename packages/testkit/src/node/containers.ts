import { RELEASE, WAIT_FOR_RELEASE } from "./behaviours.ts";
import { type Container, type Pod, timestamp } from "./objects.ts";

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
  readonly outcome: "waiting" | "running" | "crashing" | "succeeded" | "failed";
  readonly status: object;
  readonly events: readonly PodEvent[];
  /** The elapsed time at which this changes by itself. */
  readonly changesAtMs?: number;
}

/** The kubelet's doubling back-off, a hundred times as fast. */
const FIRST_BACK_OFF_MS = 100;
const MAX_RESTARTS = 16;

const UNPULLABLE = /^[^/]+\.invalid(:\d+)?\//;

export function waiting(container: Container, reason: string, message?: string): Simulated {
  return {
    outcome: "waiting",
    status: statusOf(container, { state: { waiting: { reason, message } } }),
    events: [],
  };
}

/** `isTask` says whether a command that we cannot read is taken to finish, rather than to serve. */
export function simulateContainer(container: Container, pod: Pod, clock: Clock, isTask: boolean): Simulated {
  const { name, image } = container;
  if (UNPULLABLE.test(image)) {
    const backOff = `Back-off pulling image "${image}"`;
    const events: PodEvent[] = [
      { type: "Warning", reason: "Failed", message: `Failed to pull image "${image}": no such host` },
      { type: "Normal", reason: "BackOff", message: backOff },
    ];
    return { ...waiting(container, "ImagePullBackOff", backOff), events };
  }

  const startedAt = timestamp(clock.startedAt);
  const { exitCode, afterMs } = readCommand(container, pod, isTask);
  if (exitCode === undefined || clock.elapsedMs < afterMs) {
    const status = statusOf(container, { ready: true, started: true, state: { running: { startedAt } } });
    return { outcome: "running", status, events: [], changesAtMs: afterMs || undefined };
  }

  const finishedAt = timestamp(clock.startedAt + afterMs);
  const terminated = { exitCode, reason: exitCode === 0 ? "Completed" : "Error", startedAt, finishedAt };
  if (exitCode === 0 ? isTask : pod.spec.restartPolicy === "Never") {
    const outcome = exitCode === 0 ? "succeeded" : "failed";
    return { outcome, status: statusOf(container, { state: { terminated } }), events: [] };
  }

  const backOffs = Math.floor(Math.log2((clock.elapsedMs - afterMs) / FIRST_BACK_OFF_MS + 2));
  const restartCount = Math.min(backOffs, MAX_RESTARTS);
  const message = `Back-off restarting failed container ${name} in pod ${pod.metadata.name}`;
  const state = { waiting: { reason: "CrashLoopBackOff", message } };
  return {
    outcome: "crashing",
    status: statusOf(container, { restartCount, state, lastState: { terminated } }),
    events: [{ type: "Warning", reason: "BackOff", message }],
    changesAtMs:
      backOffs < MAX_RESTARTS ? afterMs + FIRST_BACK_OFF_MS * (2 ** (backOffs + 1) - 2) : undefined,
  };
}

/** Nothing is run. A few whole commands are understood, and any other works as it should. */
function readCommand({ command = [], args = [] }: Container, pod: Pod, isTask: boolean) {
  const line = [...command, ...args].join(" ").replace(/^(\/bin\/)?(ba)?sh -c /, "");
  const exit = (code?: string) => ({ exitCode: code === undefined ? undefined : Number(code), afterMs: 0 });
  if (line === WAIT_FOR_RELEASE) return exit(pod.metadata.annotations?.[RELEASE]);
  if (/^(\/bin\/)?false$/.test(line)) return exit("1");
  const [, verb, operand] = /^(exit|sleep) (\d{1,6}|infinity)$/.exec(line) ?? [];
  if (operand === "infinity") return exit();
  if (verb === "exit") return exit(operand);
  if (!isTask) return exit();
  return { exitCode: 0, afterMs: Number(operand ?? 0) * 1000 };
}

function statusOf({ name, image }: Container, fields: object): object {
  return { name, image, imageID: "", ready: false, started: false, restartCount: 0, ...fields };
}
