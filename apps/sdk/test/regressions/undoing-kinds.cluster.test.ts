import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { rollback } from "../../src/index.ts";
import { eventually } from "../guard-support.ts";
import { failureOf } from "../support.ts";
import { ATOMIC, broken, earlier, inWave, ROLLED_BACK, settings, stage } from "../undo-support.ts";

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
    expect(await app.uids(instance)).toEqual([metadata.uid]);
  });

  test("keeps its instances in the record", async (context) => {
    const app = await stage(context);
    const definition = newKind();
    const instance = instanceOf(definition, "1");
    await app.deploy([definition, instance]);
    failOnceServed(app, definition, []);
    const failing = app.deploy([unserved(definition), instance, inWave(1, broken)], ATOMIC);
    expect(await app.undone(failing)).toMatchObject(ROLLED_BACK);
    expect(await app.recorded()).toContain("Widget/w");
  });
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
    const left = old.served ? ["CustomResourceDefinition"] : ["CustomResourceDefinition", "Widget"];
    expect(await app.undone(app.deploy([...input, inWave(2, broken)], ATOMIC))).toMatchObject([
      ...ROLLED_BACK,
      ...left.map((kind) => ({ code: "IMMUTABLE", ref: { kind } })),
    ]);
    expect(await state()).toEqual({
      versions: ["v1", "v2"],
      instance: old.served ? "1" : "2",
      settings: "1",
    });
  });

  test("keeps it in a rollback if objects are stored in it", async (context) => {
    const { app, input, state } = await upgrade(context, { storage: false });
    await app.deploy(input);
    await rollback(app.cluster, { app: "shop" });
    expect(await state()).toEqual({ versions: ["v1", "v2"], instance: "1", settings: "1" });
  });
});
