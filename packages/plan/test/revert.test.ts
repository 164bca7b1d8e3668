import fc from "fast-check";
import { expect, test } from "vitest";
import { revert } from "../src/undo/revert.ts";

const KEYS = ["a", "b", "c", "constructor"];
const owning = (manager, fieldsV1) => ({
  manager,
  operation: manager === "davit" ? "Apply" : "Update",
  fieldsV1,
});
const resource = (fields, ...managedFields) => ({
  apiVersion: "v1",
  kind: "Thing",
  metadata: { name: "x", managedFields },
  ...fields,
});

/** `A=1 B=2`, as a list that is keyed by name. A lower-case name is someone else's. */
function withEnv(text) {
  const env = text
    .split(" ")
    .filter(Boolean)
    .map((pair) => pair.split("="))
    .map(([name, value]) => ({ name, value }));
  const fieldsOf = (test) => ({
    "f:env": Object.fromEntries(
      env
        .filter(({ name }) => test.test(name))
        .map(({ name }) => [`k:{"name":"${name}"}`, { ".": {}, "f:name": {}, "f:value": {} }]),
    ),
  });
  return resource({ env }, owning("davit", fieldsOf(/[A-Z]/)), owning("someone", fieldsOf(/[a-z]/)));
}

test.for([
  ["a value goes back", "A=1", "A=2", "A=2", "A=1"],
  ["an item returns to its place", "A=1 B=1 C=1", "A=1 C=1", "x=1 A=1 C=1", "x=1 A=1 B=1 C=1"],
  ["an added item goes, and someone's stays", "A=1", "A=1 B=1", "A=1 B=1 x=1", "A=1 x=1"],
  ["the old order returns", "A=1 B=1", "B=1 A=1", "B=1 x=1 A=1", "A=1 x=1 B=1"],
  ["an order that the run left alone stays", "A=1 B=1", "A=2 B=1", "B=1 A=2", "B=1 A=1"],
  ["a write that never happened", "A=1 B=1", "A=2", "A=1 B=1", "A=1 B=1"],
  ["a value that has changed again", "A=1 B=1", "A=2 B=2", "A=3 B=2", "A=3 B=1", "env[name=A].value"],
  ["an added item that has changed", "A=1", "A=1 B=1", "A=1 B=2", "A=1 B=2", "env[name=B]"],
  ["an item that has gone since", "A=1 B=1", "A=1 B=2", "A=1", "A=1", "env[name=B]"],
  ["a removed item that is back", "A=1 B=1", "A=1", "A=1 B=2", "A=1 B=2", "env[name=B]"],
  ["a list with a name twice is taken whole", "A=1 A=2", "A=3", "A=3", "A=1 A=2"],
])("%s", ([, before, after, live, expected, ...clashes]) => {
  const result = revert({ before: withEnv(before), after: withEnv(after) }, withEnv(live));
  expect([result.object.env, result.clashes]).toEqual([withEnv(expected).env, clashes]);
});

test("the server's defaults for what the run added go with that", () => {
  const after = resource({ spec: { probe: { port: 80 } } });
  const fields = { "f:spec": { "f:probe": { "f:port": {} } } };
  const live = resource({ spec: { probe: { port: 80, period: 10 } } }, owning("davit", fields));
  expect(revert({ before: resource({ spec: {} }), after }, live).object.spec).toEqual({});
});

test("a value that someone else wrote is theirs, although the run meant to write the same", () => {
  const live = resource({ data: { a: "2" } }, owning("someone", { "f:data": { "f:a": {} } }));
  const copy = { before: resource({ data: { a: "1" } }), after: resource({ data: { a: "2" } }) };
  expect(revert(copy, live).object.data).toEqual({ a: "2" });
});

const aMap = fc.dictionary(fc.constantFrom(...KEYS), fc.constantFrom("1", "2", "3"), {
  noNullPrototype: true,
});
const valueIn = (map, key) => (map && Object.hasOwn(map, key) ? map[key] : undefined);

test("each key is put back if it is as the run left it, and otherwise only by force", () => {
  fc.assert(
    fc.property(aMap, aMap, aMap, fc.boolean(), (was, became, is, force) => {
      const [before, after, live] = [was, became, is].map((data) => resource({ data }));
      const { object, clashes } = revert({ before, after }, live, { force });
      for (const key of KEYS) {
        const [old, written, now] = [was, became, is].map((map) => valueIn(map, key));
        const isClash = old !== written && now !== written && now !== old;
        expect(valueIn(object.data, key)).toBe(old === written || (isClash && !force) ? now : old);
        expect(clashes.includes(`data.${key}`)).toBe(isClash);
      }
    }),
  );
});
