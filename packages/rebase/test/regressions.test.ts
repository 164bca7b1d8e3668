import { describe, expect, test } from "vitest";
import { rebase } from "../src/index.ts";
import { copy, named, object, remove } from "./helpers.ts";

describe("a path that ends in a list index", () => {
  const rules = [copy(["secrets", { index: 1 }])];
  const live = object({ secrets: named("first", "made-in-cluster") });

  test("keeps the live item in place of the declared one", () => {
    expect(rebase(object({ secrets: named("first", "second") }), live, rules)).toStrictEqual(live);
  });

  test("appends the live item when the input stops just before it", () => {
    expect(rebase(object({ secrets: named("first") }), live, rules)).toStrictEqual(live);
  });

  test.each([
    ["shorter", { secrets: named("first") }],
    ["empty", { secrets: [] }],
    ["missing", {}],
    ["null", { secrets: null }],
    ["a map", { secrets: { 1: { name: "other" } } }],
    ["a string", { secrets: "other" }],
    ["holding null there", { secrets: [{ name: "first" }, null] }],
  ])("falls back to the next source when the live list is %s", (_, fields) => {
    const desired = object({ secrets: named("first", "second") });
    const edited = rebase(desired, object(fields), [remove(["secrets", { index: 1 }]), ...rules]);
    expect(edited).toBe(desired);
  });

  test.each([
    ["an empty list", { secrets: [] }],
    ["no list", {}],
  ])("leaves no hole or filler when the input has %s", (_, fields) => {
    const desired = object(fields);
    expect(rebase(desired, live, rules)).toBe(desired);
  });

  test("adds nothing when no source has the item", () => {
    const desired = object({ secrets: named("first") });
    expect(rebase(desired, object(), rules)).toBe(desired);
  });

  test("removes the item without leaving an empty map", () => {
    expect(rebase(live, live, [remove(["secrets", { index: 0 }])]).secrets).toStrictEqual(
      named("made-in-cluster"),
    );
  });
});

test("an index in mid-path tolerates a shorter source", () => {
  const desired = object({ secrets: named("first", "second") });
  const live = object({ secrets: named("first") });
  expect(rebase(desired, live, [copy(["secrets", { index: 1 }, "name"])])).toBe(desired);
});

test("allIndexes tolerates source items that are not maps", () => {
  const live = object({ secrets: ["text", { name: "live" }] });
  const rules = [copy(["secrets", { allIndexes: true }, "name"])];
  expect(rebase(object({ secrets: named("a", "b") }), live, rules).secrets).toEqual(named("a", "live"));
});
