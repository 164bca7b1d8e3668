import type { ClientRequest, IncomingMessage, OutgoingHttpHeaders } from "node:http";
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
  /** Ends the requests that are still open. */
  close(): void;
}

export function createTransport(connection: Connection): Transport {
  const { token } = connection;
  const url = new URL(connection.server);
  const { hostname, port } = urlToHttpOptions(url);
  const prefix = url.pathname.replace(/\/$/, "");
  const credentials = token ? { authorization: `Bearer ${token}` } : {};
  const agent = agentFor(connection);
  const open = new Set<ClientRequest>();
  return {
    send: ({ method, path, headers, body = "", signal }) =>
      new Promise((resolve, reject) => {
        const all = { ...credentials, ...headers, "content-length": Buffer.byteLength(body) };
        const sent = request({ agent, hostname, port, method, path: prefix + path, headers: all, signal });
        open.add(sent);
        sent.on("close", () => open.delete(sent));
        sent.on("response", resolve).on("error", reject).end(body);
      }),
    close() {
      for (const sent of open) sent.destroy();
    },
  };
}

const agents = new Map<string, Agent>();

/** Transports share connections. With a proxy for each test, handshakes would take a fifth of a suite's time. */
function agentFor({ ca, cert, key, servername, insecure }: Connection): Agent {
  const identity = JSON.stringify([ca, cert, key, servername, insecure]);
  const agent =
    agents.get(identity) ??
    new Agent({
      secureContext: createSecureContext({ ca, cert, key }),
      rejectUnauthorized: !insecure,
      ...(servername && { servername }),
      keepAlive: true,
      // Drops idle connections well before the server does, so that no request meets a closing one.
      timeout: 30_000,
    });
  agents.set(identity, agent);
  return agent;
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
