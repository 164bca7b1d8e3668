import { expect, test } from "vitest";
import { podTrouble } from "../src/index.ts";

const at = (seconds) => new Date(Date.UTC(2030, 0, 1) + seconds * 1000).toISOString();
const run = (from, to, fields = {}) => ({
  terminated: { exitCode: 1, reason: "Error", startedAt: at(from), finishedAt: at(to), ...fields },
});
const waiting = (reason, message) => ({ state: { waiting: { reason, message } } });
const backingOff = { ...waiting("CrashLoopBackOff"), restartCount: 3, lastState: run(0, 2) };
const pod = (status, { field = "containerStatuses", metadata, spec, phase = "Running" } = {}) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name: "web", ...metadata },
  spec: { restartPolicy: "Always", ...spec },
  status: { phase, [field]: [{ name: "main", ...status }] },
});
const verdict = (live, seconds = 100) => {
  const trouble = podTrouble(live, { nowMs: Date.parse(at(seconds)) });
  return trouble && `${trouble.type}${trouble.hopeless ? ", hopeless" : ""}`;
};

test.each([
  ["ContainerCreating", undefined, undefined],
  ["PodInitializing", undefined, undefined],
  ["ImagePullBackOff", "Back-off pulling image", "bad-image, hopeless"],
  ["InvalidImageName", undefined, "bad-image, hopeless"],
  ["ErrImagePull", "pull QPS exceeded", "bad-image"],
  ["CreateContainerConfigError", 'secret "db" not found', "missing-config, hopeless"],
  ["CreateContainerConfigError", "failed to sync secret cache: timed out", "missing-config"],
  ["CreateContainerError", "context deadline exceeded", "other"],
  ["CrashLoopBackOff", undefined, "crash-loop, hopeless"],
])("a container or init container that waits with %s (%s) is %s", (reason, message, expected) => {
  for (const field of ["containerStatuses", "initContainerStatuses"])
    expect(verdict(pod(waiting(reason, message), { field }))).toBe(expected);
});

const restarted = (startedAt, fields) => ({
  restartCount: 3,
  lastState: run(0, 20),
  state: { running: { startedAt: at(startedAt) } },
  ...fields,
});

test.each([
  ["has just crashed again", { restartCount: 1, state: run(90, 99) }, "crash-loop, hopeless"],
  [
    "exits with 0 again and again",
    { restartCount: 2, state: run(90, 99, { exitCode: 0 }) },
    "crash-loop, hopeless",
  ],
  ["is not past the point of its last crash", restarted(75), "crash-loop, hopeless"],
  ["is ready, but has only just started", restarted(97, { ready: true }), "crash-loop, hopeless"],
  ["has stayed ready", restarted(85, { ready: true }), undefined],
  ["has outlived its last run", restarted(50), undefined],
  ["runs again after a single crash", restarted(99, { restartCount: 1 }), undefined],
  ["crashed after a long life", restarted(99, { lastState: run(-9000, 98) }), undefined],
  ["has crashed for the first time", { restartCount: 0, state: run(90, 99) }, "failed"],
])("a container that %s", (_name, status, expected) => {
  expect(verdict(pod(status))).toBe(expected);
});

test("an init container that succeeded in the end is no trouble, but a sidecar that exits is", () => {
  const status = { restartCount: 4, state: run(90, 99, { exitCode: 0 }), lastState: run(0, 1) };
  const init = (restartPolicy) =>
    pod(status, {
      field: "initContainerStatuses",
      spec: { initContainers: [{ name: "main", restartPolicy }] },
    });
  expect([verdict(init()), verdict(init("Always"))]).toEqual([undefined, "crash-loop, hopeless"]);
});

test("a Job's retries are left to the Job, but its bad image is not", () => {
  const options = { metadata: { ownerReferences: [{ kind: "Job", controller: true }] } };
  expect(verdict(pod(backingOff, options))).toBe("crash-loop");
  expect(verdict(pod(waiting("ErrImagePull"), options))).toBe("bad-image, hopeless");
});

test("an unschedulable or evicted pod may yet be followed by success", () => {
  const conditions = [{ type: "PodScheduled", status: "False", reason: "Unschedulable" }];
  expect(verdict({ ...pod({}), status: { phase: "Pending", conditions } })).toBe("unschedulable");
  expect(verdict(pod(backingOff, { phase: "Failed" }))).toBe("failed");
});

test("a crash is explained in one line", () => {
  const lastState = run(0, 2, { exitCode: 137, reason: "OOMKilled", message: "out\n\u0007of memory" });
  expect(podTrouble(pod({ ...backingOff, lastState }))).toMatchObject({
    container: "main",
    reason: "CrashLoopBackOff",
    message: "restarted 3 times, and last exited with code 137 (OOMKilled): out of memory",
  });
});
