import { samples } from "@davit/testkit";
import { describe, expect, test, vi } from "vitest";
import { status } from "../src/index.ts";
import { shared } from "./shared-support.ts";
import { failureOf, opsOf, proxied, setUp } from "./support.ts";
import { setUpFor } from "./writing-support.ts";

const { configMap, job } = samples;
const migration = (options, ttlSecondsAfterFinished = 0) =>
  job("migrate", { ...options, spec: { ttlSecondsAfterFinished } });
const SELDOM = { timeout: 30_000, interval: 200 };
const untilRemoved = (app, manifest = migration()) =>
  vi.waitUntil(async () => !(await app.get(manifest)), SELDOM);

describe.concurrent("a Job that its TTL removed", () => {
  test("is not run again until it changes", async (context) => {
    const app = await setUpFor(context);
    await app.deploy([migration()]);
    await untilRemoved(app);
    const { deploy, proxy } = await proxied(app);
    expect(opsOf((await deploy([migration()])).plan)).toEqual([]);
    expect(proxy.writes()).toEqual([]);
    expect(await status(app.cluster, { app: "shop" })).toMatchObject({ ready: true });

    // A write of the record for something else must not lose the memory.
    await app.deploy([migration(), configMap("settings")]);
    expect(opsOf(await app.plan([migration(), configMap("settings")]))).toEqual([]);
    const changed = migration({ labels: { version: "2" } });
    expect(opsOf(await app.plan([changed, configMap("settings")]))).toEqual(["create Job/migrate"]);

    await app.deploy([configMap("settings")]);
    expect(await app.recorded()).toEqual(["ConfigMap/settings"]);
  });

  test.for([true, false])(
    "is not run again if a later deploy saw its success, with wait: %s",
    async (wait, context) => {
      const app = await setUpFor(context);
      const resources = [migration({}, 3600)];
      await app.deploy(resources, { wait: false });
      await app.poll(async () => (await app.get(migration())).status.completionTime, SELDOM).toBeDefined();
      await app.deploy([...resources, configMap("settings")], { wait });
      await app.admin.api.delete(app.placed(migration()));
      expect(opsOf(await app.plan([...resources, configMap("settings")]))).toEqual([]);
    },
  );
});

describe.concurrent("once the Jobs of a failed deploy are gone", () => {
  const annotations = { "config.kubernetes.io/depends-on": "batch/Job/migrate,batch/Job/lasting" };
  const check = job(
    { name: "check", annotations },
    { behaviour: "failing", spec: { ttlSecondsAfterFinished: 0 } },
  );
  const resources = [migration(), job("lasting"), check];

  const nextPlan = shared(async (context) => {
    const app = await setUp(context);
    expect((await failureOf(app.deploy(resources))).message).toMatch(/Job\/check .*backoff ?limit/i);
    await app.admin.api.delete(app.placed(job("lasting")));
    for (const manifest of resources) await untilRemoved(app, manifest);
    return opsOf(await app.plan(resources));
  });

  test("one that failed is run again", async () => {
    expect(await nextPlan()).toContain("create Job/check");
  });

  test("one without a TTL, which someone deleted, is run again", async () => {
    expect(await nextPlan()).toContain("create Job/lasting");
  });

  test("one that its TTL removed after its success is not", async () => {
    expect((await nextPlan()).toSorted()).toEqual(["create Job/check", "create Job/lasting"]);
  });
});
