import { equalJson, isObject, refOf } from "@davit/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { rebase } from "../src/index.ts";
import { copy, object, remove } from "./helpers.ts";

// Few keys, so that paths and objects often meet.
const key = fc.constantFrom("spec", "name", "metadata", "kind", "__proto__", "constructor");
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, true, 0, 2n ** 60n, "", "a"),
    fc.array(tie("value"), { maxLength: 3 }),
    fc.dictionary(key, tie("value"), { maxKeys: 3, noNullPrototype: true }),
  ),
}));
const step = fc.oneof(
  key,
  fc.record({ index: fc.constantFrom(-1, 0, 0.5, 1, 2, 1e9) }),
  fc.constantFrom(
    { allIndexes: true },
    { where: { name: "a" } },
    { where: {} },
    { regex: "a|e" },
    { regex: "(" },
  ),
);
const path = fc
  .tuple(fc.constantFrom(["spec"], ["spec"], []), fc.array(step, { maxLength: 3 }))
  .map((parts) => parts.flat());
const sources = fc.array(fc.constantFrom("desired", "live", "result"), { maxLength: 3 });
const rule = fc.oneof(
  path.map(remove),
  fc.tuple(path, sources).map((args) => copy(...args)),
);
const rules = fc.array(rule, { maxLength: 4 });
const desired = value.map((spec) => freeze(object({ spec })));
const live = fc.record({ spec: value, metadata: value, kind: value }).map(freeze);

function freeze(item) {
  if (typeof item === "object" && item !== null) Object.values(Object.freeze(item)).forEach(freeze);
  return item;
}

function hasHole(item) {
  if (item === undefined) return true;
  return (Array.isArray(item) ? [...item] : isObject(item) ? Object.values(item) : []).some(hasHole);
}

const holds = (...args) => fc.assert(fc.property(...args), { numRuns: 2000 });

test("no rule throws, edits its inputs, changes the identity or leaves a hole", () => {
  holds(desired, live, rules, (desired, live, rules) => {
    const result = rebase(desired, live, rules);
    expect(refOf(result)).toEqual(refOf(desired));
    expect(isObject(result.metadata)).toBe(true);
    expect(hasHole(result)).toBe(false);
    expect(result === desired).toBe(equalJson(result, desired));
  });
});

test("copying from an equal object changes nothing", () => {
  holds(desired, path, sources, (desired, path, sources) => {
    expect(rebase(desired, structuredClone(desired), [copy(path, sources)])).toBe(desired);
  });
});

test("once the result is live, the next rebase gives the same result", () => {
  holds(desired, live, path, (desired, live, path) => {
    const result = rebase(desired, live, [copy(path)]);
    expect(equalJson(rebase(desired, result, [copy(path)]), result)).toBe(true);
  });
});
