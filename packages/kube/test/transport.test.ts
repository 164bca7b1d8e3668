import { getEventListeners } from "node:events";
import { constants } from "node:http2";
import { connect, createServer } from "node:net";
import { gzipSync } from "node:zlib";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { withCode } from "../src/errors.ts";
import { unreachable } from "../src/requests/unreachable.ts";
import { CONFIG_MAP, configMap, failure, listen, open, reply, serve, TARGET } from "./support.ts";

const times = (count, action) => Array.from({ length: count }, (_item, index) => action(index));
const never = () => {};

function fakeIntervals() {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => vi.useRealTimers());
}

/** `expect.poll` would advance the fake timers. */
async function until(condition) {
  while (!condition()) await new Promise(setImmediate);
}

describe.each(["h2", "https", "http"])("over %s", (protocol) => {
  it("reuses its connection and keeps the server's path prefix", async () => {
    const server = await serve(undefined, { protocol });
    const cluster = await server.open({ cluster: { server: `${server.server}/k8s/c-1/` } });
    await cluster.get(TARGET);
    await cluster.get(TARGET);
    expect(server.sockets).toHaveLength(1);
    expect(server.requests[1]).toMatchObject({
      url: "/k8s/c-1/api/v1/namespaces/shop/configmaps/settings",
      httpVersion: protocol === "h2" ? "2.0" : "1.1",
    });
  });

  it("asks for gzip unless told not to, and retries a broken one", async () => {
    const zipped = gzipSync(JSON.stringify(configMap("zipped")));
    const server = await serve(
      (_request, response, count) => {
        response.writeHead(200, { "content-encoding": "gzip" });
        response.end(count === 1 ? zipped.subarray(0, 20) : zipped);
      },
      { protocol },
    );
    expect(await (await server.open()).get(TARGET)).toEqual(configMap("zipped"));
    await (await server.open({ disableCompression: true })).get(TARGET);
    expect(server.requests.map(({ headers }) => headers["accept-encoding"])).toEqual([
      "gzip",
      "gzip",
      undefined,
    ]);
  });

  it("rejects with the abort's reason in flight, mid-body and in the queue", async () => {
    const server = await serve((_request, response, count) => count === 1 && response.write("{"), {
      protocol,
    });
    const cluster = await server.open({ concurrency: 2 });
    const controller = new AbortController();
    const errors = times(50, () => failure(cluster.get(TARGET, controller)));
    await expect.poll(() => server.requests).toHaveLength(2);
    expect(getEventListeners(controller.signal, "abort")).toHaveLength(1);
    controller.abort("stop");
    expect(new Set(await Promise.all(errors))).toEqual(new Set(["stop"]));
    expect(getEventListeners(controller.signal, "abort")).toEqual([]);
    expect(server.requests).toHaveLength(2);
  });

  it("times a request out without repeating it", async () => {
    const server = await serve(never, { protocol });
    const seen = [];
    const cluster = await server.open({ requestTimeoutMs: 50, onRequest: ({ status }) => seen.push(status) });
    await expect(cluster.get(TARGET)).rejects.toThrow(
      `Cannot reach ${server.server}: no answer came in 0.05 s.`,
    );
    expect(seen).toEqual([0]);
  });

  it("ends requests, watches and connections on close", async () => {
    const server = await serve(never, { protocol });
    const cluster = await server.open();
    const { signal } = new AbortController();
    const watched = cluster.watch(CONFIG_MAP, { resourceVersion: "1", signal }).next();
    const got = failure(cluster.get(TARGET));
    await expect.poll(() => server.requests).toHaveLength(2);
    cluster.close();
    expect([await got, await watched]).toMatchObject([{ code: "INTERRUPTED" }, { done: true }]);
    await expect(cluster.get(TARGET)).rejects.toMatchObject({ code: "INTERRUPTED" });
    await expect.poll(() => server.sockets.filter(({ destroyed }) => !destroyed)).toEqual([]);
  });
});

