import fc from "fast-check";
import { expect, test } from "vitest";
import { loadManifests, parseManifests } from "../src/index.ts";
import { ACCEPTED, manifests } from "./documents.ts";
import { configMap, folderWith, parsed, streamOf, thing, valueIn } from "./support.ts";

const times = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("");
const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);

test.each([
  [
    "an alias bomb",
    `a0: &a0 []\n${times(30, (n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]\n`)}`,
    "values",
  ],
  ["a long text repeated", `a: &a ${"x".repeat(1e6)}\nv: [${"*a,".repeat(100)}]`, "Aliases repeat"],
  ["deep brackets", `v: ${nested(100_000)}`, "levels deep"],
  ["deep dashes", `v:\n${"- ".repeat(100_000)}`, "levels deep"],
  ["depth through aliases", `a: &a ${nested(150)}\nv: ${"[".repeat(150)}*a${"]".repeat(150)}`, "levels deep"],
  ["a million entries", `v: [${"1,".repeat(1e6)}]`, "entries"],
  ["millions of lines", `v: |\n${"\n".repeat(3e6)}`, "lines"],
])("%s is refused", (_name, body, message) => {
  expect(parseManifests(thing(body))).toMatchObject({
    manifests: [],
    problems: [{ code: "LIMIT_EXCEEDED", message: expect.stringContaining(message) }],
  });
});

test("the depth limit is exact", () => {
  expect(parsed(thing(`v: ${nested(199)}`)).manifests).toHaveLength(1);
  expect(parseManifests(thing(`v: ${nested(200)}`)).problems).toMatchObject([{ code: "LIMIT_EXCEEDED" }]);
});

test("great depth behind a syntax error does not overflow the stack", () => {
  const { problems } = parseManifests(thing(`a: @\nv:\n${"- ".repeat(30_000)}\nb: 1`));
  expect(problems).toMatchObject([{ code: "SYNTAX", source: { line: 4 } }]);
});

test("a map with 20,000 keys is read", () => {
  expect(Object.keys(valueIn(`v:\n${times(20_000, (n) => `  key${n}: x\n`)}`))).toHaveLength(20_000);
});

test.each([{ bytes: 80 }, { documents: 1 }, { values: 8 }])(
  "%j holds for all the files together",
  async (limits) => {
    const folder = folderWith({
      "a.yaml": configMap("a"),
      "b.yaml": configMap("b"),
      "c.yaml": configMap("c"),
    });
    const { problems } = await loadManifests([folder], { limits });
    expect(problems).toMatchObject([
      { code: "LIMIT_EXCEEDED", source: { file: expect.stringContaining("b.yaml") } },
    ]);
  },
);

test("endless input is cut off", async () => {
  async function* stdin() {
    for (;;) yield Buffer.alloc(1 << 20, "# y\n");
  }
  expect((await loadManifests(["-"], { stdin: stdin() })).problems).toMatchObject([
    { code: "LIMIT_EXCEEDED" },
  ]);
});

test("a flood of problems is cut short, and says so", () => {
  const { problems } = parseManifests("text\n---\n".repeat(5000));
  expect(problems).toHaveLength(1001);
  expect(problems.at(-1).message).toContain("More follow");
});

test("mutated manifests give resources or located problems, and nothing else", async () => {
  const documents = fc.oneof(manifests, fc.constantFrom(...ACCEPTED.map(([body]) => `${thing(body)}\n`)));
  const pieces = [
    "",
    "\n---\n",
    "\n...\n",
    "&a ",
    "*a",
    "<<: ",
    "{{",
    "- ",
    "? ",
    ": ",
    "\uFEFF",
    "!!binary ",
  ];
  const piece = fc.oneof(
    fc.constantFrom(...pieces, ...Array.from("\n\r\t #\"'[]{},|>\\%!")).map((text) => Buffer.from(text)),
    fc.uint8Array({ maxLength: 2 }),
  );
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(4), piece), { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(
    fc.array(documents, { minLength: 1, maxLength: 2 }),
    edits,
    async (texts, list) => {
      const bytes = list.reduce(
        (old, [place, cut, added]) => {
          const at = place % old.length;
          return Buffer.concat([old.subarray(0, at), added, old.subarray(at + cut)]);
        },
        Buffer.from(texts.join("---\n")),
      );
      const loaded = await loadManifests(["-"], { stdin: streamOf(bytes) });
      const lines = bytes.toString().split(/\r\n?|\n/).length;
      for (const { source } of [...loaded.problems, ...loaded.warnings, ...loaded.manifests]) {
        expect(source.line >= 1 && source.line <= lines && source.column >= 1).toBe(true);
      }
      for (const { resource, locate } of loaded.manifests) {
        expect(typeof resource.metadata.name).toBe("string");
        expect(locate(["v", 0]).line).toBeLessThanOrEqual(lines);
      }
      expect(loaded.manifests.length + loaded.problems.length + loaded.blank.length).toBeGreaterThan(0);
    },
  );
  await fc.assert(property, { numRuns: 1000 });
});

test("broken documents count towards the limit on values", () => {
  const text = `v: [${"1,".repeat(60)}@]\n---\n`.repeat(5);
  expect(parseManifests(text, { limits: { values: 100 } }).problems.map(({ code }) => code)).toEqual([
    "SYNTAX",
    "SYNTAX",
    "LIMIT_EXCEEDED",
  ]);
});

test("keys that are not text count towards the limit on values", () => {
  const read = (key) => parseManifests(thing(`v: {${key}: a}`), { limits: { values: 8 } }).problems;
  expect(read("a")).toEqual([]);
  expect(read("1.5")).toMatchObject([{ code: "LIMIT_EXCEEDED" }]);
});
