import { equalJson } from "@davit/core";
import { applyPatch } from "diff";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { diff, formatDiff } from "../src/index.ts";
import { configMap, deployment, env, smallJson, widget } from "./objects.ts";

const format = (before, after, options = {}) => formatDiff(diff(before, after), options);
const changedLines = (before, after) =>
  format(before, after)
    .split("\n")
    .filter((line) => /^[-+]/.test(line));
const yamlOf = (object) =>
  `${format(undefined, object)
    .replace(/^@@.*\n/, "")
    .replace(/^\+/gm, "")}\n`;
const numbered = (length, line) => Array.from({ length }, (_, index) => line(index));

describe("hunks", () => {
  it("shows a change with its context, under the path of its field", () => {
    const before = deployment({ image: "web:1", env: env({ A: "1", C: "1" }) });
    const after = deployment({ env: env({ A: "1", B: "1", C: "1" }), image: "web:2" });
    expect(format(before, after, { context: 1 }).split("\n")).toEqual([
      "@@ -13,4 +13,6 @@ spec.template.spec.containers[0].env",
      '               value: "1"',
      "+            - name: B",
      '+              value: "1"',
      "             - name: C",
      '               value: "1"',
      "-          image: web:1",
      "+          image: web:2",
    ]);
  });

  it("is empty when nothing changes", () => {
    expect(format(widget({ a: 1, b: 2 }), widget({ b: 2, a: 1 }))).toBe("");
  });

  it("writes keys in one order, identity first", () => {
    const object = {
      spec: { b: 1, 10: 1, name: "x", 9: 1 },
      metadata: { name: "w" },
      kind: "K",
      apiVersion: "v1",
    };
    expect(yamlOf(object)).toBe(
      'apiVersion: v1\nkind: K\nmetadata:\n  name: w\nspec:\n  name: x\n  "10": 1\n  "9": 1\n  b: 1\n',
    );
  });

  it.each([
    ["a later item", (x) => [{ a: 1 }, { a: 1 }, { a: 1, b: { c: x } }], "spec[2].b"],
    ["a list in a list", (x) => [[1], [2, { a: 1, b: x }]], "spec[1][1]"],
    ["a key that needs quotes", (x) => ({ 'a: "b"': { c: x } }), 'spec["a: \\"b\\""]'],
    ["text that looks like YAML", (x) => ({ file: `a:\n  - b:\n\n      c: ${x}\n` }), "spec.file"],
    ["the field after such text", (x) => ({ a: "- k:\n    l: m\n", b: { c: x } }), "spec.b"],
  ])("names %s in the header", (_name, spec, path) => {
    expect(/^@@ .*? @@ (.*)/.exec(format(widget(spec(1)), widget(spec(2))))?.[1]).toBe(path);
  });

  it("colours only on request", () => {
    expect(format(widget(1), widget(2), { context: 0, color: true }).split("\n")).toEqual([
      "\u001b[36m@@ -6,1 +6,1 @@\u001b[39m",
      "\u001b[31m-spec: 1\u001b[39m",
      "\u001b[32m+spec: 2\u001b[39m",
    ]);
    expect(format(widget(1), widget(2))).not.toContain("\u001b");
  });

  it("is a patch that turns one object's YAML into the other's", () => {
    fc.assert(
      fc.property(smallJson, smallJson, fc.nat(3), (from, to, context) => {
        fc.pre(!equalJson(from, to));
        const [before, after] = [widget(from), widget(to)];
        expect(applyPatch(yamlOf(before), `${format(before, after, { context })}\n`)).toBe(yamlOf(after));
      }),
      { numRuns: 300 },
    );
  });

  it.each([{ context: -1 }, { context: 1.5 }, { maxLines: Number.NaN }])("refuses %o", (options) => {
    expect(() => format(widget(1), widget(2), options)).toThrow(
      expect.objectContaining({ code: "INVALID_OPTION" }),
    );
  });
});

