import { kindKey } from "@davit/core";
import { expect, it } from "vitest";
import { defineWidgets, direct, kit, proxied } from "./live.ts";
import { CONFIG_MAP, NAMESPACE, reply, serve } from "./support.ts";

const builtIn = ({ types }) =>
  types.filter(({ group }) => /^[a-z]*$|\.k8s\.io$/.test(group) && !group.includes("metrics"));
const byName = (types) =>
  Object.fromEntries(types.map((type) => [`${type.plural}.${type.version}.${type.group}`, type]));

it("finds every kind in two requests, shared by parallel calls and then cached", async () => {
  const { cluster, proxy } = await proxied();
  const [{ types }] = await Promise.all([cluster.discover(), cluster.discover()]);
  await cluster.discover();
  expect(proxy.requests.map(({ path }) => path).sort()).toEqual(["/api", "/apis"]);
  for (const type of [CONFIG_MAP, { ...NAMESPACE, hasStatus: true }]) {
    expect(types).toContainEqual({
      ...type,
      preferred: true,
      verbs: expect.arrayContaining(["watch"]),
    });
  }
  const preferred = types.filter((type) => type.preferred);
  expect(preferred.map(kindKey).sort()).toEqual([...new Set(types.map(kindKey))].sort());
  expect(preferred.find(({ kind }) => kind === "HorizontalPodAutoscaler").version).toBe("v2");
});

it("a refresh sees a new kind, and does not fetch again what is unchanged", async () => {
  const { cluster, proxy } = await proxied();
  await cluster.discover();
  const { type } = await defineWidgets(["v1beta1", "v1"]);
  const widgets = async () =>
    (await cluster.discover({ refresh: true })).types.filter(({ group }) => group === type.group);
  await expect.poll(widgets).toMatchObject([
    { version: "v1", preferred: true },
    { version: "v1beta1", preferred: false },
  ]);
  expect(proxy.requests.findLast(({ path }) => path === "/api").status).toBe(304);
  expect((await cluster.discover()).types).toContainEqual(expect.objectContaining(CONFIG_MAP));
});

it("refreshes never join a read that had started, and one caller's abort spares the others", async () => {
  const { cluster, proxy } = await proxied();
  const held = [];
  const stop = proxy.intercept(() => new Promise((resolve) => held.push(resolve)));
  const controller = new AbortController();
  const first = cluster.discover(controller);
  await expect.poll(() => held).toHaveLength(2);
  const later = [
    cluster.discover(),
    cluster.discover({ refresh: true }),
    cluster.discover({ refresh: true }),
  ];
  controller.abort("stop");
  await expect(first).rejects.toBe("stop");
  stop();
  for (const release of held) release();
  await Promise.all(later);
  expect(proxy.requests).toHaveLength(4);
});

it("a failure is not cached", async () => {
  const { cluster, failNext } = await proxied();
  failNext({ status: 403 });
  await expect(cluster.discover()).rejects.toMatchObject({ code: "FORBIDDEN" });
  expect((await cluster.discover()).types).not.toEqual([]);
});

it("legacy discovery gives the same answer, and marks a failing group as unavailable", async () => {
  // A relay that drops the Accept header, as an old server would ignore it.
  const relay = await serve(({ url }, response) => {
    if (url === "/apis/batch/v1") return reply(response, "service unavailable\n", 503);
    void kit.api.request("GET", url).then(
      (body) => reply(response, body),
      ({ body, status }) => reply(response, body, status),
    );
  });
  const legacy = await (await relay.open()).discover();
  const aggregated = await (await direct()).cluster.discover();
  expect(legacy.unavailable).toContainEqual({ group: "batch", version: "v1" });
  expect(byName(builtIn(legacy))).toEqual(
    byName(builtIn(aggregated).filter(({ group }) => group !== "batch")),
  );
});

it("every built-in kind's own NotFound counts as absent", async () => {
  const { cluster, namespace } = await direct();
  const types = builtIn(await cluster.discover()).filter(({ verbs }) => verbs.includes("delete"));
  const answers = await Promise.all(
    types.map((type) => cluster.get({ type, namespace: type.namespaced ? namespace : "", name: "absent" })),
  );
  expect(new Set(answers)).toEqual(new Set([undefined]));
});
