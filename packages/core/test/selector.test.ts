import { expect, test } from "vitest";
import { matchesSelector, parseSelector } from "../src/index.ts";

const labels = { app: "web", "example.com/tier": "", rank: "7" };

test.each([
  ["", true],
  ["app=web", true],
  [" app == web , rank", true],
  ["app=web,rank=8", false],
  ["app!=web", false],
  ["other!=web", true],
  ["example.com/tier=", true],
  ["app in (db, web),rank notin (1,2)", true],
  ["app notin (web)", false],
  ["other in (web)", false],
  ["example.com/tier in ()", true],
  ["!app", false],
  ["!constructor", true],
  ["rank>6,rank<8", true],
  ["rank>7", false],
  ["app>1", false],
])("%j matches: %s", (text, expected) => {
  expect(matchesSelector(parseSelector(text), labels)).toBe(expected);
});

test("a pair is one requirement, however it is spelled", () => {
  for (const text of ["a=b", "a==b", "a in (b)"])
    expect(parseSelector(text)).toEqual([{ key: "a", operator: "In", values: ["b"] }]);
});

test.each([
  "=b",
  "a=b,",
  "a=b=c",
  "a b",
  "!a=b",
  "a in b",
  "a in (b",
  "a=b,c)",
  "a>x",
  "A/b",
  "a/b/c",
  "a=-",
])("%j is refused", (text) => {
  expect(() => parseSelector(text)).toThrow("is not a label selector");
});
