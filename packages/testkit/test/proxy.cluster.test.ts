import { once } from "node:events";
import { connect } from "node:http2";
import { request } from "node:https";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { afterEach, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { openCluster, sharedCluster } from "../src/index.ts";
import { readKubeconfig } from "../src/kubeconfig.ts";

const cluster = sharedCluster();
const namespace = await cluster.createNamespace();
const path = `/api/v1/namespaces/${namespace}/configmaps`;
let counter = 0;
const configMap = () => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name: `c${counter++}`, namespace },
});

/** Each resolves with the status, the headers and a stream that fails if the body is incomplete. */
const clients = {
  async "1.1"({ server, ca, token }, method, url, body) {
    const headers = { authorization: `Bearer ${token}`, "content-length": body.length };
    const [stream] = await once(request(server + url, { ca, method, headers }).end(body), "response");
    return { status: stream.statusCode, headers: stream.headers, stream };
  },
  async "2.0"({ server, ca, token }, method, url, body) {
    const session = connect(server, { ca }).on("error", () => {});
    onTestFinished(() => session.destroy());
    const head = { ":method": method, ":path": url, authorization: `Bearer ${token}` };
    const stream = session.request(head, { endStream: false }).end(body);
    const headers = await new Promise((resolve, reject) => {
      stream.on("response", resolve).on("error", reject);
      stream.on("close", () => reject(new Error("closed without an answer")));
    });
    return { status: headers[":status"], headers, stream };
  },
};

describe.each(Object.keys(clients))("over HTTP/%s", (httpVersion) => {
  let proxy;
  beforeEach(async () => {
    proxy = await cluster.startProxy();
  });
  afterEach(() => proxy.stop());
  const send = (method, url, body, through = proxy) =>
    clients[httpVersion](readKubeconfig(through.kubeconfig), method, url, JSON.stringify(body) ?? "");

  test("logs requests in order, and tells writes from dry runs", async () => {
    const object = configMap();
    const url = `${path}/${object.metadata.name}`;
    await send("POST", `${path}?dryRun=All`, object);
    await send("POST", path, object);
    await send("DELETE", url, { dryRun: ["All"] });
    await send("GET", url);
    await send("DELETE", `${url}?dryRun=All`, { propagationPolicy: "Background" });
    await send("GET", url);
    expect(proxy.requests).toMatchObject([
      { method: "POST", path, query: { dryRun: "All" }, dryRun: true, status: 201, httpVersion },
      { method: "POST", dryRun: false, status: 201, body: object },
      { method: "DELETE", dryRun: true, status: 200 },
      { method: "GET", status: 200, watch: false },
      { method: "DELETE", dryRun: false, status: 200 },
      { method: "GET", status: 404 },
    ]);
    expect(proxy.writes()).toEqual([proxy.requests[1], proxy.requests[4]]);
  });

  test.each([0, 30])("streams a watch, with %i ms of latency", async (latencyMs) => {
    const slow = await cluster.startProxy({ latencyMs });
    onTestFinished(() => slow.stop());
    const object = configMap();
    const query = `watch=1&resourceVersion=0&fieldSelector=metadata.name=${object.metadata.name}`;
    const { stream } = await send("GET", `${path}?${query}`, undefined, slow);
    const lines = createInterface({ input: stream })[Symbol.asyncIterator]();
    await cluster.api.create(object);
    expect(JSON.parse((await lines.next()).value)).toMatchObject({ type: "ADDED", object });
    await cluster.api.delete(object);
    expect(JSON.parse((await lines.next()).value)).toMatchObject({ type: "DELETED" });
    expect(slow.requests).toMatchObject([{ watch: true, status: 200 }]);
    stream.destroy();
  });

  test("answers with an injected Status, which the server never sees", async () => {
    const object = configMap();
    proxy.intercept(() => ({ status: 403, message: "no" }));
    const { status, stream } = await send("POST", path, object);
    expect(status).toBe(403);
    expect(JSON.parse(await text(stream))).toMatchObject({
      kind: "Status",
      reason: "Forbidden",
      message: "no",
    });
    expect(await cluster.api.get(object)).toBeUndefined();
  });

  test("answers 429 in plain text with Retry-After", async () => {
    proxy.intercept(() => ({ status: 429 }));
    const { headers, stream } = await send("GET", path);
    expect(headers["retry-after"]).toBe("1");
    expect(await text(stream)).toBe("Too many requests, please try again later.\n");
  });

  test.each([
    ["reset-before", false],
    ["reset-after", true],
  ])("with %s the client gets no answer, and the write lands: %s", async (fault, lands) => {
    const object = configMap();
    proxy.intercept(() => fault);
    await expect(send("POST", path, object)).rejects.toThrow();
    expect((await cluster.api.get(object)) !== undefined).toBe(lands);
  });

  test.each([
    ["a write", "POST", path, 201],
    ["a watch", "GET", `${path}?watch=true&resourceVersion=0`, 200],
  ])("cuts the body of %s", async (_, method, url, expected) => {
    proxy.intercept(() => "cut-body");
    const { status, stream } = await send(method, url, method === "POST" ? configMap() : undefined);
    let received = "";
    stream.on("data", (chunk) => (received += chunk)).on("error", () => {});
    await new Promise((resolve) => stream.on("close", resolve));
    expect(status).toBe(expected);
    expect(received).toMatch(/^\{".*[^\n]$/s);
  });

  test("holds a request while a handler changes the cluster", async () => {
    const object = configMap();
    proxy.intercept(async () => {
      await cluster.api.create(object);
    });
    expect((await send("POST", path, object)).status).toBe(409);
  });

  test("forgets its log and its handlers on reset", async () => {
    proxy.intercept(() => ({ status: 500 }));
    await send("GET", path);
    proxy.reset();
    await send("GET", path);
    expect(proxy.requests).toMatchObject([{ status: 200 }]);
  });

  test("leaves a token other than its own to the server", async () => {
    const stranger = { ...readKubeconfig(proxy.kubeconfig), token: "wrong" };
    expect((await clients[httpVersion](stranger, "GET", path, "")).status).toBe(401);
  });
});

test("acts as the user of another kubeconfig", async () => {
  const proxy = await cluster.startProxy({ kubeconfig: await cluster.userKubeconfig({ namespace }) });
  onTestFinished(() => proxy.stop());
  const { api } = openCluster(proxy.kubeconfig);
  await api.create(configMap());
  await expect(api.list("v1", "Namespace")).rejects.toMatchObject({ status: 403 });
});

test("can refuse HTTP/2", async () => {
  const proxy = await cluster.startProxy({ http2: false });
  onTestFinished(() => proxy.stop());
  const connection = readKubeconfig(proxy.kubeconfig);
  await expect(clients["2.0"](connection, "GET", path, "")).rejects.toThrow();
  expect((await clients["1.1"](connection, "GET", path, "")).status).toBe(200);
});

test.each([
  ["throws", () => Promise.reject(new Error("an assertion")), "an assertion"],
  ["misspells a fault", () => "reset", "must return"],
])("reports a handler that %s when it stops", async (_, handler, message) => {
  const proxy = await cluster.startProxy();
  proxy.intercept(handler);
  await expect(openCluster(proxy.kubeconfig).api.request("GET", path)).rejects.toMatchObject({ status: 500 });
  await expect(proxy.stop()).rejects.toThrow(message);
});
