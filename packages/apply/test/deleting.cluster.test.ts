import { setTimeout as sleep } from "node:timers/promises";
import { samples, sharedCluster } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { codesOf, failureOf, isWrite, namesOf, setUp, shared } from "./support.ts";

const { claim, configMap, crd, widget } = samples;
const [settings, old] = ["settings", "old"].map((name) => configMap(name));

/** An app with a plan that prunes `old`. */
async function aboutToPrune(context, doomed = old) {
  const scene = await setUp(context, { proxy: true });
  await scene.startWith(settings, doomed);
  const planned = await scene.plan([settings]);
  scene.proxy.reset();
  return { ...scene, prune: (options = {}) => scene.apply(planned, options) };
}

const ownerOf = ({ apiVersion, kind, metadata: { name, uid } }) => ({ apiVersion, kind, name, uid });
const reasonsFor = (name, held) =>
  held.filter(({ ref }) => ref.name === name).flatMap(({ holds }) => holds.map(({ reason }) => reason));

test.concurrent("a delete carries the uid and version of a fresh read", async (context) => {
  const { admin, placed, proxy, prune } = await aboutToPrune(context);
  const { uid, resourceVersion } = (
    await admin.api.patch(placed(old), { metadata: { labels: { edited: "yes" } } })
  ).metadata;
  await prune();
  const deletes = proxy.writes().filter((request) => isWrite(request, "DELETE", "old"));
  expect(deletes.map(({ body }) => body.preconditions)).toEqual([{ uid, resourceVersion }]);
});

const CHANGES = [
  [
    "gains a keep annotation",
    "kept",
    (api, ref) => api.patch(ref, { metadata: { annotations: { "davit.dev/keep": "true" } } }),
  ],
  [
    "goes to another app",
    "taken",
    (api, ref) => api.patch(ref, { metadata: { labels: { "davit.dev/app": "a.b" } } }),
  ],
  [
    "is replaced by a copy",
    "replaced",
    async (api, ref) => {
      const { labels } = (await api.get(ref)).metadata;
      await api.delete(ref);
      return api.create({ ...ref, metadata: { ...ref.metadata, labels } });
    },
  ],
].map(([how, reason, change], index) => ({ how, reason, change, name: `old-${index}` }));

/** Prunes an object for each of the changes in one run, and gives what came of it. `arrange` says when they happen. */
async function pruneChanged(context, arrange) {
  const scene = await setUp(context, { proxy: true });
  const { admin, apply, entries, objectWrites, onWrite, placed, plan, proxy, startWith, uids } = scene;
  const doomed = CHANGES.map(({ name }) => configMap(name));
  await startWith(settings, ...doomed);
  const planned = await plan([settings], { allowMassDelete: true });
  proxy.reset();
  const changed = [];
  for (const [index, { name, change }] of CHANGES.entries()) {
    const act = async () =>
      void (changed[index] = (await change(admin.api, placed(doomed[index]))).metadata.uid);
    await arrange({ name, act, onWrite });
  }
  const released = (await apply(planned)).released.map(({ ref, reason }) => `${ref.name}: ${reason}`);
  return {
    released,
    changed,
    left: await uids(...doomed),
    writes: objectWrites(),
    recorded: await entries(),
  };
}

const afterThePlan = shared((context) => pruneChanged(context, ({ act }) => act()));
const onTheWay = shared((context) =>
  pruneChanged(context, ({ name, act, onWrite }) => onWrite("DELETE", name, act)),
);

describe.concurrent.each(CHANGES)("an object that $how", (row) => {
  const [{ name, reason }, index] = [row, CHANGES.indexOf(row)];

  test("after the plan gets no delete, and leaves the record", async () => {
    const { released, changed, left, writes, recorded } = await afterThePlan();
    expect(released).toContain(`${name}: ${reason}`);
    expect(writes).not.toContain(`DELETE ${name}`);
    expect(left[index]).toBe(changed[index]);
    expect(Object.keys(recorded)).toEqual(["settings"]);
  });

  test("while its delete is on the way survives", async () => {
    const { released, changed, left } = await onTheWay();
    expect(released).toContain(`${name}: ${reason}`);
    expect(changed[index]).toBeDefined();
    expect(left[index]).toBe(changed[index]);
  });
});

test.concurrent("an object that is merely edited while its delete is on the way still goes", async (context) => {
  const { admin, get, onWrite, placed, prune } = await aboutToPrune(context);
  onWrite("DELETE", "old", () => admin.api.patch(placed(old), { metadata: { labels: { edited: "yes" } } }));
  expect(namesOf((await prune()).deleted)).toEqual(["old"]);
  expect(await get(old)).toBeUndefined();
});

