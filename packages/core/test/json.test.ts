import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { equalJson, groupBy, parseJson, stringifyJson } from "../src/index.ts";

describe("parseJson", () => {
  test.each([
    ["9007199254740991", 9007199254740991],
    ["9007199254740993", 9007199254740993n],
    ["-9223372036854775808", -(2n ** 63n)],
    ["9223372036854775808", 2 ** 63],
    ["9007199254740993.5", 9007199254740994],
    ['{"a": [ 9007199254740993]}', { a: [9007199254740993n] }],
    ['["\\":9007199254740993", "\\\\", 9007199254740993]', ['":9007199254740993', "\\", 9007199254740993n]],
  ])("reads %s", (text, expected) => {
    expect(parseJson(text)).toEqual(expected);
  });

  test.each(["{", "[9007199254740993,]", "[09007199254740993]"])("refuses %s", (text) => {
    expect(() => parseJson(text)).toThrow(SyntaxError);
  });
});

test("stringifyJson writes bigints as numbers, indented on request", () => {
  expect(stringifyJson({ a: -(2n ** 60n), b: "1" }, 1)).toBe('{\n "a": -1152921504606846976,\n "b": "1"\n}');
});

test("any value with 64-bit integers survives a round trip", () => {
  const values = [
    fc.string(),
    fc.integer(),
    fc.boolean(),
    fc.constant(null),
    fc.bigInt(2n ** 53n, 2n ** 63n - 1n),
  ];
  fc.assert(
    fc.property(fc.anything({ values }), (value) => equalJson(parseJson(stringifyJson(value)), value)),
  );
});

test.each([
  ["key order", { a: 1, b: 2 }, { b: 2, a: 1 }, true],
  ["an undefined key", { a: undefined }, {}, true],
  ["equal bigints", [2n ** 60n], [2n ** 60n], true],
  ["a null key", { a: null }, {}, false],
  ["item order", [1, 2], [2, 1], false],
  ["a longer list", [1], [1, 1], false],
  ["a list and a map", [], {}, false],
  ["a string and a number", "1", 1, false],
  ["an own __proto__", JSON.parse('{"__proto__": {}}'), {}, false],
])("equalJson with %s", (_, left, right, expected) => {
  expect([equalJson(left, right), equalJson(right, left)]).toEqual([expected, expected]);
});

test("groupBy keeps the order of keys and items", () => {
  expect([...groupBy([3, 2, 1], (number) => number % 2)]).toEqual([
    [1, [3, 1]],
    [0, [2]],
  ]);
});
