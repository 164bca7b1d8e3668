import { describe, expect, test } from "vitest";
import { parseManifests } from "../src/index.ts";
import { ACCEPTED } from "./documents.ts";
import { brief, parsed, thing, valueIn } from "./support.ts";

test.each(ACCEPTED)("%j is read as kubectl reads it", (body, value) => {
  expect(valueIn(body)).toEqual(value);
});

test("keys that JavaScript objects inherit are ordinary keys", () => {
  const value = valueIn("b: &b {__proto__: {x: 1}}\nv: {<<: *b, constructor: 2}");
  expect(Object.entries(value)).toEqual([
    ["__proto__", { x: 1 }],
    ["constructor", 2],
  ]);
  expect(value.x).toBeUndefined();
});

test("JSON keeps 64-bit integers and its own escapes", () => {
  const json = String.raw`{"apiVersion":"v1","kind":"A","metadata":{"name":"a"},"v":[9007199254740993,"\/\ud83d\ude00",1.10]}`;
  const { manifests, warnings } = parsed(json);
  expect(manifests[0].resource.v).toEqual([9007199254740993n, "/😀", 1.1]);
  expect(warnings).toEqual([]);
});

describe("warnings", () => {
  test.each([
    ["country: NO", "4:10", "NO is read as false"],
    ["version: 1.10", "4:10", "1.10 is read as 1.1"],
    ["zip: 01234", "4:6", "01234 is read as 668"],
    ["commit: 12e03", "4:9", "12e03 is read as 12000"],
    ["id: 12345678901234567890123", "4:5", "is read as 1.2345678901234568e+22"],
    ["a:\n\u00A0\u00A0b: c", "5:1", "no-break space"],
    ["on: push", "4:1", "on is read as true"],
    ["word: !abc", "4:7", "The tag !abc is ignored"],
    ["v: {p: 2, <<: {p: 1}}", "4:5", "The key p is overridden"],
  ])("%s is probably not what was meant", (body, place, message) => {
    const { warnings } = parsed(thing(body));
    expect(brief(warnings)).toEqual([`SUSPICIOUS_VALUE ${place}`]);
    expect(warnings[0].message).toContain(message);
  });

  test.each(["defaultMode: 0644", "cpu: 1.0", "a: true", "a: 'NO'", "a: 0", "a: 0.5", "a: 100", "a: 0x1F"])(
    "%s is usual",
    (body) => expect(parsed(thing(body)).warnings).toEqual([]),
  );
});

test.each([
  ["v: .inf", "SYNTAX 4:4"],
  ["v: {~: a}", "SYNTAX 4:5"],
  ["v: {[a]: b}", "SYNTAX 4:5"],
  ["v: !!int abc", "SYNTAX 4:4"],
  ["v: {<<: 1}", "SYNTAX 4:5"],
  ["v: &a [*a]", "SYNTAX 4:8"],
  ["v: [?a]", "SYNTAX 4:5"],
  ["v: [!a, b]", "SYNTAX 4:5"],
  ["v: {1: a, '1': b}", "DUPLICATE_KEY 4:11"],
  ["v: {yes: a, on: b}", "DUPLICATE_KEY 4:13"],
  [`a: &a 1\n---\n${thing("v: *a")}`, "SYNTAX 9:4"],
])("%j is refused", (body, problem) => {
  expect(brief(parseManifests(thing(body)).problems)).toEqual([problem]);
});
