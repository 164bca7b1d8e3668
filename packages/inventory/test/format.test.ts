import { gzipSync } from "node:zlib";
import { objectAt } from "@davit/core";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { decodeRecord, encodeRecord, revisionOf, shardNamesIn } from "../src/format.ts";
import { checkName } from "../src/index.ts";
import { bulk, entry } from "./support.ts";

const app = { namespace: "shop", name: "web" };
const encode = (entries, group) => encodeRecord({ app, group, entries }, new Date(0));
const { head } = encode([entry("a")]);
const withData = (data) => ({ ...head, data: { ...objectAt(head, ["data"]), ...data } });
const withEntry = (fields) =>
  withData({
    "record.json": JSON.stringify({ entries: [{ ...entry("a").ref, plural: "configmaps", ...fields }] }),
  });
const problem = (code, text) =>
  expect.objectContaining({
    code,
    message: expect.stringContaining(text),
    problems: [expect.objectContaining({ hint: expect.any(String) })],
  });

describe("a record comes back as it was", () => {
  test("whatever its entries hold", () => {
    const text = fc.string({ unit: "binary" });
    const name = fc.string({ unit: "binary", minLength: 1 });
    const flag = fc.constant(true);
    const ref = fc.record({ group: text, kind: name, namespace: text, name });
    const entries = fc.array(
      fc.record(
        { ref, plural: name, uid: text, pending: flag, adopted: flag, fingerprint: text, completed: text },
        { requiredKeys: ["ref", "plural"] },
      ),
    );
    fc.assert(
      fc.property(entries, fc.option(name, { nil: undefined }), (given, group) => {
        const stored = encode(given, group).head;
        expect(decodeRecord(app, stored, [])).toEqual({
          app,
          group,
          entries: given,
          revision: revisionOf(stored),
        });
      }),
    );
  });

  test.each([
    ["plain", 10, ["format", "updatedAt", "record.json"], 0],
    ["packed", 100, ["format", "updatedAt", "shards"], 0],
    ["sharded", 2000, ["format", "updatedAt", "shards"], 2],
  ])("when it is %s", (_how, kilobytes, keys, count) => {
    const entries = bulk(kilobytes);
    const stored = encode(entries);
    expect(Object.keys(stored.head.data)).toEqual(keys);
    expect(stored.shards).toHaveLength(count);
    expect(shardNamesIn(stored.head)).toEqual(stored.shards.map(({ metadata }) => metadata.name));
    expect(decodeRecord(app, stored.head, stored.shards).entries).toEqual(entries);
  });

  test("from format 1 as it is stored", () => {
    const text = `{"group":"all","entries":[{"group":"","kind":"ConfigMap","namespace":"shop","name":"a","plural":"configmaps","uid":"1","adopted":true}]}`;
    expect(decodeRecord(app, withData({ format: "1", "record.json": text }), [])).toMatchObject({
      group: "all",
      entries: [entry("a", { uid: "1", adopted: true })],
    });
  });
});

test("the revision follows the content, and not the metadata", () => {
  expect(revisionOf({ ...head, metadata: { name: "x", annotations: { a: "b" } } })).toBe(revisionOf(head));
  expect(revisionOf(encode([entry("b")]).head)).not.toBe(revisionOf(head));
  const packed = (seed) => revisionOf(encode(bulk(100, seed)).head);
  expect(packed("a")).not.toBe(packed("b"));
});

test.each([[undefined], [{}], [{ "record.json": "" }]])("a record whose data is %j is empty", (data) => {
  expect(decodeRecord(app, { ...head, data }, [])).toMatchObject({
    entries: [],
    revision: expect.any(String),
  });
});

describe("a damaged record is refused with a way out", () => {
  const packed = (content) => ({
    ...head,
    data: { format: "1" },
    binaryData: { "record.json.gz": content.toString("base64") },
  });

  test.each([
    ["cut JSON", withData({ "record.json": head.data["record.json"].slice(0, -5) }), "not JSON"],
    ["blanked JSON", withData({ "record.json": "" }), "not JSON"],
    ["null", withData({ "record.json": "null" }), "no list of entries"],
    ["entries as a map", withData({ "record.json": '{"entries":{}}' }), "no list of entries"],
    ["a null entry", withData({ "record.json": '{"entries":[null]}' }), "entry 0"],
    ["an empty name", withEntry({ name: "" }), "entry 0"],
    ["no namespace", withEntry({ namespace: undefined }), "entry 0"],
    ["a number for a uid", withEntry({ uid: 1 }), "entry 0"],
    ["text for a flag", withEntry({ adopted: "yes" }), "entry 0"],
    ["no format", withData({ format: undefined }), "no known format"],
    ["a word for a format", withData({ format: "one" }), "no known format"],
    ["no content", withData({ "record.json": undefined }), "is missing"],
    ["no gzip", packed(Buffer.from("plain text")), "damaged"],
    ["cut gzip", packed(gzipSync('{"entries":[]}').subarray(0, -4)), "damaged"],
    ["no label", { ...head, metadata: { name: head.metadata.name } }, "not its label"],
  ])("%s", (_what, damaged, text) => {
    expect(() => decodeRecord(app, damaged, [])).toThrow(problem("DAMAGED_RECORD", text));
  });

  test("shards that are missing, swapped or another record's", () => {
    const { head: sharded, shards } = encode(bulk(2000));
    const [other] = encode(bulk(1000, "other")).shards;
    for (const parts of [[shards[0], undefined], [shards[0]], shards.toReversed(), [other, shards[1]]]) {
      expect(() => decodeRecord(app, sharded, parts)).toThrow(problem("DAMAGED_RECORD", "damaged"));
    }
  });
});

test("a newer format is not taken for damage", () => {
  const newer = { ...head, data: { format: "3", other: "content" } };
  expect(() => decodeRecord(app, newer, [])).toThrow(problem("NEWER_FORMAT", "format 3"));
});

test("a head can name nothing but shards", () => {
  expect(shardNamesIn(withData({ shards: "settings,../secrets/db,,davit.shard.0a" }))).toEqual([
    "davit.shard.0a",
  ]);
});

describe("names", () => {
  test.each(["a", "platform.test-test", "a".repeat(200)])("%j is an app name", (name) => {
    expect(checkName({ ...app, name })).toEqual({ ...app, name });
  });

  test.each(["", "Web", "a_b", "-a", "a.", "a..b", "a/b", "a,b", "a\n", "a".repeat(201)])(
    "%j is not",
    (name) => {
      expect(() => checkName({ ...app, name })).toThrow(problem("INVALID_OPTION", "app name"));
    },
  );

  test.each(["", "a.b", "a".repeat(64)])("%j is no namespace", (namespace) => {
    expect(() => checkName({ ...app, namespace })).toThrow(problem("INVALID_OPTION", "namespace"));
  });
});
