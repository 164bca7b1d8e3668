import { describe, expect, test } from "vitest";
import { obstacleIn } from "../src/index.ts";
import { codesOf, entry, KEEP, object, ops, ours, pending, planOf, problemsOf, times } from "./support.ts";

const maps = (count) => times(count, (index) => `ConfigMap c${index}`);
const massDelete = (scene) => planOf(scene).massDelete;

describe("empty input", () => {
  test.each([[[]], [maps(1)], [maps(20)]])("is refused, whatever is recorded (%#)", (has) => {
    expect(problemsOf({ input: [], has, allowMassDelete: true, allowDelete: ["ConfigMap"] })).toMatchObject([
      { code: "EMPTY_INPUT", hint: expect.stringContaining("--allow-empty") },
    ]);
  });

  test("names the blank files", () => {
    expect(problemsOf({ input: [], blank: ["out.yaml"] })[0].message).toContain("out.yaml");
  });

  test("needs only its own flag, which leaves holds in force", () => {
    const plan = planOf({ input: [], has: [...maps(3), "PersistentVolumeClaim d"], allowEmpty: true });
    expect(plan.changes.map(({ op }) => op)).toEqual(["delete", "delete", "delete", "hold"]);
    expect([plan.massDelete, plan.apps[0].remove]).toEqual([undefined, false]);
  });

  test("removing an app needs no consent", () => {
    expect(planOf({ has: maps(20) })).toMatchObject({ massDelete: undefined, apps: [{ remove: true }] });
  });
});

describe("a blank file beside good ones", () => {
  const scene = { input: maps(5), blank: ["a.yaml", "b.yaml"] };

  test("stops even a single prune, naming each file", () => {
    expect(problemsOf({ ...scene, has: maps(6), allowMassDelete: true })).toMatchObject([
      { code: "EMPTY_INPUT", source: { file: "a.yaml" } },
      { code: "EMPTY_INPUT", source: { file: "b.yaml" } },
    ]);
  });

  test.each([
    ["nothing is dropped", []],
    ["what is dropped is held", ["PersistentVolumeClaim d"]],
    ["what is dropped is kept", [ours("Secret s", KEEP)]],
  ])("is fine if %s", (_, dropped) => {
    expect(codesOf({ ...scene, has: [...maps(5), ...dropped] })).toEqual([]);
  });

  test("prunes with --allow-empty, which is no consent to a mass delete", () => {
    expect(ops({ ...scene, has: maps(6), allowEmpty: true })).toContain("delete ConfigMap c5");
    expect(massDelete({ ...scene, has: maps(20), allowEmpty: true })).toEqual({ count: 15, recorded: 20 });
  });
});

