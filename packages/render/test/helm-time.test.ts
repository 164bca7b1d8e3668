import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { showsTheTime } from "../src/helm/time.ts";

beforeEach(() => void vi.setSystemTime("2025-03-04T15:04:07Z"));
afterEach(() => void vi.useRealTimers());

test.each([
  ["Unix time", '"1741100645"', true],
  ["Go's own form", "2025-03-04 15:04:05.123456789 +0000 UTC m=+0.05", true],
  ["a date in base64", btoa("Tue Mar 4 15:04:05 2025"), true],
  ["an earlier Unix time", '"1741097045"', false],
  ["an earlier date in base64", btoa("Tue Mar 4 15:02:05 2025"), false],
])("whether %s shows the time of a render", (_, value, expected) => {
  expect(showsTheTime(`data:\n  at: ${value}\n`)).toBe(expected);
});
