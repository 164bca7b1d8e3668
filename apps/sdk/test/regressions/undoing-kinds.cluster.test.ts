import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { planRollback, rollback } from "../../src/index.ts";
import { eventually } from "../guard-support.ts";
import { failureOf } from "../support.ts";
import { anchor, ATOMIC, broken, earlier, inWave, ROLLED_BACK, settings, stage } from "../undo-support.ts";

// An unserved kind must not be a namespaced one: other tests' checks of a Namespace could not list it.
const newKind = () => samples.crd({ scope: "Cluster" });
const instanceOf = (definition, value, version = "v1") => ({
  ...samples.widget(definition, "w", { value }),
  apiVersion: `${definition.spec.group}/${version}`,
});
const withVersions = ({ spec, ...rest }, ...versions) => ({
  ...rest,
  spec: { ...spec, versions: versions.map((version) => ({ ...spec.versions[0], ...version })) },
});
const unserved = (definition) => withVersions(definition, { served: false });

const untilServed = (app, { spec }, versions) =>
  eventually(async () => {
    const { types } = await app.cluster.discover({ refresh: true });
    const served = types.filter(({ group }) => group === spec.group).map(({ version }) => version);
    expect(new Set(served)).toEqual(new Set(versions));
  });

async function serveAgain(app, definition) {
  await app.admin.api.patch(definition, { spec: definition.spec });
  await untilServed(app, definition, ["v1"]);
}

/** The undo begins only once discovery has caught up with the failed run. */
function failOnceServed(app, definition, versions) {
  app.proxy.intercept(async ({ method, path, dryRun }) => {
    if (method === "PATCH" && !dryRun && path.endsWith("/broken"))
      await untilServed(app, definition, versions);
  });
}

describe.concurrent("an undo beside a kind that is not served", () => {
  test("does not delete an instance that the failed run set out to create, but found", async (context) => {
    const app = await stage(context);
    const definition = newKind();
    const instance = instanceOf(definition, "1");
    await app.deploy([definition]);
    await failureOf(app.deploy([definition, instance, inWave(1, earlier)]));
    const { metadata } = await app.get(instance);
    await app.admin.api.patch(definition, { spec: unserved(definition).spec });
    await untilServed(app, definition, []);
    await failureOf(app.deploy([definition, instance], ATOMIC));
    await serveAgain(app, definition);
    expect(await app.uids(instance)).toEqual([metadata.uid]);
  });

  test("keeps its instances in the record, and waits for discovery to list them again", async (context) => {
    const app = await stage(context);
    const definition = newKind();
    const instance = instanceOf(definition, "1");
    await app.deploy([definition, instance]);
    failOnceServed(app, definition, []);
    let [writes, outdated] = [0, 0];
    app.proxy.intercept(({ method, path, dryRun }) => {
      if (method === "PATCH" && !dryRun && path.endsWith(definition.metadata.name)) writes++;
      return writes === 2 && path === "/apis" && outdated++ < 2 ? { status: 304 } : undefined;
    });
    const failing = app.deploy([unserved(definition), instance, inWave(1, broken)], ATOMIC);
    expect(await app.undone(failing)).toMatchObject(ROLLED_BACK);
    expect(await app.recorded()).toContain("Widget/w");
  });

  test.for([false, true])(
    "leaves a moving instance with its member: atomic is %s",
    async (atomic, context) => {
      const app = await stage(context);
      const definition = newKind();
      const instance = instanceOf(definition, "1");
      await app.group({ a: [definition, instance], b: [anchor] });
      await app.admin.api.patch(definition, { spec: unserved(definition).spec });
      await untilServed(app, definition, []);
      const moved = { a: [definition], b: [anchor, instance] };
      await failureOf(app.group(moved, { atomic }));
      expect(await app.recorded("all-a")).toContain("Widget/w");

      await serveAgain(app, definition);
      await app.group(moved);
      expect(await app.recorded("all-a")).not.toContain("Widget/w");
      expect(await app.recorded("all-b")).toContain("Widget/w");
    },
  );
});

