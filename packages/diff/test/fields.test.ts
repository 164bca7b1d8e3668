import { equalJson, formatPath, parseJson, valueAt } from "@davit/core";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { diff } from "../src/index.ts";
import { configMap, env, smallJson, widget } from "./objects.ts";

const summary = (before, after) =>
  diff(before, after).fields.map(({ op, path }) => `${op} ${formatPath(path)}`);
const listSummary = (before, after) => summary(widget(before), widget(after));

describe("what counts as a change", () => {
  it("leaves out the server's bookkeeping and the status", () => {
    const stamped = (n) => ({
      ...widget(
        { size: 1 },
        {
          uid: `u${n}`,
          resourceVersion: `${n}`,
          generation: n,
          creationTimestamp: `202${n}-01-01T00:00:00Z`,
          selfLink: `/${n}`,
          managedFields: [{ manager: `m${n}` }],
        },
      ),
      status: { n },
    });
    const bare = widget({ size: 1 });
    expect(diff(stamped(1), stamped(2))).toStrictEqual({ fields: [], before: bare, after: bare });
  });

  it("does not count the order of keys, or keys that hold undefined", () => {
    expect(listSummary({ a: 1, b: 2, c: undefined }, { b: 2, a: 1 })).toEqual([]);
  });

  it.each([
    ["finalizers", ["example.com/hold"]],
    ["ownerReferences", [{ apiVersion: "v1", kind: "Pod", name: "p", uid: "1" }]],
    ["labels", { tier: "web" }],
    ["annotations", { note: "" }],
  ])("counts metadata.%s", (field, value) => {
    expect(summary(widget({}), widget({}, { [field]: value }))).toEqual([`add metadata.${field}`]);
  });

  it("counts bookkeeping names anywhere else", () => {
    expect(listSummary({ status: 1, metadata: { uid: 1 } }, { status: 2, metadata: { uid: 2 } })).toEqual([
      "change spec.metadata.uid",
      "change spec.status",
    ]);
  });

  it.each([
    ["long integers one apart", 9007199254740992n, 9007199254740993n],
    ["a number and its text", 1, "1"],
    ["null and empty text", null, ""],
    ["an empty map and an empty list", {}, []],
  ])("tells apart %s", (_name, before, after) => {
    expect(diff(widget(before), widget(after)).fields).toEqual([
      { path: ["spec"], op: "change", before, after },
    ]);
  });

  it("treats __proto__ and constructor as ordinary keys", () => {
    expect(summary(configMap({}), configMap(parseJson('{"__proto__":"a","constructor":"b"}')))).toEqual([
      "add data.__proto__",
      "add data.constructor",
    ]);
  });

  it("gives a create or a delete as one change at the root", () => {
    const object = configMap({ a: "1" });
    expect(diff(undefined, object)).toStrictEqual({
      fields: [{ path: [], op: "add", after: object }],
      after: object,
    });
    expect(diff(object, undefined)).toStrictEqual({
      fields: [{ path: [], op: "remove", before: object }],
      before: object,
    });
    expect(diff(undefined, undefined)).toStrictEqual({ fields: [] });
  });
});

describe("lists", () => {
  const port = (containerPort, protocol, more = {}) => ({ containerPort, protocol, ...more });
  const mount = (mountPath, more = {}) => ({ name: "config", mountPath, ...more });

  it.each([
    ["an inserted item", env({ A: "1", C: "3" }), env({ A: "1", B: "2", C: "3" }), ["add spec[1]"]],
    [
      "a removal beside an edit",
      env({ A: "1", B: "2" }),
      env({ B: "3" }),
      ["remove spec[0]", "change spec[0].value"],
    ],
    ["a new order", env({ A: "1", B: "2" }), env({ B: "2", A: "1" }), ["change spec"]],
    [
      "one port under two protocols",
      [port(53, "UDP")],
      [port(53, "TCP"), port(53, "UDP", { hostPort: 53 })],
      ["add spec[0]", "add spec[1].hostPort"],
    ],
    [
      "one volume mounted twice",
      [mount("/b")],
      [mount("/a"), mount("/b", { readOnly: true })],
      ["add spec[0]", "add spec[1].readOnly"],
    ],
    ["an inserted argument", ["-a", "-c", "-d"], ["-a", "-b", "-c", "-d"], ["add spec[1]"]],
    ["a removed argument", ["-a", "-b", "-c"], ["-b", "-c"], ["remove spec[0]"]],
    ["swapped arguments", ["-a", "-b"], ["-b", "-a"], ["change spec[0]", "change spec[1]"]],
    ["a repeated name", [...env({ A: "1" }), ...env({ A: "2" })], env({ A: "2" }), ["remove spec[0]"]],
  ])("reports %s", (_name, before, after, expected) => {
    expect(listSummary(before, after)).toEqual(expected);
  });
});

it("finds a change exactly when the objects differ, and says where its new value is", () => {
  fc.assert(
    fc.property(smallJson, smallJson, (before, after) => {
      const result = diff(widget(before), widget(after));
      expect(result.fields.length === 0).toBe(equalJson(before, after));
      for (const change of result.fields.filter(({ op }) => op !== "remove")) {
        expect(valueAt(result.after, change.path)).toBe(change.after);
      }
    }),
    { numRuns: 1000 },
  );
});
