import { type OutgoingHttpHeaders, STATUS_CODES } from "node:http";
import type { ProxyRequest } from "./request.ts";

export interface StatusFault {
  readonly status: number;
  readonly message?: string;
  /** Seconds. A 429 has 1 by default, as the real server's does. */
  readonly retryAfter?: number;
}

/**
 * A status or `reset-before` keeps the request from the server. With `reset-after` and `cut-body` it takes
 * effect, and the client gets no answer, or half of one. A reset ends the whole connection, so on HTTP/2
 * it takes every request in flight with it.
 */
export type Fault = StatusFault | (typeof CONNECTION_FAULTS)[number];

const CONNECTION_FAULTS = ["reset-before", "reset-after", "cut-body"] as const;

/** A misspelt fault must not pass for a test that survived it. */
export function checkFault(fault: Fault): Fault {
  if (typeof fault === "string" ? CONNECTION_FAULTS.includes(fault) : fault.status >= 200) return fault;
  throw new Error(`A handler must return nothing, { status }, or one of ${CONNECTION_FAULTS.join(", ")}.`);
}

/** Returns nothing to let the request pass. The request waits for as long as the handler does. */
export type Interceptor = (request: ProxyRequest) => Fault | void | Promise<Fault | void>;

/** Where Kubernetes' reason is not the HTTP status text. */
const REASONS: Readonly<Record<number, string>> = {
  410: "Expired",
  422: "Invalid",
  500: "InternalError",
  504: "Timeout",
};

export function faultAnswer(fault: StatusFault): { headers: OutgoingHttpHeaders; body: string } {
  const { status, message, retryAfter = status === 429 ? 1 : undefined } = fault;
  const retry = retryAfter === undefined ? {} : { "retry-after": String(retryAfter) };
  if (status === 429) {
    return {
      headers: { "content-type": "text/plain; charset=utf-8", ...retry },
      body: `${message ?? "Too many requests, please try again later."}\n`,
    };
  }
  const text = STATUS_CODES[status] ?? "Unknown";
  const body = JSON.stringify({
    kind: "Status",
    apiVersion: "v1",
    metadata: {},
    status: "Failure",
    message: message ?? `${text}: injected by the test proxy`,
    reason: REASONS[status] ?? text.replaceAll(" ", ""),
    details: retryAfter ? { retryAfterSeconds: retryAfter } : undefined,
    code: status,
  });
  return { headers: { "content-type": "application/json", ...retry }, body };
}
