import { once } from "node:events";
import { connect as connectTcp, isIP, type Socket } from "node:net";
import {
  checkServerIdentity,
  connect as connectTls,
  createSecureContext,
  type SecureContext,
} from "node:tls";
import { abortable, follow } from "../abort.ts";
import type { ClientCertificate } from "../auth/credentials.ts";
import type { Endpoint } from "../config/endpoint.ts";
import { addressOf } from "../config/proxy.ts";
import { codeOf, credentialsFailed, withCode } from "../errors.ts";
import { defaultAuthorities } from "./trust.ts";
import { tunnel } from "./tunnel.ts";

/** For the name lookup, the proxy and the handshake together. kubectl allows the same for the first two. */
const CONNECT_TIMEOUT_SECONDS = 30;
const KEEP_ALIVE_MS = 15_000;

/** Opens connections to the server, through the proxy if there is one. */
export class Dialer {
  readonly #endpoint: Endpoint;
  readonly #context: SecureContext | undefined;
  readonly #closed: AbortSignal;

  constructor(endpoint: Endpoint, certificate: ClientCertificate, closed: AbortSignal) {
    this.#endpoint = endpoint;
    this.#context = endpoint.url.protocol === "https:" ? secureContext(endpoint, certificate) : undefined;
    this.#closed = closed;
  }

  async dial(protocols: readonly string[]): Promise<Socket> {
    const attempt = new AbortController();
    const unfollow = follow(attempt, this.#closed);
    // Ticks rather than a deadline: while the caller keeps the event loop busy, the handshake cannot advance.
    let seconds = 0;
    const timer = setInterval(() => {
      if (++seconds === CONNECT_TIMEOUT_SECONDS) attempt.abort(withCode("ETIMEDOUT", "timed out"));
    }, 1000);
    const layers: Socket[] = [];
    const establish = async (socket: Socket, event: string) => {
      layers.push(socket);
      // An error on an idle socket must not end the process. Its users add their own listeners.
      socket.on("error", () => {});
      await abortable(once(socket, event), attempt.signal);
      return socket;
    };
    try {
      const { url, proxy } = this.#endpoint;
      const first = addressOf(proxy ?? url);
      let socket = await establish(connectTcp(first), "connect");
      socket.setNoDelay(true).setKeepAlive(true, KEEP_ALIVE_MS);
      if (proxy?.protocol === "https:")
        socket = await establish(this.#secure(socket, first.host), "secureConnect");
      if (proxy && !isForwarded(this.#endpoint)) await abortable(tunnel(socket, proxy, url), attempt.signal);
      if (!this.#context) return socket;
      const name = this.#endpoint.tlsServerName ?? addressOf(url).host;
      return await establish(this.#secure(socket, name, protocols), "secureConnect");
    } catch (error) {
      for (const socket of layers.reverse()) socket.destroy();
      throw error;
    } finally {
      clearInterval(timer);
      unfollow();
    }
  }

  /** As in kubectl, an https proxy is checked against the same authority as the server. */
  #secure(socket: Socket, name: string, protocols: readonly string[] = ["http/1.1"]): Socket {
    return connectTls({
      socket,
      secureContext: this.#context ?? secureContext(this.#endpoint, {}),
      servername: isIP(name) ? undefined : name,
      checkServerIdentity: (_host, certificate) => checkServerIdentity(name, certificate),
      rejectUnauthorized: !this.#endpoint.insecure,
      ALPNProtocols: [...protocols],
    });
  }
}

/** Plain HTTP is handed to an HTTP proxy request by request, since many allow tunnels only to TLS ports. */
export function isForwarded({ url, proxy }: Endpoint): boolean {
  return url.protocol === "http:" && proxy !== undefined && proxy.protocol.startsWith("http");
}

function secureContext(endpoint: Endpoint, { cert, key }: ClientCertificate): SecureContext {
  const ca = endpoint.ca ?? (endpoint.insecure ? undefined : defaultAuthorities(endpoint.env));
  try {
    // Go trusts an intermediate authority without its root, and kubeconfigs rely on that.
    return createSecureContext({ ca, cert, key, allowPartialTrustChain: true });
  } catch (error) {
    throw credentialsFailed(
      `The client certificate or its key cannot be used (${codeOf(error)}).`,
      "Both must be PEM, unencrypted, and belong together.",
    );
  }
}
