import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { namesOf, old, struck } from "./faults-support.ts";
import { failureOf } from "./support.ts";
import { useAdjustableTimers } from "./waiting-support.ts";

// No option shortens the limits that these reach, so the tests put the timers forward.

test("a run that nobody has displaced goes on after a silent connection", async (context) => {
  useAdjustableTimers("setInterval", "clearInterval");
  const { run } = await struck(
    context,
    async ({ network }) => {
      network.silence();
      // The lock is on the real clock, and is to be overdue by the time that the silence is noticed.
      await sleep(1000);
      vi.advanceTimersByTime(11_000);
    },
    { leaseSeconds: 1 },
  );
  const { applied, deleted } = await run;
  expect([namesOf(applied), namesOf(deleted)]).toEqual([["first", "second"], ["old"]]);
});

test("a run says that it waits for the server, and stops at its timeout", async (context) => {
  useAdjustableTimers("setTimeout", "clearTimeout");
  const { run, warnings, uids } = await struck(context, ({ network }) => network.down(), {
    timeoutMs: 40_000,
  });
  const hurry = setInterval(() => warnings.length > 0 && vi.advanceTimersByTime(5000), 20);
  const { code } = await failureOf(run).finally(() => clearInterval(hurry));
  expect(code).toBe("TIMEOUT");
  expect(warnings).toEqual([expect.stringContaining("is not available")]);
  expect(await uids(old)).toEqual([expect.any(String)]);
});
