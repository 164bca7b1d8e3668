import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import type { Socket } from "node:net";
import { unescape } from "node:querystring";
import { basic } from "../auth/credentials.ts";
import { addressOf } from "../config/proxy.ts";
import { withCode } from "../errors.ts";

/** Asks the proxy at the other end of the socket to connect it to the server. The proxy resolves the name. */
export async function tunnel(socket: Socket, proxy: URL, server: URL): Promise<void> {
  if (proxy.protocol.startsWith("http")) return httpTunnel(socket, proxy, server);
  const { default: socks } = await import("socks");
  await socks.SocksClient.createConnection({
    command: "connect",
    existing_socket: socket,
    destination: addressOf(server),
    proxy: {
      ...addressOf(proxy),
      type: 5,
      userId: unescape(proxy.username),
      password: unescape(proxy.password),
    },
  }).catch((error: Error) => {
    // The library's error carries its options, password included.
    throw withCode("PROXY_REFUSED", error.message);
  });
}

export function proxyAuthorization({ username, password }: URL): Record<string, string> {
  return username || password ? { "proxy-authorization": basic(unescape(username), unescape(password)) } : {};
}

async function httpTunnel(socket: Socket, proxy: URL, server: URL): Promise<void> {
  const authority = `${server.hostname}:${addressOf(server).port}`;
  const headers = { host: authority, ...proxyAuthorization(proxy) };
  const asking = request({ method: "CONNECT", path: authority, headers, createConnection: () => socket });
  const [{ statusCode }] = (await once(asking.on("error", () => {}).end(), "connect")) as [IncomingMessage];
  if (statusCode !== 200) throw withCode("PROXY_REFUSED", `the proxy answered ${statusCode}`);
}
