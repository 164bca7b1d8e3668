import { describe, expect, it } from "vitest";
import { APPLY, direct, kit, proxied } from "./live.ts";
import { CONFIG_MAP, configMap, failure } from "./support.ts";

const write = (namespace, name, data) => kit.api.apply(configMap(name, { data }, { namespace }));

describe.each([true, false])("with HTTP/2 %s", (http2) => {
  it("a write outlasts resets, a cut body and transient answers", async () => {
    const statuses = [];
    const { cluster, at, failNext } = await proxied({
      http2,
      onRequest: ({ status }) => statuses.push(status),
    });
    failNext(
      "reset-before",
      "reset-after",
      "cut-body",
      { status: 429, retryAfter: 0 },
      { status: 502, retryAfter: 0 },
    );
    const { data } = await cluster.apply(at("a"), configMap("a", { data: { k: "v" } }), APPLY);
    expect([data, statuses]).toEqual([{ k: "v" }, [0, 0, 0, 429, 502, 200]]);
  });

  it("a watch resumes after a cut without losing or repeating an event", async () => {
    const { cluster, at, namespace, proxy, failNext } = await proxied({ http2 });
    const selection = { namespace, fieldSelector: "metadata.name=a" };
    const { resourceVersion } = await cluster.list(CONFIG_MAP, selection);
    const controller = new AbortController();
    const events = cluster.watch(CONFIG_MAP, { ...selection, resourceVersion, signal: controller.signal });
    const next = async () => {
      const { type, object } = (await events.next()).value;
      return `${type} ${object.data.step}`;
    };
    const first = await write(namespace, "a", { step: "1" });
    failNext("cut-body");
    expect(await next()).toBe("ADDED 1");

    // On HTTP/2 this takes the watch's connection with it.
    failNext("reset-before");
    await cluster.get(at("a"));
    await write(namespace, "a", { step: "é".repeat(100_000) });
    await write(namespace, "a", { step: "3" });
    await kit.api.delete(first);
    expect((await next()) === `MODIFIED ${"é".repeat(100_000)}`).toBe(true);
    expect([await next(), await next()]).toEqual(["MODIFIED 3", "DELETED 3"]);
    const starts = proxy.requests.filter(({ watch }) => watch).map(({ query }) => query.resourceVersion);
    expect(starts).toEqual([
      resourceVersion,
      resourceVersion,
      ...(http2 ? [first.metadata.resourceVersion] : []),
    ]);

    const last = events.next();
    controller.abort();
    expect(await last).toEqual({ done: true, value: undefined });
  });
});

it("retries are bounded, and the last answer is the error", async () => {
  const { cluster, at, proxy } = await proxied();
  proxy.intercept(({ path }) => (path === "/readyz" ? undefined : { status: 503, retryAfter: 0 }));
  await expect(cluster.get(at("a"))).rejects.toMatchObject({ code: "API_ERROR", refusal: { status: 503 } });
  expect(proxy.requests.map(({ status }) => status)).toEqual([503, 503, 503, 503, 503, 200, 503]);
});

it("an abort ends the wait for Retry-After", async () => {
  const statuses = [];
  const { cluster, at, failNext } = await proxied({ onRequest: ({ status }) => statuses.push(status) });
  const controller = new AbortController();
  failNext({ status: 429, retryAfter: 50 });
  const error = failure(cluster.get(at("a"), controller));
  await expect.poll(() => statuses).toEqual([429]);
  controller.abort("stop");
  expect([await error, statuses]).toEqual(["stop", [429]]);
});

it("concurrency backs off under 429", async () => {
  const { cluster, at, proxy } = await proxied({ concurrency: 16 });
  await cluster.get(at("a"));
  proxy.reset();
  const held = [];
  const stop = proxy.intercept(() => new Promise((resolve) => held.push(resolve)));
  const all = Promise.all(Array.from({ length: 40 }, () => cluster.get(at("a"))));
  for (const size of [16, 8, 4]) {
    await expect.poll(() => held.length).toBe(size);
    if (size === 4) stop();
    for (const answer of held.splice(0)) answer({ status: 429, retryAfter: 0 });
  }
  await all;
  expect(proxy.requests).toHaveLength(40 + 16 + 8 + 4);
});

it("more watches than a connection has streams leave room for requests", async () => {
  let opened = 0;
  const { cluster, at, namespace } = await direct({
    onRequest: ({ path }) => (opened += path.includes("watch=")),
  });
  const selection = { namespace, fieldSelector: "metadata.name=a" };
  const { resourceVersion } = await cluster.list(CONFIG_MAP, selection);
  const { signal } = new AbortController();
  const firsts = Array.from({ length: 120 }, () =>
    cluster.watch(CONFIG_MAP, { ...selection, resourceVersion, signal }).next(),
  );
  await expect.poll(() => opened).toBe(120);
  await cluster.create(at("a"), configMap("a"));
  expect(new Set((await Promise.all(firsts)).map(({ value }) => value.type))).toEqual(new Set(["ADDED"]));
});
