import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { namesOf, old, struck } from "./faults-support.ts";
import { shared } from "./shared-support.ts";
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

/** Two runs whose server goes away for good. Each takes seconds to notice, which they spend together. */
const outlasted = shared(async (context) => {
  useAdjustableTimers("setTimeout", "clearTimeout");
  const atWrite = ({ network }) => network.down();
  const atRecord = ({ proxy, network }) =>
    proxy.intercept(({ method, path }) => {
      if (method === "PUT" && path.endsWith("/davit.app.shop"))
        return network.down().then(() => "reset-before");
    });
  const apps = await Promise.all(
    [atWrite, atRecord].map((fault) => struck(context, fault, { timeoutMs: 40_000 })),
  );
  const haveNoticed = () => apps.every(({ warnings }) => warnings.length > 0);
  const hurry = setInterval(() => haveNoticed() && vi.advanceTimersByTime(5000), 20);
  const [writing, saving] = await Promise.all(
    apps.map(async (app) => ({ ...app, error: await failureOf(app.run) })),
  ).finally(() => clearInterval(hurry));
  return { writing, saving };
});

test("a run says that it waits for the server, and stops at its timeout", async () => {
  const { error, warnings, uids } = (await outlasted()).writing;
  expect(error.code).toBe("TIMEOUT");
  expect(warnings).toEqual([expect.stringContaining("is not available")]);
  expect(await uids(old)).toEqual([expect.any(String)]);
});

test("the timeout also ends a run whose server goes away while it saves the record", async () => {
  const { error, uids } = (await outlasted()).saving;
  expect(error.code).toBe("TIMEOUT");
  expect(await uids(old)).toEqual([undefined]);
});
