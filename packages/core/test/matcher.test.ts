import { expect, test } from "vitest";
import { matches } from "../src/index.ts";

const web = {
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "web", namespace: "shop", annotations: { a: "" } },
  spec: {
    zero: 0,
    blank: "",
    nothing: null,
    map: {},
    items: [
      { name: "app", env: [] },
      { name: "proxy", env: [1] },
    ],
  },
};
const [yes, no] = [{ type: "is" }, { type: "is", name: "other" }];
const empty = (...path) => ({ type: "empty", path: ["spec", ...path] });

test.each([
  yes,
  { type: "is", group: "apps", apiVersion: "apps/v1", kind: "Deployment", namespace: "shop", name: "web" },
  { type: "any", of: [no, yes] },
  { type: "all", of: [] },
  { type: "not", of: no },
  { type: "annotated", keys: ["a"] },
  empty("missing"),
  empty("nothing"),
  empty("map"),
  empty("items", { index: 0 }, "env"),
  empty("items", { index: 9 }),
  empty("items", { where: { name: "app" } }, "env"),
])("%j matches", (matcher) => {
  expect(matches(matcher, web)).toBe(true);
});

test.each([
  { type: "is", group: "" },
  { type: "is", namespace: "" },
  { type: "any", of: [] },
  { type: "all", of: [yes, no] },
  { type: "annotated", keys: ["a", "b"] },
  { type: "annotated", keys: ["constructor"] },
  { type: "custom" },
  empty("zero"),
  empty("blank"),
  empty("items", { allIndexes: true }, "env"),
])("%j does not match", (matcher) => {
  expect(matches(matcher, web)).toBe(false);
});
