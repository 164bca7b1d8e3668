import type { IncomingMessage, OutgoingHttpHeaders } from "node:http";
import { Agent, request } from "node:https";
import { createSecureContext } from "node:tls";
import { urlToHttpOptions } from "node:url";
import type { Connection } from "./kubeconfig.ts";

interface Outgoing {
  readonly method: string;
  readonly path: string;
  readonly headers?: OutgoingHttpHeaders;
  readonly body?: string | Buffer;
  readonly signal?: AbortSignal;
}

/** HTTP/1.1 with kept-alive connections to one API server, as one user. Idle ones let the process exit. */
export interface Transport {
  send(outgoing: Outgoing): Promise<IncomingMessage>;
  close(): void;
}

export function createTransport(connection: Connection): Transport {
  const { ca, cert, key, servername, insecure, token } = connection;
  const url = new URL(connection.server);
  const { hostname, port } = urlToHttpOptions(url);
  const prefix = url.pathname.replace(/\/$/, "");
  const credentials = token ? { authorization: `Bearer ${token}` } : {};
  const agent = new Agent({
    secureContext: createSecureContext({ ca, cert, key }),
    rejectUnauthorized: !insecure,
    ...(servername && { servername }),
    keepAlive: true,
    // Drops idle connections well before the server does, so that no request meets a closing one.
    timeout: 30_000,
  });
  return {
    send: ({ method, path, headers, body = "", signal }) =>
      new Promise((resolve, reject) => {
        const all = { ...credentials, ...headers, "content-length": Buffer.byteLength(body) };
        request({ agent, hostname, port, method, path: prefix + path, headers: all, signal }, resolve)
          .on("error", reject)
          .end(body);
      }),
    close: () => agent.destroy(),
  };
}

/** Unlike `stream/consumers`, this makes no Blob, which costs more than a small request does. */
export function readAll(stream: NodeJS.ReadableStream): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    stream.on("data", (chunk: Buffer) => chunks.push(chunk));
    stream.on("end", () => resolve(Buffer.concat(chunks)));
    stream.on("error", reject);
  });
}

export function parseJsonOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
