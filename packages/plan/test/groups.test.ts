import { describe, expect, test } from "vitest";
import {
  appId,
  codesOf,
  entry,
  object,
  ops,
  ours,
  planOf,
  print,
  problemsOf,
  refusal,
  refused,
  servedWithout,
  times,
  waitsFor,
  wavesOf,
  widgetCrd,
} from "./support.ts";

const maps = (prefix, count) => times(count, (index) => `ConfigMap ${prefix}${index}`);

describe("an object that moves within a group", () => {
  const live = ours("PersistentVolumeClaim d", { app: "b" });

  test.each(["a", "c"])("to member %s keeps its uid and needs no flag", (name) => {
    const members = {
      a: { input: ["Secret a"] },
      b: { input: ["Secret b"], has: [live] },
      c: { input: ["Secret c"] },
    };
    members[name].input.push("PersistentVolumeClaim d");
    const { changes } = planOf({ members });
    expect(changes.filter(({ op }) => op !== "create")).toMatchObject([
      { op: "update", app: name, from: "app b", seen: { uid: live.metadata.uid } },
    ]);
  });

  test("is listed by both members until the move is written", () => {
    const { apps } = planOf({ members: { b: { has: [live] }, c: { input: ["PersistentVolumeClaim d"] } } });
    expect(apps.map(({ record, remove }) => [record.entries, remove])).toEqual([
      [[entry(live)], true],
      [[entry(live)], false],
    ]);
  });

  test("stays adopted", () => {
    const members = {
      b: { record: [entry(live, { adopted: true })] },
      c: { input: ["PersistentVolumeClaim d"] },
    };
    expect(planOf({ members, live: [live] }).apps[1].record.entries).toMatchObject([{ adopted: true }]);
  });

  test("is deleted once, by its owner, if a killed run left it in both records", () => {
    const moved = ours("Secret ops/s", { app: "b" });
    const members = { a: { has: ["Namespace ops"], record: [entry(moved)] }, b: { has: [moved] } };
    expect(planOf({ members }).changes.map((change) => `${change.app}: ${print(change)}`)).toEqual([
      "a: delete Namespace ops",
      "a: release Secret ops/s: taken",
      "b: delete Secret ops/s",
    ]);
  });
});

test("a renamed folder deletes nothing and needs no consent", () => {
  const plan = planOf({ members: { new: { input: maps("c", 5) }, old: { has: maps("c", 5) } } });
  expect(plan.changes.map(({ op }) => op)).toEqual(times(5, () => "update"));
  expect([plan.massDelete, plan.waves]).toEqual([undefined, []]);
});

test("a Namespace is held for another member's objects", () => {
  const members = { a: { has: ["Namespace ops"] }, b: { input: ["Secret ops/s"] } };
  expect(ops({ members })).toEqual(["hold Namespace ops: contents", "create Secret ops/s"]);
});

describe("consent", () => {
  const big = { input: maps("a", 20), has: maps("a", 20) };

  test("is needed for a member that goes, however small beside the others", () => {
    const { massDelete } = planOf({ members: { a: big, b: { has: maps("b", 1) } } });
    expect(massDelete).toEqual({ count: 1, recorded: 1, apps: ["b"] });
  });

  test("is counted for each member", () => {
    const b = { input: maps("b", 2), has: maps("b", 5) };
    expect(planOf({ members: { a: big, b } }).massDelete).toEqual({ count: 3, recorded: 5, apps: ["b"] });
  });

  test("is not needed for a member that is renamed, even if it loses an object", () => {
    const members = { new: { input: maps("b", 2) }, old: { has: maps("b", 3) } };
    expect(planOf({ members }).massDelete).toBeUndefined();
  });

  test("one empty member stops all", () => {
    expect(codesOf({ members: { a: { input: ["Secret a"] }, b: { input: [] } } })).toEqual(["EMPTY_INPUT"]);
  });

  test("a blank file in one member stops a prune in another", () => {
    const members = { new: { input: maps("c", 4), blank: ["new/c4.yaml"] }, old: { has: maps("c", 5) } };
    expect(problemsOf({ members })).toMatchObject([{ code: "EMPTY_INPUT", source: { file: "new/c4.yaml" } }]);
  });
});

