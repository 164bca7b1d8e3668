import { samples } from "@davit/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { forget, history, rollback } from "../../src/index.ts";
import { setUp } from "../support.ts";
import { admin, count, expectApplied, idOf, LONG, printCounts, snapshot, TIMEOUT_MS } from "./support.ts";

// One app deploys, fails at any write with or without `atomic`, rolls back and forgets, beside a stranger. What the
// run did is not predicted. The model knows the stored revisions, and judges the objects before and after each run.

const OBJECTS = ["a", "b"].flatMap((name) => [
  samples.object("v1", "ConfigMap", name),
  samples.object("v1", "Secret", name),
]);
const IDS = OBJECTS.map(idOf);
// The history keeps every step.
const OPTIONS = { allowEmpty: true, allowMassDelete: true, concurrency: 1, historyLimit: 100 };
const manifestOf = (id, version = "") => ({ ...OBJECTS[IDS.indexOf(id)], data: { version: btoa(version) } });

const target = { id: fc.constantFrom(...IDS) };
const input = { ids: fc.subarray(IDS), version: fc.constantFrom("one", "two", "three") };
const step = (does, weight, fields) => ({
  weight,
  arbitrary: fc.record({ does: fc.constant(does), ...fields }),
});
const aStep = fc.oneof(
  step("deploy", 2, input),
  step("deploy", 6, { ...input, failAt: fc.nat(3), atomic: fc.constant(true) }),
  step("deploy", 4, { ...input, failAt: fc.nat(3) }),
  step("rollback", 1, {}),
  step("forget", 2, target),
  step("edit", 1, target),
  step("remove", 2, target),
  step("plant", 1, target),
);

const STEPS = {
  async deploy(world, { ids, version, failAt, atomic }, before) {
    const resources = ids.map((id) => manifestOf(id, version));
    const { written, stop } = refuseOneWrite(world.app.proxy, failAt);
    const error = await world.app.deploy(resources, { ...OPTIONS, atomic }).then(
      () => undefined,
      (failure) => failure,
    );
    stop();
    const after = await look(world);
    expectStrangersUntouched(before, after, ids);
    if (!error) return succeeded(world, resources, after);

    const [cause, outcome] = error.problems;
    const good = restorable(world, before, ids);
    expect(cause.message).toContain("refused for the test");
    if (!atomic) count(world.counts, "failures");
    else if (!outcome) for (const id of IDS) expectLeftAlone(id, before, after);
    else if (outcome.code === "NO_REVISION") count(world.counts, "that cannot be undone");
    else {
      expect(outcome).toMatchObject({ code: "ROLLED_BACK" });
      expectUndone(world, { before, after, written, good, resources });
      count(world.counts, "undos");
    }
    for (const id of written.slice(0, -1)) world.unsettled.add(id);
    for (const id of IDS) if (before.objects.has(id) && !after.objects.has(id)) world.pruned.add(id);
    const kept = world.stored
      .at(-1)
      ?.resources.filter((one) => good.includes(one) || after.entryOf(idOf(one)));
    await noteRevision(world, kept, { isUndo: true });
  },

  async rollback(world, _, before) {
    // An undo's revision may lack objects that the app has, and a rollback to it then prunes nothing.
    const revision = world.stored.slice(0, -1).findLast(({ isUndo }) => !isUndo);
    if (!revision) return;
    await rollback(world.app.cluster, { app: "shop", to: revision.number, ...OPTIONS });
    const after = await look(world);
    expectStrangersUntouched(before, after, revision.resources.map(idOf));
    count(world.counts, "rollbacks");
    await succeeded(world, revision.resources, after);
  },

  async forget({ app }, { id }, before) {
    if (before.entryOf(id)) await forget(app.cluster, { app: "shop", objects: [id] });
  },

  async edit({ app }, { id }, before) {
    if (before.objects.has(id)) await admin.api.patch(app.placed(manifestOf(id)), manifestOf(id, "edited"));
  },

  remove: ({ app }, { id }) => admin.api.delete(app.placed(manifestOf(id))),

  async plant(world, { id }) {
    await STEPS.remove(world, { id });
    await admin.api.create(world.app.placed(manifestOf(id, "planted")));
  },
};

