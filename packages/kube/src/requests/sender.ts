import type { OutgoingHttpHeaders } from "node:http";
import { DavitError, invalidOption, type Json, parseJson } from "@davit/core";
import { abortable, follow } from "../abort.ts";
import type { Credential } from "../auth/credentials.ts";
import type { Settings } from "../config/settings.ts";
import { oneLine, withCode } from "../errors.ts";
import type { ConnectionOptions } from "../options.ts";
import { cutShort, readBody } from "../transport/body.ts";
import type { Incoming } from "../transport/exchange.ts";
import { Transport } from "../transport/transport.ts";

const DEFAULT_TIMEOUT_MS = 90_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface Call {
  readonly method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  readonly path: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: string;
  readonly signal?: AbortSignal;
  /** Leaves a successful answer's body to the caller. */
  readonly streaming?: boolean;
  /** Does not count against the concurrency limit. Any other stream counts until it opens. */
  readonly unlimited?: boolean;
  readonly beforeAttempt?: () => Promise<void>;
  /** Applied to every text of the server's that is passed on. */
  readonly redact?: (text: string) => string;
}

export interface Answer extends Incoming {
  /** The body of a success, unless it is streamed. */
  readonly json?: Json;
  /** The body of anything else. */
  readonly text?: string;
}

export function isSuccess(status: number): boolean {
  return status >= 200 && status < 300;
}

/** Makes single attempts, and reports them. */
export class Sender {
  readonly #settings: Settings;
  readonly #options: ConnectionOptions;
  readonly #closed: AbortSignal;
  readonly #prefix: string;
  readonly #timeoutMs: number;
  readonly #warned = new Set<string>();
  #transport: Transport | undefined;

  constructor(settings: Settings, options: ConnectionOptions, closed: AbortSignal) {
    const { requestTimeoutMs = DEFAULT_TIMEOUT_MS } = options;
    if (!(requestTimeoutMs >= 0)) throw invalidOption("The request timeout must be 0 or more.");
    this.#settings = settings;
    this.#options = options;
    this.#closed = closed;
    this.#prefix = settings.endpoint.url.pathname.replace(/\/+$/, "");
    this.#timeoutMs = Math.min(requestTimeoutMs || Infinity, LONGEST_TIMER_MS);
  }

  /** Resolves with any answer, and with the cause if the network gave none. */
  async attempt(
    call: Call,
    credential: Credential,
    signal: AbortSignal,
  ): Promise<Answer | { cause: unknown }> {
    const { method, path, body, beforeAttempt } = call;
    if (beforeAttempt) await abortable(beforeAttempt(), signal);
    const transport = this.#transportFor(credential);
    const started = performance.now();
    const attempt = new AbortController();
    const unfollow = follow(attempt, signal);
    const timer = setTimeout(() => {
      // The server would have given up by the default, so the connection is dead.
      const code = this.#timeoutMs === DEFAULT_TIMEOUT_MS ? "ETIMEDOUT" : "REQUEST_TIMEOUT";
      attempt.abort(withCode(code, `no answer came in ${this.#timeoutMs / 1000} s`));
    }, this.#timeoutMs);
    let result: Answer | { cause: unknown };
    try {
      const headers = this.#headers(call, credential);
      const request = { method, path: this.#prefix + path, headers, body, signal: attempt.signal };
      const incoming = await transport.send(request, beforeAttempt);
      result = call.streaming && isSuccess(incoming.status) ? incoming : await this.#read(incoming);
    } catch (error) {
      result = { cause: attempt.signal.aborted ? attempt.signal.reason : error };
    }
    clearTimeout(timer);
    if ("cause" in result || !call.streaming || result.body.destroyed) unfollow();
    else result.body.on("close", unfollow);

    const status = "cause" in result ? 0 : result.status;
    this.#options.onRequest?.({ method, path, status, durationMs: performance.now() - started });
    if (!("cause" in result)) this.#warn(result, call);
    return result;
  }

  /** A connection stays with the certificate of its handshake, so a new one needs new connections. */
  #transportFor(credential: Credential): Transport {
    if (!this.#transport || this.#transport.cert !== credential.cert) {
      this.#transport?.drain();
      this.#transport = new Transport(this.#settings.endpoint, credential, this.#closed);
    }
    return this.#transport;
  }

  #headers({ headers, body, streaming }: Call, { authorization }: Credential): OutgoingHttpHeaders {
    const { impersonation, endpoint } = this.#settings;
    const all: OutgoingHttpHeaders = {
      accept: "application/json",
      // This becomes the field manager of a write that names none.
      "user-agent": "davit",
      ...impersonation,
      ...headers,
    };
    if (authorization) all.authorization = authorization;
    if (endpoint.compression && !streaming) all["accept-encoding"] = "gzip";
    if (body !== undefined) all["content-length"] = Buffer.byteLength(body);
    return all;
  }

  async #read(incoming: Incoming): Promise<Answer> {
    const text = await readBody(incoming);
    if (!isSuccess(incoming.status)) return { ...incoming, text };
    try {
      return { json: parseJson(text), ...incoming };
    } catch {
      // The parser's message would quote the body.
      if (incoming.headers["content-type"]?.includes("json")) throw cutShort();
      throw unexpectedAnswer("JSON");
    }
  }

  #warn({ headers }: Answer, { redact }: Call): void {
    if (!headers.warning) return;
    for (const warning of parseWarnings(headers.warning)) {
      const text = oneLine(redact?.(warning) ?? warning, Infinity);
      if (this.#warned.has(text)) continue;
      this.#warned.add(text);
      this.#options.onWarning?.(text);
    }
  }
}

const WARNING = /299 \S+ "((?:[^"\\]|\\.)*)"/g;

/** The texts in a Warning header. Node joins repeated headers with commas and reads them as Latin-1. */
function parseWarnings(header: string): string[] {
  return [...Buffer.from(header, "latin1").toString().matchAll(WARNING)].map(([, quoted = ""]) =>
    quoted.replace(/\\(.)/g, "$1"),
  );
}

/** A success that is not what was asked for must never pass for an empty result. */
export function unexpectedAnswer(expected: string): DavitError {
  return new DavitError({
    code: "API_ERROR",
    message: `The server's answer is not ${expected}.`,
    hint: "Check that the address is that of a Kubernetes API server, and not of a sign-in page.",
  });
}