describe.concurrent("a CRD that has gained a version", () => {
  async function upgrade(context, old) {
    const app = await stage(context);
    const definition = newKind();
    await app.deploy([definition, instanceOf(definition, "1"), inWave(1, settings("1"))]);
    const next = withVersions(definition, old, { name: "v2", storage: !old.storage });
    const instance = instanceOf(definition, "2", "v2");
    const state = async () => ({
      versions: (await app.get(definition)).spec.versions.map(({ name }) => name),
      instance: (await app.get(instance)).spec.value,
      settings: await app.value(),
    });
    return { app, definition, state, input: [next, instance, inWave(1, settings("2"))] };
  }

  test.for([
    { served: true, storage: true },
    { served: true, storage: false },
    { served: false, storage: false },
  ])("keeps it in an undo, and the rest goes back: the old one is %o", async (old, context) => {
    const { app, definition, input, state } = await upgrade(context, old);
    failOnceServed(app, definition, old.served ? ["v1", "v2"] : ["v2"]);
    expect(await app.undone(app.deploy([...input, inWave(2, broken)], ATOMIC))).toMatchObject([
      ...ROLLED_BACK,
      { code: "NOT_UNDONE", ref: { kind: "CustomResourceDefinition" } },
    ]);
    expect(await state()).toEqual({ versions: ["v1", "v2"], instance: "1", settings: "1" });
  });

  test("does not stop the undoing of a retry, which leaves the CRD alone", async (context) => {
    const { app, definition, input, state } = await upgrade(context, { served: false, storage: false });
    failOnceServed(app, definition, ["v2"]);
    await failureOf(app.deploy([...input, inWave(2, broken)], ATOMIC));
    const retry = [...input.with(1, instanceOf(definition, "3", "v2")), inWave(2, broken)];
    expect(await app.undone(app.deploy(retry, ATOMIC))).toMatchObject(ROLLED_BACK);
    expect(await state()).toEqual({ versions: ["v1", "v2"], instance: "1", settings: "1" });
  });

  test("keeps it in a rollback if objects are stored in it", async (context) => {
    const { app, input, state } = await upgrade(context, { storage: false });
    await app.deploy(input);
    await rollback(app.cluster, { app: "shop" });
    expect(await state()).toEqual({ versions: ["v1", "v2"], instance: "1", settings: "1" });
  });
});

describe.concurrent("a CRD that stays, and converts by webhook", () => {
  const converter = samples.service("converter");
  const NOT_PRUNED = { message: expect.stringContaining("so nothing is pruned") };

  function converting({ namespace }, definition) {
    const clientConfig = { service: { namespace, name: "converter" } };
    const conversion = { strategy: "Webhook", webhook: { conversionReviewVersions: ["v1"], clientConfig } };
    return { ...definition, spec: { ...definition.spec, conversion } };
  }
  const upgraded = (definition) => withVersions(definition, { storage: false }, { name: "v2" });

  test("keeps an undo from pruning a new converter", async (context) => {
    const app = await stage(context);
    const definition = newKind();
    await app.deploy([definition, settings("1")]);
    const input = [converting(app, upgraded(definition)), converter, settings("2"), inWave(1, broken)];
    expect(await app.undone(app.deploy(input, ATOMIC))).toMatchObject([...ROLLED_BACK, NOT_PRUNED]);
    expect([await app.value(), await app.uids(converter)]).toEqual(["1", [expect.any(String)]]);
  });

  test.for([
    ["keeps a rollback from pruning a new converter", true],
    ["lets a rollback prune if the revision had that converter", false],
  ])("%s", async ([, isNew], context) => {
    const app = await stage(context);
    const definition = newKind();
    await app.deploy([anchor, ...(isNew ? [definition] : [converting(app, definition), converter])]);
    await app.deploy([anchor, converting(app, upgraded(definition)), converter, settings("2")]);
    const { plan } = await rollback(app.cluster, { app: "shop" });
    expect(plan.warnings).toMatchObject([isNew ? NOT_PRUNED : { code: "IMMUTABLE" }]);
    expect(await app.uids([converter, settings()])).toEqual([
      expect.any(String),
      isNew ? expect.any(String) : undefined,
    ]);
  });
});

test("a rollback says nothing of a CRD that someone else makes", async (context) => {
  const app = await stage(context);
  const { apiVersion, kind, metadata } = await app.admin.api.create(newKind());
  const annotations = { "kapp.k14s.io/exists": "" };
  const awaited = { apiVersion, kind, metadata: { name: metadata.name, annotations } };
  await app.deploy([awaited, settings("1")]);
  await app.deploy([awaited, settings("2")]);
  expect((await planRollback(app.cluster, { app: "shop" })).warnings).toEqual([]);
});
