import { refKey, refOf } from "@davit/core";
import { describe, expect, test } from "vitest";
import { hasChanges, makePlan, markOf } from "../src/index.ts";
import {
  changeOf,
  edit,
  entry,
  HELM,
  markedFor,
  object,
  ops,
  ours,
  ownedBy,
  pending,
  planOf,
  print,
  problemsOf,
  TERMINATING,
  theirs,
  UNMARKED,
  worldOf,
} from "./support.ts";

const title = "ConfigMap a";
const input = [title];

describe("a wanted object", () => {
  test.each([
    ["that is absent is created", {}, "create"],
    ["that was deleted by hand is created again", { record: [entry(ours(title))] }, "create"],
    ["that is recorded and as declared is unchanged", { has: [title] }, "unchanged"],
    ["that differs is updated", { has: [ours(object(title, { data: { k: "old" } }))] }, "update"],
    ["that lost its label is repaired", { has: [ours(title, UNMARKED)] }, "update"],
    ["that a killed run created is ours", { record: [pending(title)], live: [ours(title)] }, "unchanged"],
    ["that nobody owns is adopted", { live: [theirs(title)] }, "adopt"],
    ["that only has a copy of our label is adopted", { live: [theirs(title, markedFor("web"))] }, "adopt"],
    [
      "that was replaced by hand is adopted",
      { record: [entry(ours(title))], live: [theirs(title)] },
      "adopt",
    ],
    [
      "that a stranger created while ours was pending is adopted",
      { record: [pending(title)], live: [theirs(title, markedFor("web"))] },
      "adopt",
    ],
  ])("%s", (_, scene, op) => {
    expect(ops({ input, ...scene })).toEqual([`${op} ${title}`]);
  });

  test("that is terminating is created once it has gone", () => {
    const live = ours(title, TERMINATING);
    expect(changeOf({ input, has: [live] }, title)).toMatchObject({
      op: "create",
      replaces: live.metadata.uid,
    });
  });

  test("that declares another tool's annotations itself does not belong to that tool", () => {
    const exported = object(title, { metadata: HELM });
    expect(ops({ input: [exported], has: [ours(exported)] })).toEqual([`unchanged ${title}`]);
    expect(ops({ has: [ours(exported)] })).toEqual([`delete ${title}`]);
  });
});

describe.each([
  ["davit app other in namespace shop", ours(title, { app: "other" })],
  ["Helm release shop/db", theirs(title, HELM)],
  ["mlp", theirs(title, { manager: "mlp" })],
  ["Widget/w", theirs(title, ownedBy(theirs("Widget w")))],
])("an object of %s", (owner, live) => {
  test("is refused, naming the owner and the flag", () => {
    expect(problemsOf({ input, live: [live] })).toMatchObject([
      {
        code: "OWNED_ELSEWHERE",
        message: expect.stringContaining(owner),
        hint: expect.stringContaining("--take-ownership"),
        source: { line: 1 },
      },
    ]);
  });

  test("is taken on request, under its uid and with no hold on its later deletion", () => {
    const { changes, apps } = planOf({ input, live: [live], takeOwnership: true });
    expect(changes).toMatchObject([{ op: "adopt", from: owner, seen: { uid: live.metadata.uid } }]);
    expect(apps[0].record.entries).toEqual([entry(live)]);
  });
});

test("a recorded object that another app has taken is not silently taken back", () => {
  const has = [edit(ours(title), markedFor("other"))];
  expect(problemsOf({ input, has })).toMatchObject([{ code: "OWNED_ELSEWHERE" }]);
});

describe("the record's own Namespace", () => {
  const scene = { input: ["Namespace shop"], stored: { revision: undefined } };

  test("is ours if a killed run created it before the record", () => {
    expect(ops({ ...scene, live: [ours("Namespace shop")] })).toEqual(["unchanged Namespace shop"]);
  });

  test("is adopted if someone else created it", () => {
    expect(ops({ ...scene, live: [theirs("Namespace shop")] })).toEqual(["adopt Namespace shop"]);
  });
});

describe("one object under two addresses", () => {
  const live = ours("Widget w");

  test("a new version is an update, never a prune", () => {
    expect(ops({ input: ["Widget w"], has: [{ ...live, apiVersion: "example.com/v1beta1" }] })).toEqual([
      "update Widget w",
    ]);
  });

  test("a new group moves the entry and prunes nothing", () => {
    const old = { ...live, apiVersion: "example.org/v1" };
    const { changes, apps } = planOf({ input: ["Widget w"], has: [old], live: [live] });
    expect(changes.map(print)).toEqual(["unchanged Widget w"]);
    expect(apps[0].record.entries).toEqual([entry(live)]);
  });

  test("two manifests for one uid are duplicates", () => {
    const twin = ours("Event w", { uid: live.metadata.uid });
    expect(problemsOf({ input: ["Widget w", "Event w"], has: [live], live: [twin] })).toMatchObject([
      { code: "DUPLICATE_RESOURCE", source: { line: 2 }, message: expect.stringContaining("web.yaml:1") },
    ]);
  });
});

test("a recorded object that was not read stops the plan", () => {
  const world = worldOf({ input, has: [title, "Secret b"] });
  world.live.delete(refKey(refOf(object("Secret b"))));
  expect(() => makePlan(world)).toThrow("Secret/b (shop) was not observed");
});

test.each([
  [false, "nothing differs", { input, has: [title] }],
  [false, "an object is only held", { input, has: [title, "PersistentVolumeClaim d"] }],
  [false, "a removed app is only left with held objects", { has: ["PersistentVolumeClaim d"] }],
  [true, "an object is adopted", { input, live: [theirs(title)] }],
  [true, "an object is released", { input, has: [title, ours("Secret s", UNMARKED)] }],
  [true, "an empty record is removed", {}],
])("hasChanges is %s when %s", (expected, _, scene) => {
  expect(hasChanges(planOf(scene))).toBe(expected);
});

test("long names get distinct marks that are valid label values", () => {
  const marks = ["a", "b"].map((end) =>
    markOf({ namespace: "n".repeat(63), name: `${"x".repeat(60)}${end}` }),
  );
  expect(marks[0]).not.toBe(marks[1]);
  for (const mark of marks) expect(mark).toMatch(/^[a-z0-9][\w.-]{0,61}[a-z0-9]$/);
});
