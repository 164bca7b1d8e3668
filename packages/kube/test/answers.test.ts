import { describe, expect, it } from "vitest";
import { CONFIG_MAP, configMap, failure, reply, SECRET, serve, TARGET } from "./support.ts";

/** Answers that a real server gives only after minutes, thousands of objects or a broken add-on. */
async function scripted(...answers) {
  const server = await serve((_request, response, count) => reply(response, ...answers[count - 1]));
  const asked = (key) => server.requests.map(({ url }) => new URL(url, server.server).searchParams.get(key));
  return { asked, cluster: await server.open(), open: server.open };
}

describe("list", () => {
  const page = (name, next) => [
    { metadata: { resourceVersion: "9", continue: next }, items: [configMap(name)] },
  ];

  it("reads every page, and starts again if the snapshot expires", async () => {
    const expired = [{ kind: "Status", reason: "Expired" }, 410];
    const { cluster, asked } = await scripted(page("old", "x"), expired, page("a", "y+="), page("b", ""));
    expect(await cluster.list(CONFIG_MAP)).toEqual({
      items: [configMap("a"), configMap("b")],
      resourceVersion: "9",
    });
    expect(asked("continue")).toEqual([null, "x", null, "y+="]);
  });

  it("reads a list of the right kind that has no items field as empty, as Kubernetes 1.30 sends it", async () => {
    const { cluster } = await scripted([{ kind: "ConfigMapList", metadata: { resourceVersion: "9" } }]);
    expect(await cluster.list(CONFIG_MAP)).toEqual({ items: [], resourceVersion: "9" });
  });

  it.each([{}, { kind: "Status" }, { kind: "SecretList" }, { kind: "ConfigMapList", items: {} }])(
    "never takes %j for an empty list",
    async (answer) => {
      const { cluster } = await scripted([answer]);
      await expect(cluster.list(CONFIG_MAP)).rejects.toThrow("a list");
    },
  );
});

describe("watch", () => {
  const { signal } = new AbortController();
  const line = (type, object) => `${JSON.stringify({ type, object })}\n`;
  const event = (type, resourceVersion) => line(type, configMap("a", {}, { resourceVersion }));

  it("resumes from a bookmark, retries a transient error and throws 410 on expiry", async () => {
    const { cluster, asked } = await scripted(
      [event("ADDED", "2") + event("BOOKMARK", "7")],
      [line("ERROR", { code: 500, message: "etcdserver: leader changed" })],
      [line("ERROR", { code: 410, reason: "Expired", message: "too old resource version" })],
    );
    const events = cluster.watch(CONFIG_MAP, { resourceVersion: "1", signal });
    expect((await events.next()).value.type).toBe("ADDED");
    await expect(events.next()).rejects.toMatchObject({ name: "ApiError", refusal: { status: 410 } });
    expect(asked("resourceVersion")).toEqual(["1", "7", "7"]);
  });

  it.each(["h2", "https"])("frees its stream when the reader leaves (%s)", async (protocol) => {
    let closed = false;
    const server = await serve(
      (_request, response) => response.on("close", () => (closed = true)).write(event("ADDED", "2")),
      { protocol },
    );
    for await (const _event of (await server.open()).watch(CONFIG_MAP, { resourceVersion: "1", signal }))
      break;
    await expect.poll(() => closed).toBe(true);
  });

  it.each(["", "0"])("refuses to start from %j, which it could not resume", async (resourceVersion) => {
    const { cluster } = await scripted();
    const error = await failure(cluster.watch(CONFIG_MAP, { resourceVersion, signal }).next());
    expect(error.code).toBe("INVALID_OPTION");
  });
});

it("discovery reports a stale group version as unavailable", async () => {
  const items = [
    { metadata: { name: "metrics.k8s.io" }, versions: [{ version: "v1beta1", freshness: "Stale" }] },
  ];
  const kind = "APIGroupDiscoveryList";
  const { cluster } = await scripted([{ kind, items: [] }], [{ kind, items }]);
  expect(await cluster.discover()).toEqual({
    types: [],
    unavailable: [{ group: "metrics.k8s.io", version: "v1beta1" }],
  });
});

it("warnings are unquoted, and masked when they echo a Secret", async () => {
  const warning = ['299 - "a \\"quoted\\", word"', '299 - "hunter2 is weak"'];
  const { open } = await scripted([undefined, 200, { warning }]);
  const warnings = [];
  const cluster = await open({ onWarning: (text) => warnings.push(text) });
  await cluster.patch({ ...TARGET, type: SECRET }, { stringData: { key: "hunter2" } }, { type: "merge" });
  expect(warnings).toEqual(['a "quoted", word', "*** is weak"]);
});
