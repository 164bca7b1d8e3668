import { describe } from "vitest";
import { condition, having, live, replicas, UNSEEN, verdicts } from "./objects.ts";

const quota = having(condition("ReplicaFailure", "True", { message: "exceeded quota" }));
const timedOut = having(condition("Progressing", "False", { reason: "ProgressDeadlineExceeded" }));

describe("Deployment", () => {
  verdicts(
    (spec, status) => live("Deployment", { replicas: 3, ...spec }, status),
    [
      [{}, {}, UNSEEN],
      [{}, replicas(3, 1, 3), "progressing: 1 of 3 replicas updated"],
      [{}, replicas(4, 3, 3), "progressing: 1 old replica still running"],
      [{}, replicas(5, 5, 5), "progressing: 2 extra replicas still running"],
      [{}, replicas(3, 3, 1), "progressing: 1 of 3 replicas ready"],
      [{}, replicas(3, 3, 3, { availableReplicas: 2 }), "progressing: 2 of 3 replicas available"],
      [{}, replicas(0, 0, 0, quota), "progressing: 0 of 3 replicas updated: exceeded quota"],
      [{}, replicas(3, 3, 1, timedOut), "failed: progress deadline exceeded: 1 of 3 replicas ready"],
      [{}, replicas(3, 3, 3), "ready: 3 of 3 replicas ready"],
      [{ replicas: undefined }, replicas(1, 1, 1), "ready: 1 of 1 replica ready"],
      [{ replicas: 0 }, replicas(1, 1, 1), "progressing: 1 extra replica still running"],
      [{ replicas: 0 }, { observedGeneration: 2 }, "ready: scaled to zero"],
      [{ paused: true }, replicas(3, 0, 0, timedOut), "ready: paused"],
    ],
  );
});

describe("StatefulSet", () => {
  const partition = (at) => ({ type: "RollingUpdate", rollingUpdate: { partition: at } });

  verdicts(
    (updateStrategy, status) => live("StatefulSet", { replicas: 3, updateStrategy }, status),
    [
      [partition(0), replicas(3, 3, 3, { observedGeneration: 1 }), UNSEEN],
      [partition(0), replicas(3, 2, 3), "progressing: 2 of 3 replicas updated"],
      [partition(0), replicas(4, 3, 4), "progressing: 1 extra replica still running"],
      [partition(0), replicas(3, 3, 3), "ready: 3 of 3 replicas ready"],
      [partition(2), replicas(3, 0, 3), "progressing: 0 of 1 replica updated"],
      [partition(2), replicas(3, 1, 2), "progressing: 2 of 3 replicas ready"],
      [partition(2), replicas(3, 1, 3), "ready: 3 of 3 replicas ready"],
      [partition(9), replicas(3, 0, 3), "ready: 3 of 3 replicas ready"],
      [{ type: "OnDelete" }, replicas(3, 0, 3), "ready: 3 of 3 replicas ready"],
      [{ type: "OnDelete" }, replicas(1, 1, 0), "progressing: 0 of 3 replicas ready"],
    ],
  );
});

describe("DaemonSet", () => {
  const pods = (desired, updated, ready, available = ready) => ({
    observedGeneration: 2,
    desiredNumberScheduled: desired,
    updatedNumberScheduled: updated,
    numberReady: ready,
    numberAvailable: available,
  });

  verdicts(
    (type, status) => live("DaemonSet", { updateStrategy: { type } }, status),
    [
      ["RollingUpdate", { desiredNumberScheduled: 0 }, UNSEEN],
      ["RollingUpdate", pods(2, 1, 2), "progressing: 1 of 2 pods updated"],
      ["RollingUpdate", pods(2, 2, 1), "progressing: 1 of 2 pods ready"],
      ["RollingUpdate", pods(2, 2, 2, 1), "progressing: 1 of 2 pods available"],
      ["RollingUpdate", pods(2, 2, 2), "ready: 2 of 2 pods ready"],
      ["RollingUpdate", pods(0, 0, 0), "ready: no node to run on"],
      ["OnDelete", pods(2, 0, 2), "ready: 2 of 2 pods ready"],
    ],
  );
});

describe.each(["ReplicaSet", "ReplicationController"])("%s", (kind) => {
  verdicts(
    (status) => live(kind, { replicas: 2 }, status),
    [
      [{ replicas: 0 }, UNSEEN],
      [replicas(1, undefined, 1, quota), "progressing: 1 of 2 replicas ready: exceeded quota"],
      [replicas(2, undefined, 2), "ready: 2 of 2 replicas ready"],
    ],
  );
});

describe("Pod", () => {
  const running = { phase: "Running", ...having(condition("Ready", "True")) };
  const waiting = (name, reason) => [{ name, state: { waiting: { reason } } }];
  const killed = [{ name: "app", state: { terminated: { reason: "OOMKilled", exitCode: 137 } } }];

  verdicts(
    (status) => live("Pod", {}, status),
    [
      [{}, "progressing: phase is Pending"],
      [
        having(condition("PodScheduled", "False", { message: "0/3 nodes are available" })),
        "progressing: not scheduled: 0/3 nodes are available",
      ],
      [
        {
          initContainerStatuses: waiting("migrate", "CrashLoopBackOff"),
          containerStatuses: waiting("app", "PodInitializing"),
        },
        "progressing: container migrate: CrashLoopBackOff",
      ],
      [{ phase: "Running" }, "progressing: running, not ready"],
      [{ ...running, phase: "Unknown" }, "progressing: phase is Unknown"],
      [{ ...running, observedGeneration: 1 }, UNSEEN],
      [running, "ready: running"],
      [{ phase: "Succeeded" }, "ready: completed"],
      [{ phase: "Failed", reason: "Evicted" }, "failed: Evicted"],
      [{ phase: "Failed", containerStatuses: killed }, "failed: container app: OOMKilled, exit code 137"],
    ],
  );
});

describe("Job", () => {
  verdicts(
    (spec, status) => live("Job", spec, status),
    [
      [{}, { active: 1, startTime: "2025-01-01T00:00:00Z" }, "progressing: 0 of 1 pod succeeded, 1 active"],
      [
        { completions: 3 },
        { succeeded: 1, failed: 2 },
        "progressing: 1 of 3 pods succeeded, 0 active, 2 failed",
      ],
      [{}, having(condition("Complete", "False")), "progressing: 0 of 1 pod succeeded, 0 active"],
      [{}, having(condition("Complete", "True")), "ready: completed"],
      [{}, having(condition("Failed", "True", { reason: "DeadlineExceeded" })), "failed: DeadlineExceeded"],
      [{ suspend: true }, {}, "ready: suspended"],
    ],
  );
});
