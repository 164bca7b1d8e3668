import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createHttpsServer } from "node:https";
import { connect, createServer as createTcpServer } from "node:net";
import { describe, expect, it } from "vitest";
import { chooseProxy } from "../src/config/proxy.ts";
import { authority, base64, failure, listen, serve, TARGET } from "./support.ts";

function splice(client, port) {
  client.on("error", () => {});
  client.pipe(connect(port, "127.0.0.1").on("error", () => {})).pipe(client);
}

/** Leads every tunnel to the given loopback port. */
async function httpProxy(port, scheme = "http") {
  const asked = [];
  const server = scheme === "http" ? createServer() : createHttpsServer(authority.issue("proxy"));
  server.on("connect", ({ url, headers }, client) => {
    asked.push(url);
    if (headers["proxy-authorization"] !== `Basic ${base64("me:p@ss")}`) {
      client.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
      return;
    }
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    splice(client, port);
  });
  return { asked, url: `${scheme}://me:p%40ss@127.0.0.1:${(await listen(server)).port}` };
}

describe("through a proxy", () => {
  it.each([
    ["http", "h2"],
    ["https", "h2"],
    ["http", "https"],
    ["https", "https"],
  ])("an %s proxy-url tunnels %s", async (scheme, protocol) => {
    const server = await serve(undefined, { protocol });
    const proxy = await httpProxy(server.port, scheme);
    const cluster = await server.open({ cluster: { "proxy-url": proxy.url } });
    await cluster.get(TARGET);
    await cluster.get(TARGET);
    expect(proxy.asked).toEqual([`127.0.0.1:${server.port}`]);
    expect(server.requests[0].headers["proxy-authorization"]).toBeUndefined();
  });

  it("a refusal names the proxy but not its password", async () => {
    const server = await serve();
    const proxy = await httpProxy(server.port);
    const cluster = await server.open({ cluster: { "proxy-url": proxy.url.replace("p%40ss", "hunter2") } });
    const { message } = await failure(cluster.get(TARGET));
    expect(message).toMatch(/through the proxy http:\/\/127\.0\.0\.1:\d+: the proxy answered 407/);
  });

  it("plain http is forwarded without a tunnel", async () => {
    const proxy = await serve(undefined, { protocol: "http" });
    const cluster = await proxy.open({
      cluster: { server: "http://127.0.0.1:1", "proxy-url": proxy.server },
    });
    await cluster.get(TARGET);
    expect(proxy.requests[0].url).toBe("http://127.0.0.1:1/api/v1/namespaces/shop/configmaps/settings");
  });

  it("socks5 works", async () => {
    const server = await serve();
    const asked = [];
    const negotiate = async (client) => {
      await once(client, "data");
      client.write(Buffer.from([5, 0]));
      const [request] = await once(client, "data");
      asked.push(request.readUInt16BE(request.length - 2));
      client.write(Buffer.from([5, 0, 0, 1, 127, 0, 0, 1, 0, 0]));
      splice(client, server.port);
    };
    const { port } = await listen(createTcpServer((client) => void negotiate(client)));
    await (await server.open({ cluster: { "proxy-url": `socks5://127.0.0.1:${port}` } })).get(TARGET);
    expect(asked).toEqual([server.port]);
  });
});

describe("the choice of a proxy", () => {
  const choose = (server, env, proxyUrl) => chooseProxy(new URL(server), proxyUrl, env)?.host;

  it("follows the server's scheme, prefers upper case, and yields to proxy-url", () => {
    const env = { HTTPS_PROXY: "upper:1", https_proxy: "lower:1", http_proxy: "plain:1" };
    expect(choose("https://api.test", env)).toBe("upper:1");
    expect(choose("http://api.test", env)).toBe("plain:1");
    expect(choose("https://api.test", { ...env, NO_PROXY: "*" }, "http://own:1")).toBe("own:1");
  });

  it.each([
    ["localhost", "", true],
    ["127.0.0.2", "", true],
    ["[::1]", "", true],
    ["api.test", "", false],
    ["api.test", "*", true],
    ["api.test", "other, API.test", true],
    ["eu.api.test", "api.test", true],
    ["myapi.test", "api.test", false],
    ["api.test", ".api.test", false],
    ["eu.api.test", "*.api.test", true],
    ["api.test", "api.test:443", true],
    ["api.test:6443", "api.test:443", false],
    ["192.0.2.7", "192.0.2.0/24", true],
    ["192.0.2.7", "192.0.2.8/29,2.7,192.0.2.0/99,a/1", false],
    ["192.0.2.7:6443", "192.0.2.7:6443", true],
    ["[2001:db8::1]", "2001:db8:0::1", true],
    ["[2001:db8::1]", "[2001:db8::1]:443", true],
  ])("%s with NO_PROXY=%s is direct: %s", (host, NO_PROXY, direct) => {
    expect(choose(`https://${host}`, { HTTPS_PROXY: "proxy:1", NO_PROXY }) === undefined).toBe(direct);
  });
});
