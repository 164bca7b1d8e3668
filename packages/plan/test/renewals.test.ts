import { afterEach, expect, test, vi } from "vitest";
import { desiredIn, installed, versioned, withKapp } from "./annotated-support.ts";
import { actionsIn, planFrom } from "./port-support.ts";
import { ours } from "./support.ts";

const RENEWED = "kapp.k14s.io/last-renewed-time";
const input = (time) => [
  withKapp("ServiceAccount robot", { "renew-duration": time }),
  versioned("ConfigMap env", {}, { "renew-duration": time }),
];

/** Live objects were created at midnight. */
function planAt(time, table) {
  vi.setSystemTime(`2025-01-01T${time}:00Z`);
  return planFrom(table);
}
afterEach(() => vi.useRealTimers());

test("renew-duration changes nothing before the time is up", async () => {
  const has = await installed(input("1h"));
  expect(actionsIn(await planAt("00:59", { input: input("1h"), has }))).toEqual([]);
});

test("it then stamps an object, and makes the next version of a versioned one", async () => {
  const plan = await planAt("01:01", { input: input("1h"), has: await installed(input("1h")) });
  expect(actionsIn(plan)).toEqual(["create ConfigMap env-ver-2", "update ServiceAccount robot"]);
  expect(desiredIn(plan, "ServiceAccount robot").metadata.annotations[RENEWED]).toBe("2025-01-01T01:01:00Z");
});

test("the stamp stays until the time is up again, also when the duration changes", async () => {
  const renewal = await planAt("01:01", { input: input("1h"), has: await installed(input("1h")) });
  const has = renewal.changes.flatMap(({ desired }) => (desired ? ours(desired) : []));
  expect(actionsIn(await planAt("02:00", { input: input("1h"), has }))).toEqual([]);
  const longer = await planAt("02:30", { input: input("2h"), has });
  expect(desiredIn(longer, "ServiceAccount robot").metadata.annotations[RENEWED]).toBe(
    "2025-01-01T01:01:00Z",
  );
});
