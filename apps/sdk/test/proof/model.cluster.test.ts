import { samples } from "@davit/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { deleteApp, deploy } from "../../src/index.ts";
import {
  admin,
  connectDirectly,
  count,
  expectApplied,
  expectExactly,
  idOf,
  LONG,
  placed,
  printCounts,
  snapshot,
  TIMEOUT_MS,
} from "./support.ts";

// The model has, for each object that should exist: its uid, the app whose `label` it bears, whether it says `keep`,
// its `byHand` keys, whose values no manifest had, and `listedBy`: the apps whose records list it, each with whether
// that app only adopted it. An app may also have a ServiceAccount that names a Secret.

const APPS = ["shop", "blog"];
const LABEL = "davit.dev/app";
const OBJECTS = ["a", "b", "c", "d"].flatMap((name) => [
  samples.object("v1", "ConfigMap", name),
  samples.object("v1", "Secret", name),
]);
const withData = (object, version) => ({ ...object, data: { version: btoa(version) } });

const anApp = fc.constantFrom(...APPS);
const anObject = fc.constantFrom(...OBJECTS);
const step = (does, weight, fields) => ({
  weight,
  arbitrary: fc.record({ does: fc.constant(does), ...fields }),
});
const aStep = fc.oneof(
  step("deploy", 12, {
    app: anApp,
    objects: fc.subarray(OBJECTS, { maxLength: 5 }),
    version: fc.constantFrom("one", "two"),
    takeOwnership: fc.boolean(),
    allowDelete: fc.constantFrom([], [], ["Secret"]),
    named: fc.option(fc.constantFrom(...OBJECTS.filter(({ kind }) => kind === "Secret")), {
      nil: undefined,
      freq: 2,
    }),
  }),
  step("deleteApp", 1, { app: anApp }),
  step("edit", 2, { object: anObject, key: fc.constantFrom("version", "extra") }),
  step("remove", 1, { object: anObject }),
  step("keep", 1, { object: anObject }),
  step("unlabel", 1, { object: anObject }),
  step("plant", 3, { object: anObject, label: fc.option(anApp, { nil: undefined, freq: 3 }) }),
);

const STEPS = {
  async deploy(world, { app, objects, version, named, ...flags }) {
    const { cluster, counts, model, namespace, users } = world;
    const { takeOwnership, allowDelete } = flags;
    const resources = objects.map((object) => withData(object, version));
    const user = named && samples.serviceAccount(app, { imagePullSecrets: [{ name: named.metadata.name }] });
    const input = user ? [...resources, user] : resources;
    const options = { app, namespace, resources: input, allowEmpty: true, ...flags };
    const contested = objects.filter((object) => (model.get(idOf(object))?.label ?? app) !== app);
    const fates = fatesOf(model, app, { wanted: objects.map(idOf), named, allowDelete });
    if (contested.length > 0 && !takeOwnership) {
      await expect(deploy(cluster, options)).rejects.toMatchObject({ code: "OWNED_ELSEWHERE" });
      return count(counts, "refusals");
    }

    let asked = false;
    await deploy(cluster, { ...options, confirmMassDelete: () => (asked = true) });
    const userGoes = users.get(app) && !user;
    const pruned = [...fates.values()].filter((fate) => fate === "prunes").length + (userGoes ? 1 : 0);
    // A record may still list what a stranger has removed, so the model only tells where the count is certain.
    if (pruned === 0 || input.length === 0) expect(asked).toBe(false);
    else if (objects.length === 0 && !users.get(app) && pruned > 2 && pruned === fates.size)
      expect(asked).toBe(true);
    count(counts, "mass deletes", Number(asked));
    users.set(app, Boolean(user));
    count(counts, "moves", contested.length);
    dropUnwanted(world, app, fates);
    const live = await snapshot(namespace, OBJECTS);
    expectApplied(live, { [app]: resources });
    for (const id of objects.map(idOf)) {
      const known = model.get(id);
      const adopted = known !== undefined && !takeOwnership && (known.listedBy.get(app) ?? true);
      const state = known ?? {
        uid: live.objects.get(id).metadata.uid,
        listedBy: new Map(),
        byHand: new Set(),
      };
      state.byHand.delete("version");
      model.set(id, { ...state, label: app, listedBy: state.listedBy.set(app, adopted) });
    }
  },

  async deleteApp(world, { app }) {
    const deleting = deleteApp(world.cluster, { app, namespace: world.namespace });
    const fates = fatesOf(world.model, app, { isCopied: true });
    if ([...fates.values()].includes("holds")) await expect(deleting).rejects.toMatchObject({ code: "HELD" });
    else await deleting;
    world.users.delete(app);
    dropUnwanted(world, app, fates);
  },

  async edit(world, { object, key }) {
    await patch(world, object, { data: { [key]: btoa("edited") } }, {});
    world.model.get(idOf(object))?.byHand.add(key);
  },
  keep: (world, { object }) =>
    patch(world, object, { metadata: { annotations: { "davit.dev/keep": "true" } } }, { keep: true }),
  unlabel: (world, { object }) =>
    patch(world, object, { metadata: { labels: { [LABEL]: null } } }, { label: undefined }),

  async remove({ model, namespace }, { object }) {
    await admin.api.delete(placed(object, namespace));
    model.delete(idOf(object));
  },

  /** A stranger puts an object of their own under this name, maybe with an app's label. */
  async plant(world, { object, label }) {
    const { model, namespace } = world;
    await STEPS.remove(world, { object });
    const labels = label && { [LABEL]: `${namespace}.${label}` };
    const { metadata } = await admin.api.create({
      ...object,
      metadata: { ...object.metadata, namespace, labels },
    });
    model.set(idOf(object), { uid: metadata.uid, label, listedBy: new Map(), byHand: new Set() });
  },
};

