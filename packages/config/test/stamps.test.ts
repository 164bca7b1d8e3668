import { expect, test } from "vitest";
import { withCarried, withStamps } from "../src/internal.ts";
import { annotated, object } from "./helpers.ts";

const at = (time) => time && `2025-01-01T${time}:00Z`;
const NOW = Date.parse(at("12:00")) + 123;
const RENEWED = "kapp.k14s.io/last-renewed-time";

test("a nonce is the time in nanoseconds", () => {
  expect(withStamps(annotated({ "kapp.k14s.io/nonce": "" }), undefined, NOW)).toEqual(
    annotated({ "kapp.k14s.io/nonce": "1735732800123000000" }),
  );
});

test.each([
  [undefined, undefined, undefined],
  ["11:30", undefined, undefined],
  ["10:30", undefined, "12:00"],
  ["09:00", "11:30", "11:30"],
  ["09:00", "10:30", "12:00"],
  ["11:30", "09:00", "09:00"],
])(
  "renewed hourly, an object made at %s and stamped at %s is stamped %s at noon",
  (made, stamped, expected) => {
    const live = made && object({ creationTimestamp: at(made), annotations: { [RENEWED]: at(stamped) } });
    const { metadata } = withStamps(annotated({ "kapp.k14s.io/renew-duration": "1h" }), live, NOW);
    expect(metadata.annotations[RENEWED]).toBe(at(expected));
  },
);

test("a pod template keeps mlp's checksums, unless the manifest sets them", () => {
  const [deploy, dependencies] = ["deploy", "dependencies"].map((name) => `mia-platform.eu/${name}-checksum`);
  const withTemplate = (annotations) => object({}, { spec: { template: { metadata: { annotations } } } });
  const live = withTemplate({ [deploy]: "a", [dependencies]: "b", other: "c" });
  expect(withCarried(withTemplate({ [deploy]: "new" }), live)).toEqual(
    withTemplate({ [deploy]: "new", [dependencies]: "b" }),
  );
});

test("a manifest that asks for nothing is returned as it is", () => {
  const desired = object();
  expect(withStamps(desired, annotated({ [RENEWED]: at("09:00") }), NOW)).toBe(desired);
});