describe("values", () => {
  it.each([
    ["LF", "\n", ["-    two", "+    2"]],
    ["CRLF", "\r\n", ["-    two\\r\\n\\", "+    2\\r\\n\\"]],
  ])("diffs text with %s by line", (_name, end, expected) => {
    const file = (middle) => configMap({ file: ["one", middle, "three", ""].join(end) });
    expect(changedLines(file("two"), file("2"))).toEqual(expected);
  });

  it.each("y N yes Off null ~ 0644 0O644 089 0X1F 0b11 1_000 1_ 1e3 1. .5 +1 .inf 2024-01-01".split(" "))(
    "quotes the text %s, as a key and as a value",
    (text) => {
      expect(yamlOf(configMap({ [text]: text }))).toContain(`  "${text}": "${text}"\n`);
    },
  );

  it("quotes a key that would merge, and leaves ordinary text and long integers bare", () => {
    expect(yamlOf(widget({ "<<": "100m", big: 9007199254740993n }))).toContain(
      '  "<<": 100m\n  big: 9007199254740993\n',
    );
  });

  it("repeats a shared value instead of using an alias", () => {
    const shared = { a: 1 };
    expect(yamlOf(widget([shared, shared]))).toContain("  - a: 1\n  - a: 1\n");
  });

  const awkward = fc.string({
    unit: fc.constantFrom(
      ..."a1 \t\n\r:#-?\"'\\|\u0000\u001b\u007f\u0085\u009b\u00a0\u2028\u202e\ufeff".split(""),
      "😀",
      "\ud800",
      "---",
    ),
  });

  it("writes YAML that reads back as the object, with no control character in it", () => {
    fc.assert(
      fc.property(awkward, awkward, awkward, (key, text, item) => {
        const object = widget({ [key]: { text, list: [item] } });
        expect(parse(yamlOf(object), { version: "1.1" })).toEqual(object);
        expect(format(widget({ [key]: { text: 1 } }), object)).not.toMatch(
          /(?![\n\t])[\p{Cc}\p{Cs}\p{Zl}\p{Bidi_Control}]/u,
        );
      }),
      { numRuns: 500 },
    );
  });
});

describe("large objects", () => {
  const schema = (describeField) =>
    widget(
      Object.fromEntries(
        numbered(4000, (n) => [`field${n}`, { description: describeField(n).repeat(40), type: "string" }]),
      ),
    );

  it("finds one changed line in a megabyte", () => {
    const after = schema((n) => (n === 2000 ? "new.. " : "text. "));
    expect(
      format(
        schema(() => "text. "),
        after,
        { context: 0 },
      ).split("\n"),
    ).toEqual([
      expect.stringMatching(/@@ spec\.field2000$/),
      expect.stringMatching(/^- +description: "text/),
      expect.stringMatching(/^\+ +description: "new/),
    ]);
  });

  it("keeps thousands of scattered changes apart", () => {
    expect(
      changedLines(
        schema(() => "old. "),
        schema(() => "new. "),
      ),
    ).toHaveLength(8000);
  });

  it("still gives a true patch when the search for the shortest one is cut off", () => {
    const lines = numbered(20_000, (n) => `line ${n}\n`);
    const [before, after] = [lines, lines.toReversed()].map((all) =>
      configMap({ file: all.join(""), z: "end" }),
    );
    const patch = format(before, after, { context: 0 });
    expect(patch).toMatch(/^@@ -8,20000 \+8,20000 @@ data\.file\n/);
    expect(applyPatch(yamlOf(before), `${patch}\n`)).toBe(yamlOf(after));
  });

  it("cuts at maxLines and counts the rest", () => {
    const before = widget(numbered(10, (n) => n));
    expect(format(before, widget([0, 1, 2, 10]), { context: 0, maxLines: 3 }).split("\n")).toEqual([
      "@@ -10,7 +10,1 @@ spec",
      "-  - 3",
      "-  - 4",
      "… 6 more lines (1 added, 5 removed)",
    ]);
    expect(format(widget(1), widget(2), { context: 0, maxLines: 3 })).not.toContain("…");
  });

  it("clips a very long line only under maxLines", () => {
    const after = widget("x".repeat(5000));
    expect(format(widget(1), after, { maxLines: 50 })).toMatch(/\+spec: x{994}… 4006 more characters$/);
    expect(format(widget(1), after)).toMatch(/\+spec: x{5000}$/);
  });
});