async function patch({ model, namespace }, object, body, effect) {
  if (!model.has(idOf(object))) return;
  await admin.api.patch(placed(object, namespace), body);
  Object.assign(model.get(idOf(object)), effect);
}

/** By id, what becomes of each object that the app lists and no longer wants. */
function fatesOf(model, app, { wanted = [], named, allowDelete = [], isCopied }) {
  const fateOf = (id, { label, keep, listedBy, byHand }) => {
    if (label !== app || keep) return "releases";
    const wouldLose = listedBy.get(app) || (byHand.size > 0 && !isCopied) || (named && idOf(named) === id);
    return wouldLose && !allowDelete.includes(id.split("/")[0]) ? "holds" : "prunes";
  };
  const unwanted = [...model].filter(([id, { listedBy }]) => listedBy.has(app) && !wanted.includes(id));
  return new Map(unwanted.map(([id, state]) => [id, fateOf(id, state)]));
}

/** The only way for davit to make an object leave the model. */
function dropUnwanted({ counts, model }, app, fates) {
  for (const [id, fate] of fates) {
    const state = model.get(id);
    if (fate === "prunes") model.delete(id);
    if (fate === "releases") state.listedBy.delete(app);
    if (fate === "releases" && state.label === app) state.label = undefined;
    count(counts, fate);
  }
}

async function take(world, next) {
  await STEPS[next.does](world, next);
  count(world.counts, "steps");
  const { objects } = await snapshot(world.namespace, OBJECTS);
  const uids = (uidOf) => Object.fromEntries(OBJECTS.map(idOf).map((id) => [id, uidOf(id)]));
  expect(uids((id) => objects.get(id)?.metadata.uid)).toEqual(uids((id) => world.model.get(id)?.uid));
}

/** Two apps split the objects that no stranger has, taking them so that nothing is held. */
async function finish(world) {
  const { model, namespace } = world;
  const isStranger = (id) => model.has(id) && !model.get(id).listedBy.has(model.get(id).label);
  const strangers = OBJECTS.map(idOf).filter(isStranger);
  const free = OBJECTS.filter((object) => !isStranger(idOf(object)));
  const clean = (app, objects) =>
    take(world, {
      does: "deploy",
      app,
      objects,
      version: "last",
      takeOwnership: true,
      allowDelete: ["ConfigMap", "Secret"],
    });
  const inputs = { shop: free.slice(0, 2), blog: free.slice(2, 4) };
  await clean("shop", free);
  await clean("blog", inputs.blog);
  await clean("shop", inputs.shop);
  expectExactly(await snapshot(namespace, OBJECTS), inputs, strangers);
}

test("whatever two apps and a stranger do, only an app's own unwanted objects disappear", {
  timeout: TIMEOUT_MS,
}, async () => {
  const cluster = await connectDirectly();
  const counts = {};
  await fc.assert(
    fc.asyncProperty(fc.array(aStep, { minLength: 20, maxLength: 30 }), async (steps) => {
      const world = {
        cluster,
        counts,
        namespace: await admin.createNamespace(),
        model: new Map(),
        users: new Map(),
      };
      count(counts, "sequences");
      for (const next of steps) await take(world, next);
      await finish(world);
    }),
    { numRuns: LONG ? 60 : 3, endOnFailure: true },
  );
  printCounts("the model test", counts);
  expect(counts.prunes).toBeGreaterThan(0);
});
