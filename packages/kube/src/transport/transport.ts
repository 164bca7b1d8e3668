import { TLSSocket } from "node:tls";
import { abortable } from "../abort.ts";
import type { ClientCertificate } from "../auth/credentials.ts";
import type { Endpoint } from "../config/endpoint.ts";
import { codeOf } from "../errors.ts";
import { Dialer } from "./dial.ts";
import type { Incoming, Outgoing } from "./exchange.ts";
import { Http1Pool } from "./http1.ts";
import { Http2Connection } from "./http2.ts";

/** Long enough for every queued request to share one timeout, instead of waiting for its own. */
const TIMEOUT_SHARED_MS = 1000;

/**
 * The connections of one client certificate. With HTTP/2 that is one, and another only when its streams run out,
 * so that watches never make a request wait. The first handshake decides on the protocol.
 */
export class Transport {
  readonly cert: string | undefined;
  readonly #endpoint: Endpoint;
  readonly #dialer: Dialer;
  readonly #closed: AbortSignal;
  #connections: Http2Connection[] = [];
  #http1: Http1Pool | undefined;
  #dialing: Promise<void> | undefined;

  constructor(endpoint: Endpoint, certificate: ClientCertificate, closed: AbortSignal) {
    this.cert = certificate.cert;
    this.#endpoint = endpoint;
    this.#dialer = new Dialer(endpoint, certificate, closed);
    this.#closed = closed;
  }

  /** Connecting can take long, so `afterDial` may hold the request back once more. */
  async send(request: Outgoing, afterDial?: () => Promise<void>): Promise<Incoming> {
    for (;;) {
      request.signal.throwIfAborted();
      const available = this.#http1 ?? this.#connections.find((connection) => connection.hasRoom);
      if (available) return available.send(request);
      this.#dialing ??= this.#addConnection();
      await abortable(this.#dialing.then(afterDial), request.signal);
    }
  }

  drain(): void {
    for (const connection of this.#connections) connection.drain();
  }

  async #addConnection(): Promise<void> {
    const forget = () => {
      this.#dialing = undefined;
    };
    const socket = await this.#dialer.dial(["h2", "http/1.1"]).catch((error: unknown) => {
      if (codeOf(error) === "ETIMEDOUT") setTimeout(forget, TIMEOUT_SHARED_MS).unref();
      else forget();
      throw error;
    });
    forget();
    if (socket instanceof TLSSocket && socket.alpnProtocol === "h2") {
      const added = new Http2Connection(this.#endpoint.url.origin, socket, this.#closed);
      this.#connections = [...this.#connections.filter((connection) => connection.isOpen), added];
    } else {
      this.#http1 = new Http1Pool(this.#endpoint, this.#dialer, socket, this.#closed);
    }
  }
}
