import { equalJson, parseJson, stringifyJson } from "@davit/core";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { diff, formatDiff } from "../src/index.ts";
import { configMap, env, secret, smallJson, widget } from "./objects.ts";

const masking = (path, match = { type: "is" }) => ({ maskRules: [{ match, path }] });
const everythingShown = (result) => stringifyJson(result) + formatDiff(result, { context: Infinity });

describe("Secrets", () => {
  it("shows which keys were added, removed and changed, and no value", () => {
    const result = diff(
      secret({ data: { same: "c2FtZQ==", gone: "Z29uZQ==", key: "b2xk" } }),
      secret({ data: { same: "c2FtZQ==", fresh: "ZnJlc2g=", key: "bmV3" } }),
    );
    expect(result.fields).toStrictEqual([
      { path: ["data", "fresh"], op: "add", after: "***" },
      { path: ["data", "gone"], op: "remove", before: "***" },
      { path: ["data", "key"], op: "change", before: "*** (before)", after: "*** (after)" },
    ]);
    expect(result.before.data).toEqual({ same: "***", gone: "***", key: "*** (before)" });
    expect(result.after.data).toEqual({ same: "***", fresh: "***", key: "*** (after)" });
  });

  it("gives the same result whatever the values are", () => {
    const changing = (from, to) => diff(secret({ data: { key: from } }), secret({ data: { key: to } }));
    fc.assert(
      fc.property(smallJson, smallJson, (from, to) => {
        expect(changing(from, to)).toEqual(changing("x", equalJson(from, to) ? "x" : "y"));
      }),
    );
  });

  it.each([
    ["stringData", { stringData: { key: "hunter2" } }],
    ["text where the map belongs", { stringData: "hunter2" }],
    ["a list where the map belongs", { data: ["hunter2"] }],
    ["a map where the text belongs", { stringData: { key: { hunter2: "hunter2" } } }],
    ["a key named __proto__", { data: parseJson('{"__proto__":"hunter2"}') }],
  ])("masks %s in a create, an update and a delete", (_name, fields) => {
    const [object, other] = [secret(fields), secret({ data: { key: "eA==" }, stringData: null })];
    for (const result of [diff(undefined, object), diff(other, object), diff(object, undefined)]) {
      expect(result.fields).not.toEqual([]);
      expect(everythingShown(result)).not.toContain("hunter2");
    }
  });
});

describe("mask rules", () => {
  const spec = { auth: { user: "root", token: "t0k" }, env: env({ MODE: "dev", KEY: "k3y" }) };

  it.each([
    ["each value of a map", ["auth"], { auth: { user: "***", token: "***" } }],
    ["a scalar", ["auth", "token"], { auth: { user: "root", token: "***" } }],
    ["a whole list", ["env"], { env: "***" }],
    ["every item", ["env", { allIndexes: true }, "value"], { env: env({ MODE: "***", KEY: "***" }) }],
    ["an item by index", ["env", { index: 0 }, "value"], { env: env({ MODE: "***", KEY: "k3y" }) }],
    [
      "an item by key",
      ["env", { where: { name: "KEY" } }, "value"],
      { env: env({ MODE: "dev", KEY: "***" }) },
    ],
    ["nothing at a missing path", ["auth", "user", { index: 3 }, "x"], {}],
  ])("masks %s", (_name, path, expected) => {
    expect(diff(undefined, widget(spec), masking(["spec", ...path])).after.spec).toEqual({
      ...spec,
      ...expected,
    });
  });

  it("leaves other kinds alone", () => {
    const options = masking(["data"], { type: "is", kind: "Widget" });
    expect(diff(undefined, configMap({ a: "1" }), options).after.data).toEqual({ a: "1" });
  });

  it("masks both objects when only one matches", () => {
    const marked = configMap({ key: "hunter2" }, { annotations: { private: "" } });
    const options = masking(["data"], { type: "annotated", keys: ["private"] });
    const result = diff(configMap({ key: "hunter2", old: "hunter2" }), marked, options);
    expect(everythingShown(result)).not.toContain("hunter2");
  });

  it("follows a masked item that moves, and does not call it changed", () => {
    const before = widget(env({ KEY: "hunter2" }));
    const after = widget(env({ MODE: "dev", KEY: "hunter2" }));
    const result = diff(before, after, masking(["spec", { index: 0 }, "value"]));
    expect(result.fields).toEqual([{ path: ["spec", 0], op: "add", after: { name: "MODE", value: "***" } }]);
    expect(everythingShown(result)).not.toContain("hunter2");
  });

  it("sees a swap of items whose names are masked too", () => {
    const [before, after] = [widget(env({ A: "1", B: "1" })), widget(env({ B: "1", A: "1" }))];
    expect(diff(before, after, masking(["spec", { allIndexes: true }])).fields).not.toEqual([]);
  });

  it("masks another tool's copy of the manifest", () => {
    const annotations = { "kapp.k14s.io/original": '{"spec":{"token":"hunter2"}}', note: "plain" };
    const result = diff(widget({ token: "x" }, { annotations }), undefined, masking(["spec", "token"]));
    expect(result.before.metadata.annotations).toEqual({ "kapp.k14s.io/original": "***", note: "plain" });
  });

  it("never invents or hides a change, and leaves its input untouched", () => {
    const step = fc.constantFrom(
      "name",
      "value",
      { index: 0 },
      { allIndexes: true },
      { where: { name: "a" } },
    );
    fc.assert(
      fc.property(smallJson, smallJson, fc.array(step, { maxLength: 3 }), (before, after, path) => {
        const original = stringifyJson([before, after]);
        const options = masking(["spec", ...path]);
        expect(diff(widget(before), widget(after), options).fields.length === 0).toBe(
          equalJson(before, after),
        );
        expect(diff(widget(before), widget(structuredClone(before)), options).fields).toEqual([]);
        expect(stringifyJson([before, after])).toBe(original);
      }),
      { numRuns: 2000 },
    );
  });
});
