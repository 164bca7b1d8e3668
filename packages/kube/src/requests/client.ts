import { DavitError, invalidOption } from "@davit/core";
import { abortable, follow, sleep } from "../abort.ts";
import { type Credential, CredentialCache } from "../auth/credentials.ts";
import type { Settings } from "../config/settings.ts";
import { codeOf } from "../errors.ts";
import type { ConnectionOptions } from "../options.ts";
import { ApiError, parseRefusal, redactRefusal } from "./api-error.ts";
import { Limiter, type Outcome } from "./limiter.ts";
import { Outage } from "./outage.ts";
import { type Retries, retriesForNetwork, retriesForRefusal, RetryBudget } from "./retry.ts";
import { type Answer, type Call, isSuccess, Sender } from "./sender.ts";
import { unreachable } from "./unreachable.ts";

const DEFAULT_CONCURRENCY = 64;
const DEFAULT_OUTAGE_MS = 60_000;
/** Every user may read it. */
const READINESS: Call = { method: "GET", path: "/readyz", unlimited: true, streaming: true };

interface Failure {
  readonly error: DavitError;
  readonly retries: Retries;
  readonly retryAfter?: string;
}

/** Carries a call through: waits for a slot, authenticates, sends, and retries what is worth it. */
export class Client {
  readonly #closing = new AbortController();
  readonly closed: AbortSignal = this.#closing.signal;
  readonly #settings: Settings;
  readonly #credentials: CredentialCache;
  readonly #limiter: Limiter;
  readonly #sender: Sender;
  readonly #outage: Outage;
  readonly #outageMs: number;
  #hasAnswered = false;

  constructor(settings: Settings, options: ConnectionOptions) {
    const { concurrency = DEFAULT_CONCURRENCY, outageTimeoutMs = DEFAULT_OUTAGE_MS } = options;
    if (!Number.isInteger(concurrency) || concurrency < 1) {
      throw invalidOption("The concurrency must be a whole number, 1 or more.");
    }
    if (!(outageTimeoutMs >= 0)) throw invalidOption("The outage timeout must be 0 or more.");
    this.#settings = settings;
    this.#credentials = new CredentialCache(settings.credentials, this.closed);
    this.#limiter = new Limiter(concurrency);
    this.#sender = new Sender(settings, options, this.closed);
    this.#outageMs = outageTimeoutMs || Infinity;
    this.#outage = new Outage(
      () => this.#isReady(),
      () => options.onWarning?.(`${settings.endpoint.server} is not available. Waiting for it to come back.`),
    );
  }

  async request(call: Call): Promise<Answer> {
    const controller = new AbortController();
    const unfollow = follow(controller, call.signal, this.closed);
    try {
      const answer = await this.#retry(call, controller.signal);
      if (call.streaming && !answer.body.destroyed) answer.body.on("close", unfollow);
      else unfollow();
      return answer;
    } catch (error) {
      unfollow();
      throw error;
    }
  }

  close(): void {
    this.#closing.abort(new DavitError({ code: "INTERRUPTED", message: "The connection was closed." }));
  }

  async #retry(call: Call, signal: AbortSignal): Promise<Answer> {
    let budget: RetryBudget | undefined;
    let deadline: number | undefined;
    for (;;) {
      const result = await this.#attempt(call, { isRetry: budget !== undefined, signal });
      if (!("error" in result)) return result;
      signal.throwIfAborted();
      budget ??= new RetryBudget();
      deadline ??= performance.now() + this.#outageMs;
      const { count, mayBeOutage } = result.retries;
      const delayMs = budget.next(count, result.retryAfter);
      if (delayMs === undefined) throw result.error;
      await sleep(delayMs, signal);
      if (mayBeOutage && budget.isUsedUp(count) && (await this.#outage.waitOut(deadline, signal)))
        budget = new RetryBudget();
    }
  }

  /** A refusal comes from a server, or a proxy of one, that is there. */
  async #isReady(): Promise<boolean> {
    const result = await this.#attempt(READINESS, { isRetry: false, signal: this.closed });
    if ("error" in result) return !result.retries.mayBeOutage;
    result.body.resume();
    return true;
  }

  async #attempt(
    call: Call,
    { isRetry, signal }: { isRetry: boolean; signal: AbortSignal },
  ): Promise<Answer | Failure> {
    // A retry skips the queue, since it has waited there once.
    const release = call.unlimited ? undefined : await this.#limiter.acquire({ urgent: isRetry, signal });
    let outcome: Outcome = "failed";
    try {
      signal.throwIfAborted();
      const credential = await abortable(this.#credentials.get(), signal);
      const result = await this.#sender.attempt(call, credential, signal);
      if ("cause" in result) return this.#unanswered(result.cause);
      this.#hasAnswered = true;
      outcome = result.status === 429 ? "throttled" : "answered";
      const unchanged = result.status === 304 && call.headers?.["if-none-match"] !== undefined;
      return isSuccess(result.status) || unchanged ? result : this.#refused(call, result, credential);
    } finally {
      release?.(outcome);
    }
  }

  #unanswered(cause: unknown): Failure {
    if (cause instanceof DavitError) return { error: cause, retries: { count: 0 } };
    return {
      error: unreachable(cause, this.#settings.endpoint),
      retries: retriesForNetwork(codeOf(cause), { hasAnswered: this.#hasAnswered }),
    };
  }

  #refused(call: Call, { status, text = "", headers }: Answer, credential: Credential): Failure {
    const refusal = parseRefusal(status, text);
    const renewable = status === 401 && this.#credentials.reject(credential);
    return {
      error: new ApiError(call.redact ? redactRefusal(refusal, call.redact) : refusal),
      retries: renewable ? { count: 1 } : retriesForRefusal(refusal, call),
      retryAfter: headers["retry-after"],
    };
  }
}
