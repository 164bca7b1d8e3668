import { describe, expect, it } from "vitest";
import { readiness } from "../src/index.ts";
import { condition, having, live, UNSEEN, verdict, verdicts } from "./objects.ts";

const widget = (status, metadata = {}) => live("Widget", {}, status, metadata);
const isReady = condition("Ready", "True");
const at = (observedGeneration, stated) => ({ ...stated, observedGeneration });

describe("custom resources", () => {
  verdicts(widget, [
    [null, "ready: reports no readiness"],
    [having(condition("Cached", "False")), "ready: reports no readiness"],
    [having(isReady), "ready: Ready is True"],
    [having(condition("Ready", false)), "progressing: Ready is False"],
    [having(condition("Ready", "Unknown", { reason: "Pending" })), "progressing: Ready is Unknown: Pending"],
    [having(isReady, condition("Reconciling", "True")), "progressing: Reconciling is True"],
    [
      having(condition("Reconciling", "True"), condition("Stalled", "True", { message: "no such chart" })),
      "failed: Stalled is True: no such chart",
    ],
    [having(condition("Available", "True")), "ready: Available is True"],
    [having(condition("Available", "Degraded")), "progressing: Available is Degraded"],
    [having(condition("Available", "True"), condition("Ready", "False")), "progressing: Ready is False"],
    [having(at(1, condition("Stalled", "True")), at(2, isReady)), "ready: Ready is True"],
    [{ observedGeneration: -1 }, UNSEEN],
    [{ observedGeneration: "1", ...having(isReady) }, UNSEEN],
    [{ observedGeneration: "7f9c6b", ...having(isReady) }, "ready: Ready is True"],
  ]);

  it("accepts the applied generation where each status write makes a new one", () => {
    const object = widget({ observedGeneration: 2, ...having(isReady) }, { generation: 3 });
    expect([verdict(object), verdict(object, { generation: 2 })]).toEqual([UNSEEN, "ready: Ready is True"]);
  });
});

describe("wait rules", () => {
  const on = (type, outcome, observedGeneration = false) => ({
    type,
    status: "True",
    outcome,
    observedGeneration,
  });
  const rule = (conditions, more = {}) => ({
    match: { type: "is" },
    observedGeneration: false,
    conditions,
    ...more,
  });
  const [done, broken, started] = ["Done", "Broken", "Started"].map((type) => condition(type, "True"));
  const outcomes = [on("Done", "ready", true), on("Broken", "failed"), on("Started", "unblock")];

  verdicts(
    widget,
    [
      [having(isReady), "progressing: waiting for Done to be True"],
      [having(condition("Done", "False", { message: "copying" })), "progressing: Done is False: copying"],
      [having(at(2, done)), "ready: Done is True"],
      [having(at(1, done)), UNSEEN],
      [having(done), UNSEEN],
      [having(at(2, done), broken), "failed: Broken is True"],
    ],
    { waitRules: [rule(outcomes)] },
  );

  it("releases dependants while the wait goes on, unless a matched condition is stale", () => {
    const judge = (status) => readiness(widget(status), { waitRules: [rule(outcomes)] });
    expect(judge(having(started))).toEqual({
      state: "progressing",
      message: "Started is True",
      unblocks: true,
    });
    expect(judge(having(started, at(1, done))).unblocks).toBeUndefined();
  });

  it("checks the status's generation only where the rule asks", () => {
    const judge = (observedGeneration, status) =>
      verdict(widget({ ...status, ...having(broken) }), {
        waitRules: [rule(outcomes, { observedGeneration })],
      });
    expect(judge(true, {})).toBe(UNSEEN);
    expect(judge(true, { observedGeneration: 1 })).toBe(UNSEEN);
    expect(judge(true, { observedGeneration: 2 })).toBe("failed: Broken is True");
    expect(judge(false, { observedGeneration: 1 })).toBe("failed: Broken is True");
  });

  it("uses the first rule that matches, in place of the built-in one", () => {
    const waitRules = [
      rule([on("Started", "failed")], { match: { type: "is", kind: "Job" } }),
      rule([on("Started", "ready")]),
      rule([on("Started", "failed")]),
    ];
    expect(verdict(live("Deployment", {}, having(started)), { waitRules })).toBe("ready: Started is True");
  });

  it("says so when a rule can never succeed", () => {
    expect(verdict(widget({}), { waitRules: [rule([])] })).toBe(
      "progressing: its wait rule names no condition for success",
    );
  });
});
