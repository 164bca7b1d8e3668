import { setTimeout as sleep } from "node:timers/promises";
import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { connect, deploy, undo } from "../src/index.ts";
import { first, namesOf, old, second, struck } from "./faults-support.ts";
import { sharedCrd } from "./shared-support.ts";
import { failureOf, proxied, setUp } from "./support.ts";

const { configMap, widget } = samples;

describe.concurrent("a run that nobody has displaced", () => {
  test.for([
    [
      "a restart of the server",
      async ({ network }) => {
        await network.down();
        await sleep(6000);
        await network.up();
      },
    ],
    [
      "a load balancer with no server behind it",
      async ({ proxy }) => {
        const mend = proxy.intercept(() => ({ status: 503 }));
        await sleep(6000);
        mend();
      },
    ],
    [
      "a new connection that takes 7 s",
      async ({ network }) => {
        network.connectDelayMs = 7000;
        await network.down();
        await network.up();
      },
    ],
  ])("goes on after %s", async ([, fault], context) => {
    const { applied, deleted } = await (await struck(context, fault)).run;
    expect([namesOf(applied), namesOf(deleted)]).toEqual([["first", "second"], ["old"]]);
  });

  test("renews its lock while every slot is taken by a slow write", async ({ onTestFinished }) => {
    const { proxy, namespace } = await setUp({ onTestFinished, proxy: true });
    const cluster = await connect({ kubeconfig: proxy.kubeconfig, namespace, concurrency: 2 });
    onTestFinished(() => cluster.close());
    const renewals = () => proxy.writes().filter(({ lock, method }) => lock && method === "PUT").length;
    proxy.intercept(async ({ method, dryRun }) => {
      while (method === "PATCH" && !dryRun && renewals() < 8) await sleep(50);
    });
    const { applied } = await deploy(cluster, {
      app: "shop",
      resources: [first, second, old],
      leaseSeconds: 1,
      timeoutMs: 60_000,
    });
    expect(applied).toHaveLength(3);
  });
});

test.concurrent("a run that was displaced while it was cut off does not repeat the write that it had begun", async (context) => {
  let begun;
  const cutOff = new Promise((resolve) => (begun = resolve));
  const app = await struck(context, ({ network }) => network.down().then(begun));
  const failure = failureOf(app.run);
  await cutOff;
  await app.deploy([old], { allowMassDelete: true });
  app.proxy.reset();
  await app.network.up();
  expect((await failure).code).toBe("LOCK_LOST");
  expect(app.proxy.writes().filter(({ lock }) => !lock)).toEqual([]);
});

describe.concurrent("one refusal that passes", () => {
  const QUOTA = {
    status: 409,
    message: 'Operation cannot be fulfilled on resourcequotas "q": the object has been modified',
  };
  const WEBHOOK = {
    status: 500,
    message: 'Internal error occurred: failed calling webhook "a.example.com": EOF',
  };

  test.for([
    ["a webhook's", WEBHOOK],
    ["a quota's", QUOTA],
  ])(
    "%s, at every write and dry run, leaves a run that can be undone",
    async ([, refusal], { onTestFinished }) => {
      const direct = await setUp({ onTestFinished });
      await direct.deploy([first]);
      const app = await proxied({ ...direct, onTestFinished });
      const refused = new Set();
      app.proxy.intercept(({ method, path, dryRun, body }) => {
        const key = `${method} ${path} ${dryRun} ${body?.metadata?.name}`;
        return method === "GET" || method === "DELETE" || refused.has(key)
          ? undefined
          : refused.add(key) && refusal;
      });
      const warnings = [];
      await app.deploy([configMap("first", { key: "new" }), second], {
        onEvent: ({ type, problem }) => type === "warning" && warnings.push(problem),
      });
      expect(warnings).toEqual([]);
      await undo(app.cluster, { app: "shop" });
      expect((await app.get(first)).data).toEqual(first.data);
    },
  );
});

describe.concurrent("an object whose status changes before each write", () => {
  const widgets = sharedCrd();

  async function busy({ onTestFinished }, change = async () => {}) {
    const direct = await setUp({ onTestFinished });
    const definition = await widgets();
    const at = (spec) => widget(definition, "busy", spec);
    await direct.deploy([at({ size: 1, extra: 1 }), first]);
    const app = await proxied({ ...direct, onTestFinished });
    let count = 0;
    app.proxy.intercept(async ({ method, path, dryRun }) => {
      if (method === "GET" || !path.endsWith("/busy")) return;
      await app.admin.api.patch(
        app.placed(at()),
        { status: { count: ++count } },
        { subresource: "status", manager: "operator" },
      );
      if (!dryRun) await change(app, at());
    });
    return { ...app, at, count: () => count };
  }

  test("is updated, put back and pruned, and keeps its status", async (context) => {
    const { at, cluster, count, deploy: run, get } = await busy(context);
    await run([at({ size: 2 }), first]);
    expect(await get(at())).toMatchObject({ spec: { size: 2 }, status: { count: count() } });
    await undo(cluster, { app: "shop" });
    const restored = await get(at());
    expect([restored.spec, restored.status]).toEqual([{ size: 1, extra: 1 }, { count: count() }]);
    await run([first]);
    expect(await get(at())).toBeUndefined();
  });

  test("is still spared if someone marks it to be kept meanwhile", async (context) => {
    let writes = 0;
    const keep = { metadata: { annotations: { "helm.sh/resource-policy": "keep" } } };
    const app = await busy(
      context,
      ({ admin, placed }, object) => ++writes === 3 && admin.api.patch(placed(object), keep),
    );
    await app.deploy([first]);
    expect(await app.get(app.at())).toBeDefined();
  });
});
