import { describe, expect, test } from "vitest";
import { parseManifests } from "../src/index.ts";
import { brief, configMap, names, parsed, thing } from "./support.ts";

const [a, b] = [configMap("a"), configMap("b")];
const json = (name) => JSON.stringify({ apiVersion: "v1", kind: "ConfigMap", metadata: { name } });

test.each([
  ["---", `${a}---\n${b}`],
  ["comments on separators", `--- # one\n${a}---#two\n${b}---`],
  ["empty and null documents", `---\n\n---\n${a}---\n# none\n---\n~\n---\n${b}`],
  ["... without ---", `${a}...\n${b}`],
  ["... and ---", `${a}...\n---\n${b}...\n`],
  ["content on the separator's line", `--- ${json("a")}\n--- !!map\n${b}`],
  ["concatenated JSON", json("a") + json("b")],
  ["JSON after a comment", `# both\n${json("a")}\n${json("b")}`],
  ["JSON and then YAML", `${json("a")}\n${b}`],
  ["JSON with a trailing comma", `${json("a").replace(/}$/, ",}")}\n---\n${json("b")}`],
  ["JSON with tabs", ["a", "b"].map((name) => JSON.stringify(JSON.parse(json(name)), null, "\t")).join("\n")],
  ["an indented document", `${a.replace(/^/gm, "  ")}\n---\n${b}`],
  ["a BOM before each file", `\uFEFF${a}\uFEFF---\n${b}`],
  ["a BOM after ---", `${a}---\n\uFEFF${b}`],
  ["a BOM between JSON objects", `\uFEFF${json("a")}\uFEFF${json("b")}`],
])("both documents are read with %s", (_name, text) => {
  expect(names(parsed(text))).toEqual(["a", "b"]);
});

describe("encodings", () => {
  const text = `${a}---\n${b}data:\n  text: |\n    é😀\n    two\n`;
  const utf16 = (content) => Buffer.from(`\uFEFF${content}`, "utf16le");
  const plain = ({ manifests }) => manifests.map(({ resource, source }) => ({ resource, source }));

  test.each([
    ["CRLF", Buffer.from(text.replaceAll("\n", "\r\n"))],
    ["CR", Buffer.from(text.replaceAll("\n", "\r"))],
    ["UTF-8 with a BOM", Buffer.from(`\uFEFF${text}`)],
    ["UTF-16LE with CRLF", utf16(text.replaceAll("\n", "\r\n"))],
    ["UTF-16BE", utf16(text).swap16()],
  ])("%s gives the same objects and lines", (_name, bytes) => {
    expect(plain(parsed(bytes))).toEqual(plain(parsed(text)));
  });

  test.each(["", " ", "  "])("CRLF is one line break all through a large file (%j)", (shift) => {
    const { manifests } = parsed(`#${shift}\r\n${"#\r\n".repeat(50_000)}${a}`);
    expect(manifests[0].source.line).toBe(50_002);
  });

  test("UTF-16 without a BOM is refused with the way out", () => {
    const { problems } = parseManifests(Buffer.from(a, "utf16le"));
    expect(problems).toMatchObject([{ code: "SYNTAX", hint: expect.stringContaining("UTF-8") }]);
  });

  test("invalid UTF-8 is replaced, with a warning", () => {
    const { manifests, warnings } = parsed(Buffer.from(thing("v: café\n"), "latin1"));
    expect(manifests[0].resource.v).toBe("caf\uFFFD");
    expect(brief(warnings)).toEqual(["SUSPICIOUS_VALUE 4:7"]);
  });
});

test("a tail that is indented less than the first line is refused by name", () => {
  const { problems } = parseManifests(`${a.replace(/^(?=.)/gm, "  ")}${b}`);
  expect(brief(problems)).toEqual(["SYNTAX 5:1"]);
  expect(problems[0].message).toContain("indented less");
});

test("JSON that is cut short is refused", () => {
  expect(brief(parseManifests(`${json("a")}\n${json("b").slice(0, -1)}`).problems)).toEqual(["SYNTAX 2:1"]);
});

test("a duplicate key in JSON is refused", () => {
  expect(parseManifests(json("a").replace("{", '{"kind":"Pod",')).problems).toMatchObject([
    { code: "DUPLICATE_KEY" },
  ]);
});
