import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadManifests, parseManifests } from "../src/index.ts";
import { brief, configMap, folderWith, names, streamOf, thing } from "./support.ts";

describe("regressions", () => {
  test("a malformed file beside good ones is a problem with its place", async () => {
    const folder = folderWith({ "a.yaml": configMap("a"), "b.yaml": `${configMap("b")}data:\n\tkey: x\n` });
    const { problems } = await loadManifests([folder]);
    expect(problems).toMatchObject([{ code: "SYNTAX", source: { file: join(folder, "b.yaml"), line: 6 } }]);
  });

  test("a file that the render step never wrote is a problem, not an empty input", async () => {
    const file = join(folderWith({}), "rendered.yaml");
    const { problems, blank } = await loadManifests([file]);
    expect(problems).toMatchObject([{ code: "UNREADABLE_INPUT", source: { file } }]);
    expect(blank).toEqual([]);
  });

  test.each(["b.yaml", "base"])("a dangling link named %s is a problem, not a skip", async (name) => {
    const folder = folderWith({ "a.yaml": configMap("a") });
    symlinkSync("gone", join(folder, name));
    const { problems, skipped } = await loadManifests([folder]);
    expect(problems).toMatchObject([{ code: "UNREADABLE_INPUT", source: { file: join(folder, name) } }]);
    expect(skipped).toEqual([]);
  });

  test("an empty file, folder and stdin are each named as blank", async () => {
    const file = join(folderWith({ "a.yaml": "" }), "a.yaml");
    const folder = folderWith({});
    const { blank } = await loadManifests([file, folder, "-"], { stdin: streamOf() });
    expect(blank).toEqual([file, folder, "<stdin>"]);
  });

  test.each(["", "# nothing\n", "---\n---\n", "null\n", "apiVersion: v1\nkind: List\nitems: []\n"])(
    "a blank file beside good ones is named: %j",
    async (content) => {
      const folder = folderWith({ "a.yaml": configMap("a"), "b.yaml": content });
      const loaded = await loadManifests([folder]);
      expect(loaded).toMatchObject({ blank: [join(folder, "b.yaml")], problems: [] });
    },
  );

  test("a pipe that fails between documents gives none of them", async () => {
    async function* stdin() {
      yield* streamOf(configMap("a"), "---\n");
      throw new Error("broken");
    }
    const loaded = await loadManifests(["-"], { stdin: stdin() });
    expect(loaded).toMatchObject({ manifests: [], problems: [{ code: "UNREADABLE_INPUT" }] });
  });

  test("a leftover placeholder is named as an unrendered template", () => {
    const { problems, manifests } = parseManifests(thing("project: {{NAME}}\n"));
    expect(brief(problems)).toEqual(["UNRENDERED_TEMPLATE 4:10"]);
    expect(problems[0].message).toContain("{{NAME}}");
    expect(manifests).toEqual([]);
  });

  test("a forgotten --- is refused with both lines", () => {
    const { problems, manifests } = parseManifests(configMap("a") + configMap("b"));
    expect(brief(problems)).toEqual(["DUPLICATE_KEY 5:1"]);
    expect(problems[0].message).toContain("line 1");
    expect(problems[0].hint).toContain("---");
    expect(manifests).toEqual([]);
  });

  test("an object that merely has items is kept", () => {
    expect(names(parseManifests(thing("items: []\n")))).toEqual(["a"]);
  });

  test("a numeric Secret value is not echoed", () => {
    const secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData:\n  pin: 0471147\n";
    const { warnings } = parseManifests(secret);
    expect(brief(warnings)).toEqual(["SUSPICIOUS_VALUE 5:8"]);
    expect(JSON.stringify(warnings)).not.toMatch(new RegExp(`471147|${0o471147}`));
  });
});