test.concurrent("an object that has come to own a claim is held, and stays in the record", async (context) => {
  const { admin, entries, objectWrites, placed, prune, uids } = await aboutToPrune(context);
  const [uid] = await uids(old);
  const ownerReferences = [{ apiVersion: "v1", kind: "ConfigMap", name: "old", uid }];
  await admin.api.create(placed(claim({ name: "data", ownerReferences })));

  expect((await prune()).held).toMatchObject([{ ref: { name: "old" }, holds: [{ reason: "dependents" }] }]);
  expect(objectWrites()).toEqual([]);
  expect(await entries()).toMatchObject({ old: { uid } });
});

describe.concurrent.each([
  ["works", () => undefined],
  ["is forbidden", () => ({ status: 403 })],
  ["starts late", () => sleep(1500)],
  ["is refused late", () => sleep(1500, { status: 403 })],
])("where a watch %s", (_, answer) => {
  const WAVES = [1, 6];
  const heldInWaves = shared(async (context) => {
    const { admin, apply, get, placed, plan, proxy, startWith } = await setUp(context, { proxy: true });
    const going = [0, 1, 2, 3, 4, 5, 6].map((turn) =>
      configMap({ name: `wave-${turn}`, annotations: { "argocd.argoproj.io/sync-wave": `${-turn}` } }),
    );
    const wantedFor = (wave) => configMap(`wanted-${wave}`);
    await startWith(...WAVES.map(wantedFor), ...going);
    const planned = await plan(WAVES.map(wantedFor), { allowMassDelete: true });
    proxy.intercept(async (request) => {
      const wave = WAVES.find((next) => isWrite(request, "DELETE", `wave-${next - 1}`));
      if (wave) {
        const ownerReferences = [ownerOf(await get(going[wave]))];
        await admin.api.patch(placed(wantedFor(wave)), { metadata: { ownerReferences } });
      }
      return request.watch ? answer() : undefined;
    });
    return (await apply(planned)).held;
  });

  test.for(WAVES)("an object that comes to own a wanted one just before wave %i is held", async (wave) => {
    const held = await heldInWaves();
    expect(reasonsFor(`wave-${wave}`, held)).toEqual(["dependents"]);
    expect(held).toHaveLength(WAVES.length);
  });
});

const widgets = shared(async ({ onTestFinished }) => {
  const [{ api }, definition] = [sharedCluster(), crd()];
  await api.create(definition);
  onTestFinished(() => api.delete(definition));
  // This waits until the kind is served.
  await api.list(`${definition.spec.group}/v1`, "Widget");
  return definition;
});

describe.concurrent.each([
  ["one of the app's objects", "ours"],
  ["someone else's owner", "theirs"],
])("while the recheck waits for the kind of %s", (_, lagging) => {
  const rows = [
    ["a claim", "owns-claim", claim("data")],
    ["a wanted object", "owns-wanted", settings],
  ];
  const outcome = shared(async (context) => {
    const definition = await widgets();
    const scene = await setUp(context, { proxy: true });
    const { admin, apply, get, objectWrites, placed, plan, proxy, startWith } = scene;
    const makeOwner = (owner, manifest) =>
      admin.api.patch(placed(manifest), { metadata: { ownerReferences: [ownerOf(owner)] } });
    const wanted = [settings, widget(definition, "ours")];
    await startWith(...wanted, ...rows.map(([, name]) => configMap(name)));
    await makeOwner(await admin.api.create(placed(widget(definition, "theirs"))), settings);
    await admin.api.create(placed(claim("data")));
    const planned = await plan(wanted);
    proxy.reset();
    const stop = proxy.intercept(async ({ path }) => {
      if (!path.endsWith(`/widgets/${lagging}`)) return undefined;
      stop();
      for (const [, name, dependent] of rows) await makeOwner(await get(configMap(name)), dependent);
      return { status: 404 };
    });
    return { held: (await apply(planned)).held, writes: objectWrites() };
  });

  test.for(rows)("an object that comes to own %s is held", async ([, name]) => {
    const { held, writes } = await outcome();
    expect(reasonsFor(name, held)).toEqual(["dependents"]);
    expect(writes).toEqual([]);
  });
});

test.concurrent("a recheck that cannot read deletes nothing and forgets nothing", async (context) => {
  const { entries, objectWrites, proxy, prune } = await aboutToPrune(context);
  proxy.intercept(({ method, path }) =>
    method === "GET" && path.endsWith("/old") ? { status: 403 } : undefined,
  );

  expect(codesOf(await failureOf(prune()))).toEqual(["FORBIDDEN"]);
  expect(objectWrites()).toEqual([]);
  expect(Object.keys(await entries()).sort()).toEqual(["old", "settings"]);
});

test.concurrent("a delete that is stuck names its finalizer, and the object stays in the record", async (context) => {
  const { entries, prune } = await aboutToPrune(
    context,
    configMap({ name: "old", finalizers: ["example.com/cleanup"] }),
  );
  const interrupt = new AbortController();
  const onEvent = ({ type }) => type === "waiting" && interrupt.abort();

  const error = await failureOf(prune({ signal: interrupt.signal, onEvent }));
  expect(error.message).toContain("example.com/cleanup");
  expect(Object.keys(await entries()).sort()).toEqual(["old", "settings"]);
});