/** Refuses one write to the app's objects. `written` has the ids of that one and of those before it. */
function refuseOneWrite(proxy, failAt = Number.POSITIVE_INFINITY) {
  const written = [];
  const stop = proxy.intercept(({ method, path, dryRun }) => {
    const [plural, name] = path.split("/").slice(-2);
    const id = IDS.find((one) => `${plural}/${name}` === one.toLowerCase().replace("/", "s/"));
    if (method === "GET" || dryRun || !id || written.length > failAt) return undefined;
    return written.push(id) > failAt ? { status: 400, message: "refused for the test" } : undefined;
  });
  return { written, stop };
}

async function look({ app }) {
  const live = await snapshot(app.namespace, OBJECTS);
  const entries = live.records.get("shop") ?? [];
  const entryOf = (id) => entries.find(({ kind, name }) => `${kind}/${name}` === id);
  const isOurs = (id) => {
    const entry = entryOf(id);
    const { uid, labels } = live.objects.get(id)?.metadata ?? {};
    return entry !== undefined && labels !== undefined && (entry.uid ?? uid) === uid;
  };
  return { ...live, entryOf, isOurs };
}

async function succeeded(world, resources, after) {
  expectApplied(after, { shop: resources });
  await noteRevision(world, resources);
}

/** A run that succeeds, an undo included, stores these manifests if it adds a revision. */
async function noteRevision(world, resources, { isUndo } = {}) {
  const revisions = await history(world.app.cluster, { app: "shop" }).catch(() => []);
  const latest = revisions.at(-1);
  if (latest?.outcome !== "failed") for (const ids of [world.unsettled, world.pruned]) ids.clear();
  if (!latest) world.stored = [];
  else if (latest.manifests && latest.number !== world.stored.at(-1)?.number)
    world.stored.push({ number: latest.number, resources, isUndo });
}

function expectStrangersUntouched(before, after, wanted) {
  for (const id of IDS)
    if (before.objects.has(id) && !before.isOurs(id) && !wanted.includes(id))
      expectLeftAlone(id, before, after);
}

function expectLeftAlone(id, before, after) {
  expect(after.objects.get(id), `${id} is left alone`).toEqual(before.objects.get(id));
}

/** The last stored manifests, without those whose objects have left the app other than by a failed run's prune. */
function restorable({ stored, pruned }, before, wanted) {
  return (stored.at(-1)?.resources ?? []).filter((resource) => {
    const id = idOf(resource);
    const [entry, live] = [before.entryOf(id), before.objects.get(id)];
    if (pruned.has(id)) return true;
    if (!live) return entry?.uid !== undefined;
    return (
      before.isOurs(id) || (entry !== undefined && (entry.uid === live.metadata.uid || !wanted.includes(id)))
    );
  });
}

/** `unsettled` is what earlier failures changed. davit knows only that there is some, and may put back the rest too. */
function expectUndone({ unsettled }, { before, after, written, good, resources }) {
  for (const id of IDS) {
    const [was, is] = [before.objects.get(id), after.objects.get(id)];
    const [stored, wanted] = [good, resources].map((list) => list.find((one) => idOf(one) === id));
    const isOurs = was ? before.isOurs(id) : stored !== undefined;
    const isChanged = was?.metadata.resourceVersion !== is?.metadata.resourceVersion;
    const isDue = written.slice(0, -1).includes(id) || (isOurs && unsettled.has(id));
    const isAllowed = isOurs && (written.at(-1) === id || unsettled.size > 0);
    if (!isDue && !(isAllowed && isChanged)) expectLeftAlone(id, before, after);
    else if (stored && (isOurs || written.includes(id)))
      expect(is, `${id} is put back`).toMatchObject(stored);
    else if (!was) expect(is, `${id} is gone again`).toBeUndefined();
    else if (wanted && written.slice(0, -1).includes(id))
      expect(is, `${id} stays as it was written`).toMatchObject({
        ...wanted,
        metadata: { uid: was.metadata.uid },
      });
  }
}

test("an undo takes back what failed runs did, and nothing else", { timeout: TIMEOUT_MS }, async () => {
  const counts = {};
  await fc.assert(
    fc.asyncProperty(fc.array(aStep, { minLength: 12, maxLength: 30, size: "max" }), async (steps) => {
      const world = {
        app: await setUp({ admin }),
        counts,
        stored: [],
        pruned: new Set(),
        unsettled: new Set(),
      };
      count(counts, "sequences");
      for (const next of steps) {
        await STEPS[next.does](world, next, await look(world));
        count(counts, "steps");
      }
    }),
    { numRuns: LONG ? 60 : 2, endOnFailure: !LONG },
  );
  printCounts("the model test of undoing", counts);
  expect(counts.undos).toBeGreaterThan(0);
});