describe("HTTP/2", () => {
  it("carries parallel requests on one connection, up to the concurrency", async () => {
    const held = [];
    const server = await serve((_request, response) => {
      if (held.push(response) === 20) for (const one of held.splice(0)) reply(one);
    });
    const cluster = await server.open({ concurrency: 20 });
    await Promise.all(times(200, () => cluster.get(TARGET)));
    expect(server.sockets).toHaveLength(1);
  });

  const fewStreams = () =>
    serve(({ url }, response) => (url.includes("watch") ? response.writeHead(200) : reply(response)), {
      settings: { maxConcurrentStreams: 2 },
    });

  it("adds connections when watches have taken every stream", async () => {
    const server = await fewStreams();
    const cluster = await server.open({ concurrency: 1 });
    const { signal } = new AbortController();
    times(4, () => cluster.watch(CONFIG_MAP, { resourceVersion: "1", signal }).next());
    await expect.poll(() => server.requests).toHaveLength(4);
    expect(await cluster.get(TARGET)).toBeDefined();
  });

  it("moves a request that was made before it knew that no stream is left", async () => {
    const server = await fewStreams();
    const cluster = await server.open();
    const { signal } = new AbortController();
    times(2, () => cluster.watch(CONFIG_MAP, { resourceVersion: "1", signal }).next());
    // The server's settings have been sent by then, and not yet read.
    await until(() => server.requests.length === 2);
    expect(await cluster.get(TARGET)).toBeDefined();
  });

  it("finishes what a GOAWAY accepted and moves the rest to a new connection", async () => {
    const server = await serve(({ stream }, response, count) => {
      if (count === 3) stream.session.goaway(constants.NGHTTP2_NO_ERROR, stream.id);
      reply(response);
    });
    const cluster = await server.open({ concurrency: 5 });
    expect(await Promise.all(times(20, () => cluster.get(TARGET)))).toEqual(
      times(20, () => configMap("settings")),
    );
    expect(server.sockets).toHaveLength(2);
  });

  it.each(["NGHTTP2_REFUSED_STREAM", "NGHTTP2_INTERNAL_ERROR", "NGHTTP2_CANCEL"])(
    "retries %s",
    async (code) => {
      const server = await serve(({ stream }, response, count) =>
        count === 1 ? stream.close(constants[code]) : reply(response),
      );
      await (await server.open()).get(TARGET);
      expect(server.requests).toHaveLength(2);
    },
  );

  it("leaves a connection that has gone silent, but not one that answers pings", async () => {
    fakeIntervals();
    const server = await serve((_request, response, count) => count !== 2 && reply(response));
    let link;
    const relay = await listen(
      createServer((client) => {
        const upstream = connect(server.port, "127.0.0.1").on("error", never);
        link = { client, upstream };
        client.pipe(upstream).pipe(client);
      }),
    );
    const cluster = await server.open({ server: `https://127.0.0.1:${relay.port}` });
    await cluster.get(TARGET);
    const slow = cluster.get(TARGET);
    await until(() => server.requests.length === 2);
    for (let round = 0; round < 4; round++) {
      const before = link.upstream.bytesRead;
      vi.advanceTimersByTime(10_000);
      await until(() => link.upstream.bytesRead > before);
      await cluster.get(TARGET);
    }
    expect(relay.sockets).toHaveLength(1);
    link.upstream.unpipe(link.client);
    vi.advanceTimersByTime(20_000);
    expect(await slow).toBeDefined();
    expect(relay.sockets).toHaveLength(2);
  });
});

it("lets an urgent request go ahead of the queue", async () => {
  const server = await serve();
  const cluster = await server.open({ concurrency: 1 });
  await Promise.all([
    ...times(10, () => cluster.get(TARGET)),
    cluster.get({ ...TARGET, name: "lock" }, { urgent: true }),
  ]);
  expect(server.requests.findIndex(({ url }) => url.endsWith("/lock"))).toBeLessThan(2);
});

describe("an unreachable server", () => {
  async function expectUnreachable(options, fault) {
    const attempts = [];
    const cluster = await options((request) => attempts.push(request));
    const error = await failure(cluster.get(TARGET));
    expect(error).toMatchObject({
      code: "UNREACHABLE",
      message: `Cannot reach ${cluster.server}: ${fault}.`,
    });
    expect(error.problems[0].hint).toBeTruthy();
    expect(attempts).toHaveLength(1);
  }

  it("fails at once when it refuses", async () => {
    const server = await serve();
    server.stop();
    await expectUnreachable((onRequest) => server.open({ onRequest }), "the connection was refused");
  });

  it("fails at once when it is not trusted", async () => {
    const { server } = await serve();
    await expectUnreachable((onRequest) => open({ server, onRequest }), "its TLS certificate is not trusted");
  });

  it("fails at once when it has another name", async () => {
    const server = await serve();
    await (await server.open({ tlsServerName: "localhost" })).get(TARGET);
    await expectUnreachable(
      (onRequest) => server.open({ tlsServerName: "other.test", onRequest }),
      "its TLS certificate is for another name",
    );
  });

  it("fails at once when it speaks no TLS", async () => {
    const { port } = await serve(undefined, { protocol: "http" });
    const server = `127.0.0.1:${port}`;
    await expectUnreachable((onRequest) => open({ server, onRequest }), "the TLS handshake failed");
  });

  it("fails every queued request with one timeout when it says nothing", async () => {
    fakeIntervals();
    const { port, sockets } = await listen(createServer());
    const cluster = await open({ server: `https://127.0.0.1:${port}`, concurrency: 2 });
    const errors = times(20, () => failure(cluster.get(TARGET)));
    await until(() => sockets.length > 0);
    vi.advanceTimersByTime(30_000);
    for (const error of await Promise.all(errors))
      expect(error.message).toContain("the connection timed out");
    expect(sockets).toHaveLength(1);
  });

  it("is explained when DNS does not know it", () => {
    const { message } = unreachable(withCode("ENOTFOUND", "getaddrinfo"), { server: "https://cluster.test" });
    expect(message).toBe("Cannot reach https://cluster.test: the name was not found in DNS.");
  });
});
