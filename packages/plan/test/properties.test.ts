import { refKey, refOf } from "@davit/core";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { guard, makePlan } from "../src/index.ts";
import { isUpsert } from "../src/model/change.ts";
import {
  appId,
  codesOf,
  edit,
  entry,
  HELM,
  KEEP,
  markedFor,
  object,
  ours,
  ownedBy,
  pending,
  planOf,
  surroundingsOf,
  theirs,
  titleOf,
  UNMARKED,
  widgetCrd,
  worldOf,
} from "./support.ts";

const POOL = [
  widgetCrd(),
  ...[
    "Namespace shop",
    "Namespace ops",
    "Widget a",
    "Widget ops/b",
    "StatefulSet a",
    "ConfigMap c-v1",
    "ConfigMap c-v2",
    "ConfigMap c-v3",
    "Secret ops/s",
    "Pod ops/p",
    "PersistentVolumeClaim d",
    "PersistentVolumeClaim ops/e",
  ].map((title) => object(title)),
];
const KINDS = [...new Set(POOL.map(({ kind }) => kind))];
const MEMBERS = ["a", "b"];
const RUNS = { numRuns: 200 };

const listed = (live, more) => ({ live, entry: entry(live, more) });
const unlisted = (live) => ({ live });

/** What can have happened to an object. Each gives what is in the cluster and what is in the record. */
const HISTORIES = {
  deployed: (item, app) => listed(ours(item, { app })),
  interrupted: (item, app) => ({ live: ours(item, { app }), entry: pending(item) }),
  adopted: (item, app) => listed(ours(item, { app }), { adopted: true }),
  kept: (item, app) => listed(ours(item, { app, ...KEEP })),
  unmarked: (item, app) => listed(ours(item, { app, ...UNMARKED })),
  moved: (item) => listed(ours(item, { app: "other" })),
  claimed: (item, app) => listed(ours(item, { app, ...HELM })),
  replaced: (item, app) => ({ live: theirs(item, markedFor(app)), entry: entry(ours(item)) }),
  raced: (item, app) => ({ live: theirs(item, markedFor(app)), entry: pending(item) }),
  copied: (item, app) => unlisted(theirs(item, markedFor(app))),
  forgotten: (item, app) => unlisted(ours(item, { app })),
  deleted: (item) => ({ entry: entry(ours(item)) }),
  absent: () => ({}),
};
const DELETABLE = ["deployed", "interrupted", "adopted"];

const fates = fc.tuple(
  ...POOL.map((item, index) =>
    fc.record({
      item: fc.constant(item),
      history: fc.oneof(fc.constantFrom("deployed", "absent"), fc.constantFrom(...Object.keys(HISTORIES))),
      app: fc.constantFrom(...MEMBERS),
      wantedBy: fc
        .option(fc.constantFrom(...MEMBERS), { nil: undefined, freq: 2 })
        .chain((app) => fc.constantFrom(app, undefined)),
      owner: fc.option(fc.nat(index + 1), { nil: undefined, freq: 2 }),
      day: fc.integer({ min: 1, max: 3 }),
    }),
  ),
);
const selectors = fc.subarray([...KINDS, ...POOL.map(({ kind, metadata }) => `${kind}/${metadata.name}`)]);

/** The objects with their owners, and the scene that they make. */
function unfold(drawn) {
  const plain = drawn.map((fate) => ({ ...fate, ...HISTORIES[fate.history](fate.item, fate.app) }));
  const objects = plain.map((fate) => {
    const owner = plain[fate.owner]?.live;
    const { namespace } = fate.item.metadata;
    const mayOwn = owner && owner.kind !== "Pod" && namespace && owner.metadata.namespace === namespace;
    const metadata = { creationTimestamp: `2025-01-0${fate.day}T00:00:00Z`, ...(mayOwn && ownedBy(owner)) };
    return { ...fate, title: titleOf(refOf(fate.item)), live: fate.live && edit(fate.live, metadata) };
  });
  const memberOf = (name) => {
    const input = objects.filter(({ wantedBy }) => wantedBy === name).map(({ item }) => item);
    const record = objects.flatMap((fate) => (fate.app === name && fate.entry) || []);
    return [name, { input: input.length > 0 ? input : undefined, record }];
  };
  const live = objects.flatMap((fate) => fate.live ?? []);
  return {
    key: JSON.stringify(drawn.map(({ item: _item, ...fate }) => fate)),
    objects,
    scene: { members: Object.fromEntries(MEMBERS.map(memberOf)), live, takeOwnership: true },
  };
}

const worlds = fates.map(unfold);

const plans = new Map();
afterAll(() => plans.clear());

