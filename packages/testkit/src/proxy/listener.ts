import { once } from "node:events";
import type { IncomingHttpHeaders, OutgoingHttpHeaders } from "node:http";
import { createSecureServer } from "node:http2";
import { createServer } from "node:https";
import type { AddressInfo, Socket } from "node:net";
import type { Readable, Writable } from "node:stream";
import { createAuthority, type KeyPair } from "../certificates.ts";

/** What requests of HTTP/1.1 and HTTP/2 have in common. */
type Incoming = Readable & {
  readonly method?: string;
  readonly url?: string;
  readonly headers: IncomingHttpHeaders;
  readonly httpVersion: string;
  readonly socket: { readonly remotePort?: number };
};

type Outgoing = Writable & {
  writeHead(status: number, headers: OutgoingHttpHeaders): unknown;
  flushHeaders?(): void;
};

export interface Exchange {
  readonly incoming: Incoming;
  readonly outgoing: Outgoing;
  /** Sends a TCP reset. */
  readonly reset: () => void;
  /** Closes the connection behind what has been written, which a reset might overtake. */
  readonly hangUp: () => void;
}

/** kube-apiserver's own limit, which a client has to live with. */
const MAX_CONCURRENT_STREAMS = 100;

/** All proxies of a process share them: making keys costs more than a short test's requests do. */
let certificates: (KeyPair & { ca: string }) | undefined;

function makeCertificates() {
  const authority = createAuthority();
  return { ...authority.issue("proxy"), ca: authority.cert };
}

export async function listen(handle: (exchange: Exchange) => void, { http2 }: { http2: boolean }) {
  const { ca, ...pair } = (certificates ??= makeCertificates());
  const tls = { ...pair, noDelay: true };
  // TLS and HTTP/2 hide the TCP socket, which alone can send a reset. The client's port leads back to it.
  const sockets = new Map<number | undefined, Socket>();

  const onRequest = (incoming: Incoming, outgoing: Outgoing) => {
    const socket = sockets.get(incoming.socket.remotePort);
    handle({
      incoming,
      outgoing,
      reset: () => {
        if (!socket?.destroyed) socket?.resetAndDestroy();
      },
      hangUp: () => void socket?.destroy(),
    });
  };
  const settings = { maxConcurrentStreams: MAX_CONCURRENT_STREAMS };
  const server = http2
    ? createSecureServer({ ...tls, allowHTTP1: true, settings, maxSessionMemory: 1000 }, onRequest)
    : createServer({ ...tls, keepAliveTimeout: 90_000 }, onRequest);
  server.on("connection", (socket: Socket) => {
    const port = socket.remotePort;
    sockets.set(port, socket);
    socket.on("close", () => sockets.get(port) === socket && sockets.delete(port));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    server: `https://127.0.0.1:${(server.address() as AddressInfo).port}`,
    ca,
    close: () =>
      new Promise<void>((resolve) => {
        server.close(() => resolve());
        for (const socket of sockets.values()) socket.destroy();
      }),
  };
}
