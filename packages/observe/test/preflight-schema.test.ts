import { samples } from "@davit/testkit";
import { describe, expect, it } from "vitest";
import { hazardsOf } from "../src/preflight/crd-upgrades.ts";

const group = "example.com";
const stored = (crd, storedVersions = ["v1"]) => ({ ...crd, status: { storedVersions } });
const withSize = (size, rest) =>
  samples.crd({ group, schema: { type: "object", properties: { size }, ...rest } });
const between = (before, after) => hazardsOf(stored(before), after).map(({ what }) => what);
const text = { type: "string" };
const count = { type: "integer" };
const listOf = (items) => ({ type: "array", items });

describe("a CRD upgrade", () => {
  it.each([
    [text, undefined, "removes spec.size"],
    [text, count, "changes the type of spec.size from string to integer"],
    [{ type: "number" }, count, "changes the type of spec.size from number to integer"],
    [{ "x-kubernetes-int-or-string": true }, count, "changes the type of spec.size from anything to integer"],
    [text, { ...text, enum: ["s"] }, "limits spec.size to a list of values"],
    [{ ...text, enum: ["s", "m"] }, { ...text, enum: ["s", "l"] }, 'no longer allows "m" for spec.size'],
    [count, { ...count, minimum: 0 }, "gives spec.size a minimum of 0"],
    [{ ...count, minimum: 1 }, { ...count, minimum: 2 }, "raises the minimum of spec.size from 1 to 2"],
    [{ ...text, maxLength: 9 }, { ...text, maxLength: 8 }, "lowers the maxLength of spec.size from 9 to 8"],
    [text, { ...text, default: "s" }, "changes the default of spec.size"],
    [listOf(text), listOf(count), "changes the type of spec.size[] from string to integer"],
    [
      { type: "object", additionalProperties: text },
      { type: "object", additionalProperties: count },
      "changes the type of spec.size.* from string to integer",
    ],
    [
      { type: "object", "x-kubernetes-preserve-unknown-fields": true },
      { type: "object" },
      "drops the undeclared fields of spec.size",
    ],
  ])("is refused from %j to %j", (before, after, what) => {
    const parsed = (crd) => JSON.parse(JSON.stringify(crd));
    expect(between(withSize(before), parsed(withSize(after)))).toEqual([`${what} in version v1`]);
  });

  it.each([
    [text, { ...text, description: "How big." }],
    [count, { type: "number" }],
    [count, { "x-kubernetes-int-or-string": true }],
    [
      { ...text, enum: ["s"] },
      { ...text, enum: ["m", "s"] },
    ],
    [{ ...text, enum: ["s"] }, text],
    [
      { ...count, minimum: 2, maximum: 3 },
      { ...count, minimum: 1, maximum: 2n ** 62n },
    ],
    [text, { ...text, minLength: 0 }],
    [{ type: "object" }, { type: "object", properties: { inner: { type: "object", required: ["name"] } } }],
    [{ type: "object", required: ["name"] }, { type: "object" }],
  ])("passes what only widens (case %#)", (before, after) => {
    expect(between(withSize(before), withSize(after))).toEqual([]);
  });

  it("is refused for a newly required field, and points at its schema", () => {
    const [hazard] = hazardsOf(stored(withSize(text)), withSize(text, { required: ["size"] }));
    expect(hazard.what).toBe("makes spec.size required in version v1");
    expect(hazard.field).toEqual(["spec", "versions", 0, "schema", "openAPIV3Schema", "properties", "spec"]);
  });

  it("sees the removal of a field named like a member of every object", () => {
    const schema = (properties) => samples.crd({ group, schema: { type: "object", properties } });
    expect(between(schema({ constructor: text }), schema({}))).toEqual([
      "removes spec.constructor in version v1",
    ]);
  });

  it("is refused for another scope", () => {
    expect(between(samples.crd({ group }), samples.crd({ group, scope: "Cluster" }))).toEqual([
      "changes its scope from Namespaced to Cluster",
    ]);
  });

  it("may drop only the versions that were never stored", () => {
    const live = stored(samples.crd({ group, versions: ["v3", "v2", "v1"] }), ["v2", "v3"]);
    expect(hazardsOf(live, samples.crd({ group, versions: ["v3"] })).map(({ what }) => what)).toEqual([
      "drops version v2, in which objects may be stored",
    ]);
  });
});