/** Planning is most of the cost here. The laws draw the same worlds from one seed, so they share their plans. */
function planFor({ key, scene }, allowDelete = []) {
  const asked = `${key} ${allowDelete.join()}`;
  if (!plans.has(asked)) plans.set(asked, planOf({ ...scene, allowDelete }));
  return plans.get(asked);
}

const deletesIn = (changes) => changes.filter(({ op }) => op === "delete").map(({ ref }) => titleOf(ref));

/** The objects that Kubernetes removes along with these: their contents and dependents, and theirs. */
function lostWith(titles, objects) {
  const lost = new Set(objects.filter(({ title }) => titles.includes(title)));
  for (const { item, live } of lost) {
    for (const other of objects) {
      const inside = item.kind === "Namespace" && other.item.metadata.namespace === item.metadata.name;
      const instance = item.kind === "CustomResourceDefinition" && other.item.kind === "Widget";
      const owned =
        live && other.live?.metadata.ownerReferences?.some(({ uid }) => uid === live.metadata.uid);
      if (((inside || instance) && (other.live || other.wantedBy)) || owned) lost.add(other);
    }
  }
  return [...lost];
}

test("whatever the flags, only unwanted objects that are provably ours are deleted, by their uid", () => {
  let deletes = 0;
  fc.assert(
    fc.property(worlds, selectors, (world, allowDelete) => {
      const { objects } = world;
      for (const change of planFor(world, allowDelete).changes.filter(({ op }) => op === "delete")) {
        const { history, wantedBy, live, app } = objects.find(({ title }) => title === titleOf(change.ref));
        expect(DELETABLE).toContain(history);
        expect([wantedBy, change.app, change.seen.uid]).toEqual([undefined, app, live.metadata.uid]);
        deletes++;
      }
    }),
    RUNS,
  );
  expect(deletes).toBeGreaterThan(100);
});

test("whatever the flags, nothing wanted, kept or held goes along with a delete", () => {
  fc.assert(
    fc.property(worlds, selectors, (world, allowDelete) => {
      const { objects } = world;
      const { changes } = planFor(world, allowDelete);
      const held = changes.filter(({ op }) => op === "hold").map(({ ref }) => titleOf(ref));
      const protectedOnes = lostWith(deletesIn(changes), objects).filter(
        ({ title, history, wantedBy }) => wantedBy || history === "kept" || held.includes(title),
      );
      expect(protectedOnes.map(({ title }) => title)).toEqual([]);
    }),
    RUNS,
  );
});

test("without flags no claim and nothing adopted is lost, and a stranger's object only with its owner", () => {
  fc.assert(
    fc.property(worlds, (world) => {
      const deletes = deletesIn(planFor(world).changes);
      for (const { title, item, live, history } of lostWith(deletes, world.objects)) {
        expect(item.kind).not.toBe("PersistentVolumeClaim");
        expect(history).not.toBe("adopted");
        expect(deletes.includes(title) || item.kind === "Pod" || "ownerReferences" in live.metadata).toBe(
          true,
        );
      }
    }),
    RUNS,
  );
});

test("a recorded or wanted object that could not be read stops the plan", () => {
  fc.assert(
    fc.property(worlds, fc.nat(POOL.length - 1), ({ objects, scene }, index) => {
      fc.pre(Boolean(objects[index].entry ?? objects[index].wantedBy));
      expect(codesOf({ ...scene, unknown: [objects[index].title] })).toEqual(["INTERNAL"]);
    }),
  );
});

test("the order of manifests, entries and live objects is irrelevant", () => {
  const withoutSources = (plan) => ({
    ...plan,
    changes: plan.changes.map((change) => ({ ...change, source: undefined })),
  });
  const orders = fc.shuffledSubarray(POOL, { minLength: POOL.length });
  fc.assert(
    fc.property(worlds, orders, (world, order) => {
      const { scene } = world;
      const keys = order.map((item) => refKey(refOf(item)));
      const rank = (item) => keys.indexOf(refKey(item.ref ?? refOf(item)));
      const shuffle = (items) => items?.toSorted((left, right) => rank(left) - rank(right));
      const members = Object.fromEntries(
        Object.entries(scene.members).map(([name, app]) => [
          name,
          { input: shuffle(app.input), record: shuffle(app.record) },
        ]),
      );
      expect(withoutSources(planOf({ ...scene, members, live: shuffle(scene.live) }))).toEqual(
        withoutSources(planFor(world)),
      );
    }),
  );
});