describe("the schedule", () => {
  test("orders one app by its own graph, leaving the rest concurrent", () => {
    const plan = planOf({
      input: ["Deployment ops/web", "ClusterRole r", "Namespace ops", "Secret elsewhere/s"],
    });
    expect(waitsFor(plan, "Deployment ops/web", "Namespace ops")).toBe(true);
    expect(waitsFor(plan, "Secret elsewhere/s", "Namespace ops")).toBe(false);
  });

  test("has a step for an unchanged object, which may not be ready", () => {
    const has = ["Namespace ops", "Secret ops/s"];
    const plan = planOf({ input: [...has, "Secret ops/new"], has });
    expect(waitsFor(plan, "Secret ops/s", "Namespace ops")).toBe(true);
    expect(waitsFor(plan, "Secret ops/new", "Namespace ops")).toBe(true);
  });

  test("of an app with nothing to write has steps only for what is not ready, and no order", () => {
    const input = ["Namespace ops", "Deployment ops/web", "StatefulSet ops/db"];
    const { steps } = planOf({ input, has: input });
    const waited = ["apps/Deployment/ops/web", "apps/StatefulSet/ops/db"];
    expect(steps).toEqual([
      ...waited.map((id) => ({ id, after: [] })),
      { id: expect.any(String), after: waited },
    ]);
  });

  test("starts a member after all of the one before, even across a removed member", () => {
    const [first, last] = [
      ["Secret a", "Deployment a"],
      ["Secret c", "Deployment c"],
    ];
    const plan = planOf({ members: { a: { input: first }, b: { has: ["Secret b"] }, c: { input: last } } });
    for (const later of last) for (const earlier of first) expect(waitsFor(plan, later, earlier)).toBe(true);
    expect(new Set(plan.steps.map(({ id }) => id)).size).toBe(plan.steps.length);
  });

  test("refuses a cycle", () => {
    const needing = (name, other) =>
      object(`Secret ${name}`, {
        metadata: { annotations: { "config.kubernetes.io/depends-on": `/namespaces/shop/Secret/${other}` } },
      });
    expect(codesOf({ input: [needing("a", "b"), needing("b", "a")] })).toEqual(["ORDER_CYCLE"]);
  });

  test("deletes members in reverse, and any member's Namespace last", () => {
    const members = { a: { has: ["Secret ops/a"] }, b: { has: ["Namespace ops", "Secret ops/b"] } };
    expect(wavesOf(planOf({ members }))).toEqual([["Secret ops/b"], ["Secret ops/a"], ["Namespace ops"]]);
  });

  test("leaves held objects out of the waves", () => {
    expect(wavesOf(planOf({ has: ["Secret s", "PersistentVolumeClaim d"] }))).toEqual([["Secret s"]]);
  });
});

test("an earlier member's Namespace and CRD explain a later member's objects", () => {
  const members = {
    a: { input: ["Namespace ops", widgetCrd()] },
    b: { input: ["Secret ops/s", "Widget w"] },
  };
  const answers = { "Secret ops/s": refused(refusal(404, 'namespaces "ops" not found')) };
  const { changes } = planOf({ members, answers, served: servedWithout("Widget") });
  expect(changes.flatMap(({ deferred }) => deferred?.name ?? [])).toEqual(["ops", "widgets.example.com"]);
});

test("a kind whose CRD only a later member brings is refused before any write", () => {
  const members = { a: { input: ["Widget w"] }, b: { input: [widgetCrd()] } };
  expect(problemsOf({ members, served: servedWithout("Widget") })).toMatchObject([
    { source: { file: "a.yaml" } },
  ]);
});

test("an app that joins a group is written even if no object changes", () => {
  const scene = { input: ["Secret s"], has: ["Secret s"] };
  const joined = { record: { group: "all" } };
  expect(planOf({ ...scene, group: appId("all") }).apps).toMatchObject([{ ...joined, unsettled: true }]);
  expect(planOf({ ...scene, stored: { group: "all" } }).apps).toMatchObject([
    { ...joined, unsettled: false },
  ]);
});
