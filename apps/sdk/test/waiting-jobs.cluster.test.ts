import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { status } from "../src/index.ts";
import { failureOf, opsOf } from "./support.ts";
import { setUpFor } from "./writing-support.ts";

const { configMap, job } = samples;
const migration = (options, ttlSecondsAfterFinished = 0) =>
  job("migrate", { ...options, spec: { ttlSecondsAfterFinished } });
const untilRemoved = (app) => app.poll(() => app.get(migration())).toBeUndefined();

describe.concurrent("a Job that its TTL removed", () => {
  test("is not run again until it changes", async (context) => {
    const app = await setUpFor(context);
    await app.deploy([migration()]);
    await untilRemoved(app);
    app.proxy.reset();
    expect(opsOf((await app.deploy([migration()])).plan)).toEqual([]);
    expect(app.proxy.writes()).toEqual([]);
    expect(await status(app.cluster, { app: "shop" })).toMatchObject({ ready: true });

    // A write of the record for something else must not lose the memory.
    await app.deploy([migration(), configMap("settings")]);
    expect(opsOf(await app.plan([migration(), configMap("settings")]))).toEqual([]);
    const changed = migration({ labels: { version: "2" } });
    expect(opsOf(await app.plan([changed, configMap("settings")]))).toEqual(["create Job/migrate"]);

    await app.deploy([configMap("settings")]);
    expect(await app.recorded()).toEqual(["ConfigMap/settings"]);
  });

  test("is run again if it failed", async (context) => {
    const app = await setUpFor(context);
    const failing = [migration({ behaviour: "failing" })];
    expect((await failureOf(app.deploy(failing))).message).toMatch(/backoff ?limit/i);
    await untilRemoved(app);
    expect(opsOf(await app.plan(failing))).toEqual(["create Job/migrate"]);
  });

  test.for([true, false])(
    "is not run again if a later deploy saw its success, with wait: %s",
    async (wait, context) => {
      const app = await setUpFor(context);
      const resources = [migration({}, 3600)];
      await app.deploy(resources, { wait: false });
      await app.poll(async () => (await app.get(migration())).status.completionTime).toBeDefined();
      await app.deploy([...resources, configMap("settings")], { wait });
      await app.admin.api.delete(app.placed(migration()));
      expect(opsOf(await app.plan([...resources, configMap("settings")]))).toEqual([]);
    },
  );

  test("is not run again because the deploy failed after it", async (context) => {
    const app = await setUpFor(context);
    const after = { name: "check", annotations: { "config.kubernetes.io/depends-on": "batch/Job/migrate" } };
    const resources = [migration(), job(after, { behaviour: "failing" })];
    await failureOf(app.deploy(resources));
    await untilRemoved(app);
    expect(opsOf(await app.plan(resources))).toEqual([]);
  });

  test("is not run again because its keys were reordered", async (context) => {
    const app = await setUpFor(context);
    await app.deploy([migration({ labels: { a: "1", b: "2" } })]);
    await untilRemoved(app);
    expect(opsOf(await app.plan([migration({ labels: { b: "2", a: "1" } })]))).toEqual([]);
  });
});

test.concurrent("a Job without a TTL that someone deleted is run again", async (context) => {
  const app = await setUpFor(context);
  await app.deploy([job("migrate")]);
  await app.admin.api.delete(app.placed(job("migrate")));
  expect(opsOf(await app.plan([job("migrate")]))).toEqual(["create Job/migrate"]);
});