test("more consent only ever lifts holds", () => {
  const mayBecome = ({ holds }) => (holds[0].reason === "kept" ? /hold|release/ : /hold|delete/);
  fc.assert(
    fc.property(worlds, selectors, selectors, (world, some, more) => {
      const before = planFor(world, some).changes;
      const consent = { allowDelete: [...some, ...more], allowEmpty: true, allowMassDelete: true };
      const after = planOf({ ...world.scene, ...consent }).changes;
      expect(after).toHaveLength(before.length);
      for (const [index, change] of before.entries()) {
        if (change.op === "hold") expect(after[index].op).toMatch(mayBecome(change));
        else expect(after[index].op).toBe(change.op);
      }
    }),
  );
});

test("the flags that a hold names let it go", () => {
  fc.assert(
    fc.property(worlds, selectors, (drawn, given) => {
      const holds = planFor(drawn, given).changes.filter(
        ({ op, allowDelete }) => op === "hold" && allowDelete.length > 0,
      );
      if (holds.length === 0) return;
      const world = worldOf(drawn.scene);
      for (const { ref, allowDelete } of holds) {
        const { changes } = makePlan(world, { allowDelete: [...given, ...allowDelete] });
        expect(deletesIn(changes)).toContain(titleOf(ref));
      }
    }),
    RUNS,
  );
});

test("the opening record lists all that the plan touches, and the waves are exactly its deletes", () => {
  fc.assert(
    fc.property(worlds, selectors, (world, allowDelete) => {
      const { apps, changes, waves, steps } = planFor(world, allowDelete);
      const keysOf = (list) => list.map(({ ref }) => refKey(ref)).sort();
      for (const { record } of apps) {
        const own = changes.filter(({ app }) => app === record.app.name);
        expect(keysOf(record.entries)).toEqual(expect.arrayContaining(keysOf(own)));
      }
      expect(waves.flat().sort()).toEqual(keysOf(changes.filter(({ op }) => op === "delete")));
      const stepped = steps.flatMap(({ id }) => (id.startsWith("#") ? [] : id));
      const done = keysOf(
        changes.filter(({ op, readiness }) => op === "unchanged" && readiness.state === "ready"),
      );
      expect(stepped.concat(done.filter((key) => !stepped.includes(key))).sort()).toEqual(
        keysOf(changes.filter(isUpsert)),
      );
    }),
  );
});

test("planning leaves the world untouched, and the plan is plain data", () => {
  fc.assert(
    fc.property(worlds, ({ scene }) => {
      const world = worldOf(scene);
      const before = structuredClone(world);
      const plan = makePlan(world);
      expect(world).toEqual(before);
      expect(JSON.parse(JSON.stringify(plan))).toEqual(plan);
    }),
    { numRuns: 30 },
  );
});

const MEANWHILE = {
  nothing: (live) => live,
  status: (live) => edit(live, { resourceVersion: "8" }),
  restored: (live) => edit(live, { uid: `restored ${live.metadata.uid}` }),
  kept: (live) => edit(live, KEEP),
  taken: (live) => edit(live, markedFor("other")),
  unmarked: (live) => edit(live, UNMARKED),
  claimed: (live) => edit(live, HELM),
};

test("a recheck only deletes the uid that the plan showed, and only if it is still ours", () => {
  const events = fc.tuple(...POOL.map(() => fc.constantFrom(...Object.keys(MEANWHILE))));
  let spared = 0;
  fc.assert(
    fc.property(worlds, events, ({ objects, scene }, happened) => {
      const plan = planOf({ ...scene, allowDelete: KINDS });
      const now = objects.flatMap(({ title, live }, index) =>
        live ? [{ title, event: happened[index], live: MEANWHILE[happened[index]](live) }] : [],
      );
      const doomed = plan.changes
        .filter(({ op }) => op === "delete")
        .map(({ app, ref, seen }) => ({
          ...now.find(({ title }) => title === titleOf(ref)),
          app: appId(app),
          entry: plan.apps[MEMBERS.indexOf(app)].record.entries.find(
            (other) => refKey(other.ref) === refKey(ref),
          ),
          seen,
        }));
      const verdicts = guard(doomed, {
        staying: [],
        wanted: [],
        apps: plan.apps.map(({ record, remove }) => ({ app: record.app, remove })),
        surroundings: surroundingsOf(now.map(({ live }) => live)),
        allowDelete: KINDS,
      });
      for (const [index, { event, seen }] of doomed.entries()) {
        if (verdicts[index].op !== "delete") spared++;
        else
          expect([event, verdicts[index].seen.uid]).toEqual([
            expect.stringMatching(/^(nothing|status)$/),
            seen.uid,
          ]);
      }
    }),
    RUNS,
  );
  expect(spared).toBeGreaterThan(50);
});
