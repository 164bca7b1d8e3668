import { type Clock, type Simulated, simulateContainer, waiting } from "./containers.ts";
import type { Obstacle } from "./config.ts";
import { type Condition, type Container, type Pod, timestamp } from "./objects.ts";

const UNREADY_REASONS = {
  Pending: "ContainersNotReady",
  Running: "ContainersNotReady",
  Succeeded: "PodCompleted",
  Failed: "PodFailed",
};

/** What a kubelet would report of a pod at one moment. */
export function simulatePod(pod: Pod, clock: Clock, missing?: Obstacle) {
  const { containers, initContainers = [], restartPolicy, readinessGates = [] } = pod.spec;

  const simulate = (container: Container, isTask: boolean) => {
    if (!missing) return simulateContainer(container, pod, clock, isTask);
    return missing.container === container.name
      ? waiting(container, missing.reason, missing.message)
      : waiting(container, initContainers.length > 0 ? "PodInitializing" : "ContainerCreating");
  };
  let initialized = true;
  const inits = initContainers.map((container) => {
    if (!initialized && !missing) return waiting(container, "PodInitializing");
    const isSidecar = container.restartPolicy === "Always";
    const simulated = simulate(container, !isSidecar);
    initialized = simulated.outcome === (isSidecar ? "running" : "succeeded");
    return simulated;
  });
  const mains = containers.map((container) =>
    initialized || missing
      ? simulate(container, restartPolicy !== "Always")
      : waiting(container, "PodInitializing"),
  );

  const phase = phaseOf(inits, mains);
  const containersReady = mains.every(({ outcome }) => outcome === "running");
  const gatesOpen = readinessGates.every(({ conditionType }) =>
    pod.status.conditions?.some(({ type, status }) => type === conditionType && status === "True"),
  );
  const unready = UNREADY_REASONS[phase];
  const now = clock.startedAt + clock.elapsedMs;
  const own = [
    { type: "Initialized", holds: initialized, otherwise: "ContainersNotInitialized" },
    { type: "ContainersReady", holds: containersReady, otherwise: unready },
    {
      type: "Ready",
      holds: containersReady && gatesOpen,
      otherwise: containersReady ? "ReadinessGatesNotReady" : unready,
    },
  ].map(({ type, holds, otherwise }): Condition => {
    const status = holds ? "True" : "False";
    const same = pod.status.conditions?.find((old) => old.type === type && old.status === status);
    const lastTransitionTime = same?.lastTransitionTime ?? timestamp(now);
    return { type, status, reason: holds ? undefined : otherwise, lastTransitionTime };
  });
  const others = pod.status.conditions?.filter((old) => !own.some(({ type }) => type === old.type)) ?? [];

  const all = [...inits, ...mains];
  return {
    status: {
      phase,
      conditions: [...others, ...own],
      initContainerStatuses: inits.map(({ status }) => status),
      containerStatuses: mains.map(({ status }) => status),
    },
    containers: all,
    events: missing ? missing.events : all.flatMap(({ events }) => events),
    changesAtMs: Math.min(...all.map(({ changesAtMs = Infinity }) => changesAtMs)),
  };
}

function phaseOf(inits: readonly Simulated[], mains: readonly Simulated[]) {
  const some = (wanted: Simulated["outcome"]) => mains.some(({ outcome }) => outcome === wanted);
  if (inits.some(({ outcome }) => outcome === "failed")) return "Failed";
  if (some("waiting")) return "Pending";
  if (some("running") || some("crashing")) return "Running";
  return some("failed") ? "Failed" : "Succeeded";
}
