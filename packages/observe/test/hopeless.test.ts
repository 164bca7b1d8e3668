import { expect, test } from "vitest";
import { hopelessPod } from "../src/pods/hopeless.ts";

const at = (second) => `2030-01-01T00:00:${second}Z`;
const DEPLOYED = Date.parse(at("30.600"));

const statusAfter = {
  crash: (time) => ({
    state: { waiting: { reason: "CrashLoopBackOff" } },
    lastState: { terminated: { exitCode: 1, startedAt: time, finishedAt: time } },
  }),
  pull: () => ({ state: { waiting: { reason: "ImagePullBackOff" } } }),
};

test.each([
  ["before the deploy", { created: 10, failed: 29 }, false],
  ["in its second, of an older pod", { created: 10, failed: 30 }, false],
  ["in its second, of a new pod", { created: 30, failed: 30 }, true],
  ["after it", { created: 10, failed: 31 }, true],
])("a crash or a failed pull %s", async (_, { created, failed }, isHopeless) => {
  const event = {
    involvedObject: { uid: "1" },
    message: "Failed to pull image: 401 Unauthorized",
    lastTimestamp: at(failed),
  };
  const cluster = { list: async () => ({ items: [event] }) };
  for (const [failure, statusOf] of Object.entries(statusAfter)) {
    const pod = {
      apiVersion: "v1",
      kind: "Pod",
      metadata: { name: "web", uid: "1", creationTimestamp: at(created) },
      status: { phase: "Pending", containerStatuses: [{ name: "main", ...statusOf(at(failed)) }] },
    };
    const found = await hopelessPod(cluster, pod, { sinceMs: DEPLOYED });
    expect(found !== undefined, failure).toBe(isHopeless);
  }
});
