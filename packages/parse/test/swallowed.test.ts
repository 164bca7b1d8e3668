import { expect, test } from "vitest";
import { parseManifests } from "../src/index.ts";
import { thing } from "./support.ts";

const secret = (lines) => `apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData:\n  ${lines}\n`;

test.each([
  ["password: &hunter2", "anchor"],
  ["password: &hunter2 and more", "anchor"],
  ["password: #hunter2", "comment"],
])("a Secret's %s gets a warning that does not show it", (line, cause) => {
  const { warnings } = parseManifests(secret(line));
  expect(warnings).toMatchObject([{ message: expect.stringContaining(cause), source: { line: 5 } }]);
  expect(JSON.stringify(warnings)).not.toContain("hunter2");
});

test("so does an anchor with no value anywhere else", () => {
  expect(parseManifests(thing("v: &x")).warnings).toHaveLength(1);
});

test.each([
  secret("a: &same text\n  b: *same"),
  secret("a: '&text'"),
  secret("a: # none yet"),
  thing("a: &unused text\nb: #{}"),
])("%j gets none", (text) => {
  expect(parseManifests(text)).toMatchObject({ warnings: [], problems: [] });
});

const JSON_LINES = [
  "{",
  '"apiVersion": "v1", "kind": "ConfigMap",',
  '"metadata": {"name": "a"},',
  '"data": {',
  '"url": "see // this, http://a/*"',
  "}",
  "}",
];

test.each(
  ["// note", "//note", "/* note: this */"].flatMap((comment) => [0, 1, 4, 5, 7].map((at) => [comment, at])),
)("%s before line %i of JSON is named as a comment", (comment, at) => {
  const { problems } = parseManifests(JSON_LINES.toSpliced(at, 0, comment).join("\n"));
  expect(problems).toMatchObject([
    { message: expect.stringContaining("Comments"), source: { line: at + 1 } },
  ]);
});

test("slashes in JSON's strings are text", () => {
  expect(parseManifests(JSON_LINES.join("\n")).problems).toEqual([]);
});
