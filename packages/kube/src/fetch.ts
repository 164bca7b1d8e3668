import { DavitError } from "@davit/core";
import { chooseProxy } from "./config/proxy.ts";
import type { Environment } from "./options.ts";
import { unreachable } from "./requests/unreachable.ts";
import { cutShort } from "./transport/body.ts";
import type { Incoming } from "./transport/exchange.ts";
import { Transport } from "./transport/transport.ts";

/**
 * A `fetch` with the authorities and proxies that kubectl would use in this environment. It only sends GET and
 * follows no redirect, and its connection stays open until the signal aborts.
 */
export function fetcherFor(env: Environment = process.env) {
  return async (url: URL, { headers, signal }: { headers: Record<string, string>; signal: AbortSignal }) => {
    const server = url.origin;
    const proxy = chooseProxy(url, undefined, env);
    const endpoint = { server, url, env, proxy, insecure: false, compression: false, forPlugins: { server } };
    const request = {
      method: "GET",
      path: url.pathname + url.search,
      headers: { "user-agent": "davit", ...headers },
      signal,
    };
    const answer = await new Transport(endpoint, {}, signal).send(request).catch((error: unknown) => {
      signal.throwIfAborted();
      throw error instanceof DavitError ? error : unreachable(error, endpoint);
    });
    const get = (name: string) => answer.headers[name]?.toString() ?? null;
    return { status: answer.status, headers: { get }, body: whole(answer, signal) };
  };
}

async function* whole(answer: Incoming, signal: AbortSignal): AsyncGenerator<Uint8Array> {
  try {
    yield* answer.body as AsyncIterable<Uint8Array>;
  } finally {
    // Node's error for a cancelled stream does not say why.
    signal.throwIfAborted();
  }
  if (!answer.isComplete()) throw cutShort();
}
