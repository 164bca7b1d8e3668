import { describe, expect, test } from "vitest";
import { arrayAt, formatPath, numberAt, objectAt, stringAt, valueAt, withValue } from "../src/index.ts";

const root = Object.freeze({ map: Object.freeze({ text: "a" }), list: Object.freeze([1, 2]) });

test.each([
  [[], root],
  [["map", "text"], "a"],
  [["list", 1], 2],
  [["list", "1"], undefined],
  [["list", "length"], undefined],
  [["map", "text", 0], undefined],
  [["map", "constructor"], undefined],
  [["missing", "deeper"], undefined],
])("valueAt %j", (path, expected) => {
  expect(valueAt(root, path)).toBe(expected);
});

test("the typed readers give their type or nothing", () => {
  const readAll = (path) => [stringAt, numberAt, objectAt, arrayAt].map((read) => read(root, path));
  expect(readAll(["map", "text"])).toEqual(["a", undefined, {}, []]);
  expect(readAll(["list", 0])).toEqual([undefined, 1, {}, []]);
  expect(readAll(["map"])).toEqual([undefined, undefined, root.map, []]);
  expect(readAll(["list"])).toEqual([undefined, undefined, {}, root.list]);
});

describe("withValue", () => {
  test.each([
    ["sets a key", ["map", "text"], "b", { map: { text: "b" } }],
    ["makes missing maps", ["a", "b"], 1, { a: { b: 1 } }],
    ["removes a key", ["map", "text"], undefined, { map: {} }],
    ["sets an item", ["list", 0], 9, { list: [9, 2] }],
    ["removes an item", ["list", 0], undefined, { list: [2] }],
  ])("%s", (_, path, value, changed) => {
    expect(withValue(root, path, value)).toStrictEqual({ ...root, ...changed });
  });

  test.each([
    ["the same value", ["map", "text"], "a"],
    ["removing what is not there", ["a", "b"], undefined],
    ["an index past the end", ["list", 2], 3],
    ["an index into a map", ["map", 0], 3],
  ])("returns the root itself for %s", (_, path, value) => {
    expect(withValue(root, path, value)).toBe(root);
  });

  test("treats __proto__ as an ordinary key", () => {
    expect(JSON.stringify(withValue({}, ["__proto__", "a"], 1))).toBe('{"__proto__":{"a":1}}');
    expect({}.a).toBeUndefined();
  });
});

test.each([
  [["spec", "ports", 0, "name"], "spec.ports[0].name"],
  [["metadata", "labels", "app.kubernetes.io/name"], 'metadata.labels["app.kubernetes.io/name"]'],
  [["data", "0", "a\nb"], 'data["0"]["a\\nb"]'],
])("formatPath %j", (path, expected) => {
  expect(formatPath(path)).toBe(expected);
});
