import { describe, expect, test } from "vitest";
import { rebase, regexFault } from "../src/index.ts";
import { copy, named, object, remove } from "./helpers.ts";

const all = { allIndexes: true };
const app = { where: { name: "app" } };
const spec = (value) => object(value === undefined ? {} : { spec: value });
const run = (desired, live, ...rules) => rebase(spec(desired), spec(live), rules).spec;

describe("copy", () => {
  test.each([
    // name, path under spec, desired, live, expected
    ["takes the first source that has the key", ["a"], { a: 1 }, { a: 2 }, { a: 2 }],
    ["keeps the value when no other source has it", ["a"], { a: 1 }, {}, { a: 1 }],
    ["counts an explicit null as a value", ["a"], { a: 1 }, { a: null }, { a: null }],
    ["keeps a long integer exact", ["a"], {}, { a: 2n ** 60n }, { a: 2n ** 60n }],
    ["replaces a map whole", ["a"], { a: { x: 1 } }, { a: { y: 2 } }, { a: { y: 2 } }],
    ["makes missing parents for a value", ["a", "b"], undefined, { a: { b: 1 } }, { a: { b: 1 } }],
    ["makes no parents for nothing", ["a", "b"], undefined, { a: {} }, undefined],
    ["leaves a parent of another shape alone", ["a", "b"], { a: "text" }, { a: { b: 1 } }, { a: "text" }],
    ["makes no list item in mid-path", [{ index: 0 }, "a"], [], [{ a: 1 }], []],
    ["starts a missing list at index 0", [{ index: 0 }], undefined, [1, 2], [1]],
    [
      "pairs allIndexes by position",
      [all, "a"],
      [{}, { b: 1 }],
      [{ a: 1 }, { a: 2 }, { a: 3 }],
      [{ a: 1 }, { a: 2, b: 1 }],
    ],
    ["takes every item for a final allIndexes", [all], [1], [7, 8, 9], [7, 8, 9]],
    ["keeps the tail that a final allIndexes finds only in the input", [all], [1, 2], [7], [7, 2]],
    [
      "pairs where by key, not by position",
      [app, "image"],
      named("app", "proxy"),
      [
        { name: "proxy", image: "p" },
        { name: "app", image: "a" },
      ],
      [{ name: "app", image: "a" }, { name: "proxy" }],
    ],
    [
      "replaces the item of a final where in place",
      [app],
      named("app", "z"),
      [{}, { name: "app", a: 1 }],
      [{ name: "app", a: 1 }, { name: "z" }],
    ],
    ["adds the item of a final where", [app], named("z"), named("app", "other"), named("z", "app")],
    ["adds no item for a where in mid-path", [app, "a"], named("z"), [{ name: "app", a: 1 }], named("z")],
    [
      "needs every field of a where",
      [{ where: { port: 53, udp: true } }],
      [],
      [{ port: 53 }, { port: 53, udp: true }],
      [{ port: 53, udp: true }],
    ],
    [
      "matches a regex anywhere in the key",
      [{ regex: "b+" }],
      { abc: 1, b: 1 },
      { abc: 2, bb: 2, x: 2 },
      { abc: 2, b: 1, bb: 2 },
    ],
    [
      "follows a regex in mid-path",
      [{ regex: "^a" }, "x"],
      {},
      { a1: { x: 1, y: 1 }, a2: {} },
      { a1: { x: 1 } },
    ],
    ["reads a regex as RE2", [{ regex: "(?i)^[[:alpha:]]\\z" }], {}, { A: 1, 1: 1 }, { A: 1 }],
    ["finds no inherited key", ["constructor"], {}, {}, {}],
  ])("%s", (_, path, desired, live, expected) => {
    expect(run(desired, live, copy(["spec", ...path]))).toStrictEqual(expected);
  });

  test("follows the order of the sources", () => {
    expect(run({ a: 1 }, { a: 2, b: 2 }, copy(["spec", { regex: "" }], ["desired", "live"]))).toEqual({
      a: 1,
      b: 2,
    });
  });

  test("treats __proto__ as an ordinary key", () => {
    const result = run({}, JSON.parse('{"__proto__": {"a": 1}}'), copy(["spec", "__proto__", "a"]));
    expect(JSON.stringify(result)).toBe('{"__proto__":{"a":1}}');
    expect({}.a).toBeUndefined();
  });
});

describe("remove", () => {
  test.each([
    ["drops a key", ["a"], { a: 1, b: 2 }, { b: 2 }],
    ["minds no missing parent", ["a", "b"], {}, {}],
    ["minds no other shape", [all, "b"], { a: 1 }, { a: 1 }],
    ["closes the gap of an index", [{ index: 1 }], [1, 2, 3], [1, 3]],
    ["empties a list for a final allIndexes", [all], [1, 2], []],
    ["drops a key from every item", [all, "a"], [{ a: 1, b: 1 }, 2], [{ b: 1 }, 2]],
    ["drops every item of a where", [app], named("app", "z", "app"), named("z")],
    ["drops the keys of a regex", [{ regex: "^a" }], { a1: 1, a2: 1, ba: 1 }, { ba: 1 }],
  ])("%s", (_, path, desired, expected) => {
    expect(run(desired, {}, remove(["spec", ...path]))).toStrictEqual(expected);
  });
});

describe("several rules", () => {
  const path = ["spec", "a"];

  test("a remove and then a copy mirror the live object's absence", () => {
    expect(run({ a: 1 }, {}, remove(path), copy(path, ["live"]))).toEqual({});
  });

  test("desired stays the input, and result is what earlier rules made", () => {
    expect(run({ a: 1 }, { a: 2 }, copy(path), copy(path, ["desired"]))).toEqual({ a: 1 });
    expect(run({ a: 1 }, { a: 2 }, copy(path), copy(path, ["result", "desired"]))).toEqual({ a: 2 });
  });

  test("a rule matches the result so far", () => {
    const ifEmpty = { ...copy(["spec", "b"]), match: { type: "empty", path } };
    expect(run({ a: 1 }, { b: 2 }, ifEmpty)).toEqual({ a: 1 });
    expect(run({ a: 1 }, { b: 2 }, remove(path), ifEmpty)).toEqual({ b: 2 });
  });
});

describe("identity", () => {
  const live = {
    apiVersion: "v2",
    kind: "Other",
    metadata: { name: "x", labels: { a: "b" }, managedFields: [{}] },
  };

  test("survives copying everything, and managedFields are never taken", () => {
    expect(rebase(object(), live, [copy([{ regex: "" }])])).toEqual(
      object({ metadata: { name: "builder", namespace: "staging", labels: { a: "b" } } }),
    );
  });

  test("survives removing everything", () => {
    expect(rebase(spec({}), live, [remove([{ regex: "" }])])).toEqual(object());
  });

  test("survives a metadata that is not a map", () => {
    expect(rebase(object(), { ...live, metadata: [1] }, [copy(["metadata"])])).toEqual(object());
  });
});

describe("regular expressions", () => {
  test("one that would backtrack for ever finishes", () => {
    expect(run({}, { [`${"a".repeat(5000)}!`]: 1 }, copy(["spec", { regex: "^(a+)+$" }]))).toEqual({});
  });

  test.each(["(", "(?=a)", "(a)\\1", "a".repeat(1001), "[ab]{1000}".repeat(10)])(
    "an unusable one is explained and matches nothing (%#)",
    (regex) => {
      expect(regexFault(regex)).toEqual(expect.any(String));
      expect(run({}, { a: 1, aa: 1, "(": 1 }, copy(["spec", { regex }]))).toEqual({});
    },
  );
});
