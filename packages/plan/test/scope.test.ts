import { describe, expect, test } from "vitest";
import { hasChanges } from "../src/index.ts";
import { preparedOps, preparedPlanOf } from "./prepared-support.ts";
import { codesOf, HELM, object, ours, ownedBy, theirs, times, titleOf } from "./support.ts";

const annotated = (title, name) =>
  object(title, { metadata: { annotations: { [`kapp.k14s.io/${name}`]: "" } } });
const recorded = ({ apps: [{ record }] }) => record.entries.map(({ ref }) => titleOf(ref)).sort();

describe.each([
  ["filtered", (title) => ({ input: [title], filter: () => false })],
  ["ignored", (title) => ({ input: [annotated(title, "noop")] })],
  ["external", (title) => ({ input: [annotated(title, "exists")] })],
])("an object that is %s", (reason, sceneOf) => {
  const scene = sceneOf("Secret token");

  test.each([
    ["absent", {}, []],
    ["nobody's", { live: [theirs("Secret token")] }, []],
    ["another tool's", { live: [theirs("Secret token", HELM)] }, []],
    ["the app's", { has: ["Secret token"] }, ["Secret token"]],
  ])("and %s is not written, and keeps its standing", (_, more, entries) => {
    expect(preparedOps({ ...scene, ...more })).toEqual([`skip Secret token: ${reason}`]);
    expect(recorded(preparedPlanOf({ ...scene, ...more }))).toEqual(entries);
  });

  test("holds the owner that would take it along", () => {
    const owner = ours("Widget maker");
    const has = [owner, ours("Secret token", ownedBy(owner))];
    expect(preparedOps({ ...scene, has })).toContain("hold Widget maker: dependents");
  });
});

describe("what is out of scope", () => {
  test("stays in the record, and is no change", () => {
    const plan = preparedPlanOf({
      input: ["Service web"],
      has: ["Service web", "Secret a"],
      outOfScope: ["Secret a"],
    });
    expect([hasChanges(plan), recorded(plan)]).toEqual([false, ["Secret a", "Service web"]]);
  });

  test("holds its Namespace and its owner, whatever is allowed", () => {
    const owner = ours("Widget maker");
    const has = [owner, ours("Secret made", ownedBy(owner)), "Namespace ops", "Secret ops/a"];
    const scene = { input: ["Service web"], has, outOfScope: ["Secret made", "Secret ops/a"] };
    const { changes } = preparedPlanOf({ ...scene, allowDelete: ["Namespace", "Widget"] });
    expect(changes.map(({ op }) => op).sort()).toEqual(["create", "hold", "hold", "retain", "retain"]);
  });

  test("counts as recorded, and not as pruned", () => {
    const [inside, outside] = ["in", "out"].map((side) => times(3, (index) => `Secret ${side}-${index}`));
    const scene = { input: ["Service web"], has: ["Service web", ...inside, ...outside] };
    expect(preparedPlanOf(scene).massDelete).toEqual({ count: 6, recorded: 7 });
    expect(preparedPlanOf({ ...scene, outOfScope: outside }).massDelete).toBeUndefined();
  });

  test.each([
    [["Secret a"], false],
    [[], true],
  ])("with %j left, a delete removes the record: %s", (outOfScope, remove) => {
    expect(preparedPlanOf({ has: ["Secret a", "Secret b"], outOfScope }).apps[0].remove).toBe(remove);
  });
});

test.each([
  ["drops one", (objects) => objects.slice(1)],
  ["reorders them", (objects) => objects.toReversed()],
  ["renames one", ([first]) => [first, { desired: object("Secret c") }]],
])("an edit that %s is refused", (_, change) => {
  const edit = (objects) => change(objects).map(({ desired }) => desired);
  expect(codesOf(() => preparedPlanOf({ input: ["Secret a", "Secret b"], edit }))).toEqual([
    "INVALID_OPTION",
  ]);
});
