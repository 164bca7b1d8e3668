import { describe, expect, it } from "vitest";
import { condition, having, live, replicas, UNSEEN, verdict } from "./objects.ts";

describe("a wait does not end on the previous generation", () => {
  it.each(["Ready", "Stalled"])("when %s is in an old status, or is itself old", (type) => {
    const stated = condition(type, "True");
    expect(verdict(live("Widget", {}, { observedGeneration: 1, ...having(stated) }))).toBe(UNSEEN);
    const old = { ...stated, observedGeneration: 1 };
    expect(verdict(live("Widget", {}, { observedGeneration: 2, ...having(old) }))).toBe(UNSEEN);
  });

  it("when a watch replays the object from before the write", () => {
    expect(verdict(live("Deployment", {}, replicas(1, 1, 1)), { generation: 3 })).toBe(
      "progressing: waiting for the change to show",
    );
  });

  it("when only the old replicas are ready", () => {
    expect(verdict(live("Deployment", {}, replicas(2, 1, 1)))).toBe(
      "progressing: 1 old replica still running",
    );
  });
});

describe("the fix for a stuck rollout does not inherit its timeout", () => {
  const timedOut = having(
    condition("Progressing", "False", {
      reason: "ProgressDeadlineExceeded",
      lastUpdateTime: "2025-01-01T10:10:00Z",
    }),
  );
  const write = (field, clock) => ({
    time: `2025-01-01T${clock}Z`,
    fieldsV1: { "f:spec": { [`f:${field}`]: {} } },
  });
  const after = (...managedFields) =>
    verdict(live("Deployment", {}, replicas(2, 1, 1, timedOut), { managedFields }));

  it("before the controller has seen it", () => {
    expect(verdict(live("Deployment", {}, replicas(2, 1, 1, timedOut), { generation: 3 }))).toBe(UNSEEN);
  });

  it.each(["10:10:00", "10:15:00"])("when the template was written at %s", (clock) => {
    expect(after(write("template", clock))).toBe(
      "progressing: 1 old replica still running (the previous rollout timed out)",
    );
  });

  it("but scaling is no fix", () => {
    expect(after(write("template", "10:00:00"), write("replicas", "10:15:00"))).toMatch(/^failed/);
  });
});

it.each([
  ["Complete", "ready: completed"],
  ["Failed", "failed: failed"],
])("a Job that its TTL is already deleting still counts as %s", (type, expected) => {
  const deleting = { deletionTimestamp: "2025-01-01T00:00:00Z", finalizers: ["foregroundDeletion"] };
  const job = live("Job", { ttlSecondsAfterFinished: 0 }, having(condition(type, "True")), deleting);
  expect(verdict(job)).toBe(expected);
});
