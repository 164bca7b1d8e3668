import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseManifests } from "../src/index.ts";
import { brief, configMap, names, thing } from "./support.ts";

test.each([
  ["a: 1\nb\nc: 2", "5:1", "colon"],
  ["a: 1\n  b: 2", "5:3", "not indented like"],
  ["a:\n    b: 1\n  c: 2\n  d: 3", "6:3", "not indented like"],
  ["a:\n\tb: 1", "5:1", "tab"],
  ["a: b: c", "4:4", "runs into"],
  ['a: "b\nc: "d"', "4:4", "never closed"],
  ["a: [b\nc: d", "4:4", "never closed"],
  ['a: [\nb\n]\nc: "\\d"', "7:5", "escape"],
  ["a: @b", "4:4", "cannot start"],
  ["a:\u00A0b\nc: d", "4:3", "no-break space"],
  ["a: b\n```", "5:1", "code fence"],
  ['---\n// note\n{"a": 1}', "5:1", "Comments start"],
  ["a: *.example.com", "4:4", "alias"],
  ["a: 1\n----\nb: 2", "5:1", "separator"],
  ["<<<<<<< HEAD\na: 1\n=======\na: 2\n>>>>>>> main", "4:1", "merge conflict"],
  ["---\n%YAML 1.1\n---", "5:1", "directives"],
  ["a: b\x1b[0m", "4:5", "control character"],
])("%j is explained", (body, place, message) => {
  const { problems } = parseManifests(thing(body));
  expect(brief(problems)).toEqual([`SYNTAX ${place}`]);
  expect(problems[0].message).toContain(message);
});

test("a problem has its file, line, column, text and a hint", () => {
  expect(parseManifests(thing("a: @b"), { file: "app.yaml" }).problems).toEqual([
    {
      code: "SYNTAX",
      message: "An unquoted value cannot start with this character.",
      hint: "If this is text, put it in quotes.",
      source: { file: "app.yaml", line: 4, column: 4 },
      excerpt: "a: @b",
    },
  ]);
});

test("one run finds the problems of every document", () => {
  const result = parseManifests(
    [thing('a: @b\nc: "\\d"\n'), configMap("a"), thing("a: 1\na: 2\n")].join("---\n"),
  );
  expect(brief(result.problems)).toEqual(["SYNTAX 4:4", "SYNTAX 5:5", "DUPLICATE_KEY 16:1"]);
  expect(names(result)).toEqual(["a"]);
});

test("an error in a document too large to explain still has its place", () => {
  const { problems } = parseManifests(thing(`a: ${"x".repeat(1 << 19)}\nb: @c\n`));
  expect(brief(problems)).toEqual(["SYNTAX 5:4"]);
});

test.each([
  ["a: {{NAME}}-suffix\nb: {{ .Values.b }}", ["4:4", "5:4"]],
  ["a: [b, {{NAME}}]", ["4:8"]],
  ["a:\n- { { NAME } }", ["5:3"]],
  ["{{- if .Values.a }}\na: '{{ text }}'\n{{- end }}", ["4:1", "6:1"]],
])("%j is an unrendered template", (body, places) => {
  expect(brief(parseManifests(thing(body)).problems)).toEqual(
    places.map((at) => `UNRENDERED_TEMPLATE ${at}`),
  );
});

test("an excerpt is short, shows the place and has no control characters", () => {
  const [{ excerpt }] = parseManifests(
    thing(`a: [${"b, ".repeat(500)}@here, \x9b${"c, ".repeat(500)}]`),
  ).problems;
  expect(excerpt.length).toBeLessThan(130);
  expect(excerpt).toContain("@here");
  expect(excerpt).not.toContain("\x9b");
});

describe("a Secret's value appears nowhere", () => {
  const said = (text) => {
    const { problems, warnings } = parseManifests(text);
    return [...problems, ...warnings].map((problem) => JSON.stringify(problem));
  };
  const heads = [
    "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\n",
    "apiVersion: v1\nkind: Secrte\nmetadata: {name: a}\n",
    "apiVersion: v1\nkind: {{KIND}}\n",
    `${configMap("a")}data: {}\n`,
    "",
  ];
  const values = [
    "@hunter2",
    "*hunter2",
    "!hunter2",
    "!hunter2!x y",
    "!!int hunter2",
    '"hunter2',
    '"\\hunter2"',
    "|hunter2",
    "hunter2: a: b",
    "{{hunter2}}",
    "{hunter2, hunter2}",
    "|\n    a\nhunter2\n",
    "a\n  hunter2",
    "\n    hunter2: a\n    hunter2: b",
    "|\n    a\n\thunter2: b",
    "|\nhunter2: a\nhunter2: b",
  ];

  test.each(heads)("after %j", (head) => {
    for (const value of values) {
      const messages = said(`${head}data:\n  password: ${value}\n`);
      expect(messages, value).not.toEqual([]);
      expect(messages.join(), value).not.toContain("unter2");
    }
  });

  test("when it shares a line with another JSON object", () => {
    const secret = '{"apiVersion":"v1","kind":"Secret","metadata":{"name":"a"},"data":{"a":"hunter2"}}';
    const messages = said(`${secret}{"kind":"Pod"}${secret}`);
    expect(messages).not.toEqual([]);
    expect(messages.join()).not.toContain("hunter2");
  });

  test("however the document is damaged", () => {
    const secret = `${heads[0]}data:\n  a: hunter2\n  b: "hunter2"\n  c: |\n    hunter2: hunter2\n    hunter2: x\n`;
    const edits = fc.array(
      fc.tuple(fc.nat(secret.length), fc.nat(8), fc.constantFrom("", ...Array.from("\n\t :{[\"'*!"))),
      { maxLength: 3 },
    );
    const damaged = edits.map((list) =>
      list.reduce((text, [at, cut, piece]) => text.slice(0, at) + piece + text.slice(at + cut), secret),
    );
    fc.assert(
      fc.property(damaged, (text) => !said(text).join().includes("hunter2")),
      { numRuns: 2000 },
    );
  });
});

test("a forgotten separator before a Secret shows its plain first line", () => {
  const { problems } = parseManifests(`${configMap("a")}apiVersion: v1\nkind: Secret\n`);
  expect(problems).toMatchObject([{ code: "DUPLICATE_KEY", excerpt: "apiVersion: v1" }]);
});

test("a label that a chart writes twice alike is only a warning", () => {
  const result = parseManifests(`${configMap("a")}  labels:\n    app: web\n    app: "web"\n`);
  expect(result.problems).toEqual([]);
  expect(brief(result.warnings)).toEqual(["SUSPICIOUS_VALUE 7:5"]);
  expect(result.manifests[0].resource.metadata.labels).toEqual({ app: "web" });
});
