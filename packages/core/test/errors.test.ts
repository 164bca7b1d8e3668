import { expect, test } from "vitest";
import { DavitError, formatSource, sourceOf, throwIfAny } from "../src/index.ts";

const problems = [
  { code: "SYNTAX", message: "Bad indent.", source: { file: "a.yaml", line: 3, column: 5 } },
  { code: "EMPTY_INPUT", message: "No objects." },
];

test("an error carries every problem, the first code and its cause", () => {
  expect(new DavitError(problems, { cause: "why" })).toMatchObject({
    name: "DavitError",
    code: "SYNTAX",
    message: "a.yaml:3:5: Bad indent.\nNo objects.",
    problems,
    cause: "why",
  });
});

test("throwIfAny throws only when there is a problem", () => {
  expect(() => throwIfAny([])).not.toThrow();
  expect(() => throwIfAny(problems)).toThrow(DavitError);
});

test("a column is shown only with its line", () => {
  expect(
    [
      { file: "a", line: 1 },
      { file: "a", column: 2 },
    ].map(formatSource),
  ).toEqual(["a:1", "a"]);
});

test("a field is located if the manifest can, and else the document is", () => {
  const manifest = { source: { file: "a", line: 1 } };
  expect(sourceOf(manifest, ["spec"]).line).toBe(1);
  expect(sourceOf({ ...manifest, locate: () => ({ file: "a", line: 7 }) }, ["spec"]).line).toBe(7);
});
