import type { IncomingHttpHeaders } from "node:http";
import { parseJsonOrText } from "../transport.ts";

export interface ProxyRequest {
  readonly method: string;
  /** Without the query. */
  readonly path: string;
  readonly query: Readonly<Record<string, string>>;
  readonly headers: IncomingHttpHeaders;
  readonly httpVersion: string;
  /** Also when it is asked for in the body of a DELETE. */
  readonly dryRun: boolean;
  readonly watch: boolean;
  /** It is about the ConfigMap that is one of davit's locks. */
  readonly lock: boolean;
  /** Parsed if it is JSON, otherwise text. */
  readonly body?: unknown;
  /** The server's answer, even if a fault kept it from the client, or the injected one. Undefined until then. */
  status?: number;
}

interface Incoming {
  readonly method: string;
  readonly url: string;
  readonly headers: IncomingHttpHeaders;
  readonly httpVersion: string;
}

export function describeRequest(
  { method, url, headers, httpVersion }: Incoming,
  bytes: Buffer,
): ProxyRequest {
  const mark = url.includes("?") ? url.indexOf("?") : url.length;
  const query = Object.fromEntries(new URLSearchParams(url.slice(mark)));
  let parsed: unknown;
  const body = () => (bytes.length > 0 ? (parsed ??= parseJsonOrText(bytes.toString())) : undefined);
  return {
    method,
    path: url.slice(0, mark),
    query,
    headers,
    httpVersion,
    // When a DELETE has a body, the server takes its options from there and ignores those in the query.
    dryRun: method === "DELETE" && bytes.length > 0 ? asksForDryRun(body()) : Boolean(query.dryRun),
    watch: query.watch !== undefined && !/^(0|false)$/i.test(query.watch),
    lock:
      url.includes("/configmaps/davit.lock.") || (method === "POST" && bytes.includes('"name":"davit.lock.')),
    status: undefined,
    // Parsed on demand, as a benchmark reads none of its thousands of bodies.
    get body() {
      return body();
    },
  };
}

function asksForDryRun(options: unknown): boolean {
  // In protobuf, field 5 of DeleteOptions holding the three bytes "All".
  if (typeof options === "string") return options.startsWith("k8s\0") && options.includes("\x2a\x03All");
  return Boolean((options as { dryRun?: string[] } | null)?.dryRun?.length);
}
