import { setTimeout as sleep } from "node:timers/promises";
import { samples } from "@davit/testkit";
import { expect, onTestFinished, test } from "vitest";
import { connect, deployGroup, plan } from "../src/index.ts";
import { folderWith, proxied, setUp } from "./support.ts";
import { watchesOf } from "./waiting-support.ts";
import { install } from "./writing-support.ts";

// Speed is the benchmark's to show. These hold what it rests on: how many requests a run makes, whatever its size.

const { configMap, crd, deployment, secret, service, serviceAccount } = samples;
const noPods = { spec: { replicas: 0 } };

/** Three objects of a kind are the fewest that are listed rather than read one by one. */
function appOf(each, value = "first") {
  return Array.from({ length: each }, (_, index) => `item-${index}`).flatMap((name, index) => [
    configMap(name, { key: index === 0 ? value : "first" }),
    secret(name),
    serviceAccount(name),
    service(name, { clusterIP: "None" }),
    deployment(name, noPods),
  ]);
}

/** The requests of a run by sort, without renewals of the lock, which depend on how long it takes. */
async function costOf({ proxy }, action) {
  proxy.reset();
  await action();
  const sortOf = ({ method, lock, path, dryRun, watch, query }) => {
    if (lock) return "lock";
    if (method === "POST" && /\/(secrets|selfsubjectreviews)$/.test(path)) return "history";
    if (JSON.stringify(query).includes("expires")) return "history";
    if (path.endsWith("/davit.app.shop") || method === "POST") return "record";
    if (method !== "GET") return dryRun ? "dryRun" : method.toLowerCase();
    if (/^\/apis?$/.test(path)) return "discovery";
    return watch ? "watch" : /\/(item-\d+|web)$/.test(path) ? "get" : "list";
  };
  const renewal = ({ method, lock }) => method === "PUT" && lock;
  const sorts = proxy.requests.filter((request) => !renewal(request)).map(sortOf);
  return Object.fromEntries(
    [...new Set(sorts)].map((sort) => [sort, sorts.filter((other) => other === sort).length]),
  );
}

test("a run makes one request for each object that changes, and otherwise one list for each kind", async () => {
  const app = await setUp({ proxy: true });
  const run = (input, options) => costOf(app, () => app.deploy(input, { wait: false, ...options }));
  const reading = { discovery: 2, list: 5 };

  expect(await run(appOf(4))).toEqual({
    ...reading,
    record: 4,
    history: 5,
    lock: 3,
    dryRun: 20,
    patch: 20,
  });
  // The controller annotates each Deployment and writes its status, which is no drift.
  await app.deploy(appOf(4));
  expect(await run(appOf(4))).toEqual({ ...reading, record: 1 });
  expect(await run(appOf(4, "second"))).toEqual({
    ...reading,
    record: 4,
    history: 5,
    lock: 3,
    dryRun: 1,
    patch: 1,
  });
  // The plan and each of two waves read the kinds and the claims, and the pods where config is going.
  expect(await run(appOf(3, "second"))).toEqual({
    discovery: 6,
    list: 20,
    record: 4,
    history: 5,
    lock: 3,
    delete: 5,
  });
  expect(await run(appOf(4, "second"), { validate: false })).not.toHaveProperty("dryRun");
});

test("a change to one member of a group costs the same, however many there are", async () => {
  const direct = await setUp();
  const app = await proxied(direct);
  async function deploy({ cluster }, length, key) {
    const members = Array.from({ length }, (_, index) => [
      `${index}/all.yaml`,
      [configMap(`item-${index}`, { key: index === 0 ? key : "first" })],
    ]);
    return deployGroup(cluster, { group: "all", directory: await folderWith(Object.fromEntries(members)) });
  }
  const costs = [];
  for (const length of [4, 6]) {
    await deploy(direct, length, "first");
    costs.push(await costOf(app, () => deploy(app, length, "second")));
  }
  expect(costs[1]).toEqual(costs[0]);
  expect(costs[1].lock).toBe(6);
});

const numbered = (length, fields) =>
  Array.from({ length }, (_, index) => ({ ...configMap(`item-${index}`), ...fields(index) }));
const annotated = (index, annotations) => ({ metadata: { name: `item-${index}`, annotations } });

test.each([
  [
    "recreates",
    (length, key) =>
      numbered(length, (index) => ({
        ...annotated(index, { "davit.dev/recreate": "true" }),
        immutable: true,
        data: { key },
      })),
    (app, input) => app.deploy(input),
  ],
  [
    "deletes of sync waves",
    (length) => numbered(length, (index) => annotated(index, { "argocd.argoproj.io/sync-wave": `${index}` })),
    (app) => app.remove(),
  ],
])("%s list the app as often, however many there are", async (_, inputOf, act) => {
  const costs = [];
  // Both are past the three checks after which the gate reads from a watch.
  for (const length of [6, 8]) {
    const direct = await setUp();
    await direct.deploy(inputOf(length, "first"));
    const app = await proxied(direct);
    const { delete: deletes } = await costOf(app, () => act(app, inputOf(length, "second")));
    expect(deletes).toBe(length);
    const lists = app.proxy.requests.filter(
      ({ method, path, watch }) => method === "GET" && !watch && path.endsWith("/configmaps"),
    );
    costs.push(lists.length);
  }
  expect(costs[1]).toBe(costs[0]);
});

test("a CRD that the app does not use costs no request", async () => {
  const direct = await setUp();
  const input = ["item-0", "item-1", "item-2"].map((name) => configMap(name));
  await direct.deploy(input);
  const app = await proxied(direct);
  const before = await costOf(app, () => app.deploy(input));
  await install(direct, crd());
  expect(await costOf(app, () => app.deploy(input))).toEqual(before);
});

test("a rollout is followed by one watch, and never polled", async () => {
  const app = await setUp({ proxy: true });
  // With a grace, a wait that lasts for seconds also lists the pods.
  const costing = costOf(app, () =>
    app.deploy([deployment("web", { behaviour: "unready" })], { graceMs: 0 }),
  );
  await expect.poll(() => watchesOf(app)).not.toEqual([]);
  await app.admin.releasePods({ namespace: app.namespace });
  expect(await costing).toMatchObject({ get: 1, list: 1, watch: 1 });
});

test("a server that only takes a few requests at once is soon sent no more than that", async () => {
  const { namespace, proxy } = await setUp({ proxy: true });
  const cluster = await connect({ kubeconfig: proxy.kubeconfig, namespace, concurrency: 16 });
  onTestFinished(() => cluster.close());
  let [active, throttled, throttledAt] = [0, 0, 0];
  proxy.intercept(async ({ dryRun }) => {
    if (!dryRun) return undefined;
    if (active >= 4) {
      throttled++;
      throttledAt = performance.now();
      return { status: 429, retryAfter: 1 };
    }
    active++;
    // The server stays full until it has been overloaded, and the client has let up.
    do await sleep(20);
    while (throttled === 0 || performance.now() - throttledAt < 100);
    active--;
    return undefined;
  });
  const resources = Array.from({ length: 48 }, (_, index) => configMap(`item-${index}`));
  expect((await plan(cluster, { app: "shop", resources })).changes).toHaveLength(48);
  const accepted = proxy.requests.filter(({ path, status }) => path.includes("/item-") && status === 201);
  expect(accepted).toHaveLength(48);
  // Without backing off, all but the first four would be turned away.
  expect(throttled).toBeGreaterThan(0);
  expect(throttled).toBeLessThan(32);
});