describe("a mass delete", () => {
  test.each([
    [2, 3, false],
    [3, 4, true],
    [3, 5, true],
    [3, 6, false],
    [10, 20, false],
    [11, 20, true],
    [11, 21, true],
  ])("pruning %i of %i needs consent: %s", (count, recorded, needed) => {
    const scene = { input: maps(recorded - count), has: maps(recorded) };
    expect(massDelete(scene)).toEqual(needed ? { count, recorded } : undefined);
    expect(massDelete({ ...scene, allowMassDelete: true })).toBeUndefined();
  });

  test.each([
    ["one object", maps(1), 1],
    ["two", maps(2), 2],
    ["one beside a claim that is held", [...maps(1), "PersistentVolumeClaim d"], 1],
  ])("is an input that shares nothing with an app of %s", (_, has, count) => {
    expect(massDelete({ input: ["Secret other"], has })).toEqual({ count, recorded: has.length });
  });

  test("is not the end of an earlier run's hold", () => {
    const live = ours("ConfigMap c");
    const record = [entry(live, { held: "it is still used" })];
    expect(massDelete({ input: ["Secret other"], record, live: [live] })).toBeUndefined();
  });

  test("is not hidden by new objects, nor by those that a failed run never created", () => {
    const input = times(10, (index) => `Secret s${index}`);
    expect(massDelete({ input, has: maps(3), record: input.map(pending) })).toEqual({
      count: 3,
      recorded: 3,
    });
  });

  test("counts a claim only if it would go", () => {
    const scene = { input: maps(1), has: times(3, (index) => `PersistentVolumeClaim d${index}`) };
    expect(massDelete(scene)).toBeUndefined();
    expect(massDelete({ ...scene, allowDelete: ["pvc"] })).toEqual({ count: 3, recorded: 3 });
  });

  test("says how many, and names the flag", () => {
    expect(obstacleIn({ massDelete: { count: 18, recorded: 20 } })).toMatchObject({
      code: "MASS_DELETE",
      message: expect.stringContaining("18 of the 20"),
      hint: expect.stringContaining("--allow-mass-delete"),
    });
  });

  test.each([
    ["Job", "Complete", "True", false],
    ["Job", "Failed", "True", false],
    ["Job", "Complete", "False", true],
    ["Job", "Suspended", "True", true],
    ["Widget", "Complete", "True", true],
  ])("a %s with %s=%s counts: %s", (kind, type, status, counts) => {
    const has = times(3, (index) =>
      ours(object(`${kind} j${index}`, { status: { conditions: [{ type, status }] } })),
    );
    expect(massDelete({ input: maps(1), has }) !== undefined).toBe(counts);
  });
});

describe("superseded objects", () => {
  const suffixed = (suffix, kind = "ConfigMap") => ["a", "b", "c"].map((stem) => `${kind} ${stem}${suffix}`);
  const madeOn = (day, title) => ours(title, { creationTimestamp: `2025-01-0${day}T00:00:00Z` });

  test.each([
    ["-ver-1", "-ver-2"],
    ["-v9", "-v10"],
    ["-7g2hk9t4bf", "-mkhtgbcdfg"],
    [".3fa9c01", ".deadbee"],
  ])("%s followed by %s does not count", (old, next) => {
    expect(massDelete({ input: suffixed(next), has: suffixed(old) })).toBeUndefined();
  });

  test("do not count when a failed run has already created their successors", () => {
    const has = [
      ...suffixed("-v1"),
      ...suffixed("-v2").map((title) => madeOn(2, title)),
      "Secret a",
      "Secret b",
    ];
    expect(massDelete({ input: suffixed("-v2"), has })).toBeUndefined();
  });

  test("every older version is superseded by the newest", () => {
    const has = times(6, (index) => `ConfigMap c-ver-${index + 1}`);
    expect(massDelete({ input: ["ConfigMap c-ver-7"], has })).toBeUndefined();
  });

  test.each([
    ["words", suffixed("-green"), suffixed("-blue")],
    ["numbers", suffixed("-2"), suffixed("-1")],
    ["another kind", suffixed("-v2", "Secret"), suffixed("-v1")],
  ])("a rename to %s counts", (_, input, has) => {
    expect(massDelete({ input, has })).toEqual({ count: 3, recorded: 3 });
  });

  test("siblings that only look like hashes still count", () => {
    const has = times(20, (index) => `ConfigMap tenant-acme${index}`);
    expect(massDelete({ input: has.slice(0, 2), has })).toEqual({ count: 18, recorded: 20 });
    expect(massDelete({ input: ["ConfigMap tenant-acme99"], has })).toEqual({ count: 19, recorded: 20 });
  });

  test("the order of the input does not decide what is superseded", () => {
    const has = [...[1, 2, 3].map((day) => madeOn(day, `ConfigMap c-v${day}`)), "Secret a", "Secret b"];
    const input = ["ConfigMap c-v9", "ConfigMap c-v2"];
    expect([input, input.toReversed()].map((order) => massDelete({ input: order, has }))).toEqual([
      undefined,
      undefined,
    ]);
  });
});
