import type { Refusal } from "@davit/core";
import type { Call } from "./sender.ts";

/** About three seconds of backing off. */
const RETRIES = 5;
const THROTTLED_RETRIES = 10;
const FIRST_DELAY_MS = 100;
const LONGEST_DELAY_MS = 2000;
/** What one request may spend waiting in all, however long the server asks for. */
const LONGEST_TOTAL_WAIT_MS = 60_000;

/** These come with status 500, but the request or a webhook is at fault, so a retry would fail again. */
const PERMANENT_500 = new RegExp(
  [
    "failed to create typed (patch|live) object",
    "failed to convert (new|live|merged) object",
    "field not declared in schema",
    "duplicate entries for key",
    "strconv\\.Parse",
    "request is too large",
    "larger than max",
    "database space exceeded",
    "admission webhook .* denied",
  ].join("|"),
);

/** A field manager names a version that its CRD has lost. For a read or a delete, one server may only lag behind the others. */
const LOST_VERSION = /invalid group\/version/;
const HAS_FIELD_MANAGER = new Set(["POST", "PUT", "PATCH"]);

/** The message for an aggregated API whose backend is down. That usually lasts minutes. */
const STALE_API = /^service unavailable$|^error trying to reach service/;

const WEBHOOK_DOWN = /failed calling webhook|conversion webhook for/;
/** Each such call takes the webhook's whole timeout. */
const WEBHOOK_SILENT = /deadline exceeded|Client\.Timeout|i\/o timeout/;

/** Admission counts each new object in the quota's status, and parallel creates collide there. */
const QUOTA_CONFLICT = /^Operation cannot be fulfilled on resourcequotas /;

const CUT = /^(ECONNRESET|EPIPE|ECONNABORTED|ERR_HTTP2_(STREAM|SESSION|GOAWAY|INVALID_SESSION|ERROR))/;
const GONE = /^(ECONNREFUSED|EHOSTUNREACH|ENETUNREACH|EAI_AGAIN|ENOTFOUND|ETIMEDOUT)$/;

export interface Retries {
  readonly count: number;
  /** The whole server may be away, so it is asked before the last retry. */
  readonly mayBeOutage?: boolean;
}

/** How many retries a refusal is worth. */
export function retriesForRefusal({ status, message }: Refusal, { method, path }: Call): Retries {
  if (status === 429) return { count: THROTTLED_RETRIES };
  if (status === 409 && QUOTA_CONFLICT.test(message) && !path.includes("/resourcequotas"))
    return { count: THROTTLED_RETRIES };
  if (status === 500 && LOST_VERSION.test(message) && HAS_FIELD_MANAGER.has(method)) return { count: 0 };
  if (status === 503 && STALE_API.test(message)) return { count: 1 };
  if (status === 500 && WEBHOOK_DOWN.test(message))
    return { count: WEBHOOK_SILENT.test(message) ? 1 : RETRIES };
  const isPassing = status === 500 ? !PERMANENT_500.test(message) : status >= 502 && status <= 504;
  return isPassing ? { count: RETRIES, mayBeOutage: true } : { count: 0 };
}

/** A server that has answered before may be restarting. One that never has is more likely the wrong one. */
export function retriesForNetwork(code: string, { hasAnswered }: { hasAnswered: boolean }): Retries {
  if (CUT.test(code)) return { count: RETRIES, mayBeOutage: hasAnswered };
  return hasAnswered && GONE.test(code) ? { count: 1, mayBeOutage: true } : { count: 0 };
}

/** Exponential, with jitter so that requests which failed together do not return together. */
export function backoffMs(retriesSoFar: number): number {
  return Math.min(LONGEST_DELAY_MS, FIRST_DELAY_MS * 2 ** retriesSoFar) * (0.75 + Math.random() / 2);
}

/** The retries of one request. Being throttled does not use up the retries for other faults. */
export class RetryBudget {
  readonly #usedByAllowance = new Map<number, number>();
  #waitedMs = 0;

  /** How long to wait before the next attempt, or `undefined` to give up. */
  next(allowance: number, retryAfter?: string): number | undefined {
    const used = this.#usedByAllowance.get(allowance) ?? 0;
    if (used >= allowance) return undefined;
    this.#usedByAllowance.set(allowance, used + 1);
    const askedMs = parseRetryAfter(retryAfter);
    const delayMs = askedMs === undefined ? backoffMs(used) : askedMs + backoffMs(0) / 2;
    this.#waitedMs += delayMs;
    return this.#waitedMs <= LONGEST_TOTAL_WAIT_MS ? delayMs : undefined;
  }

  isUsedUp(allowance: number): boolean {
    return this.#usedByAllowance.get(allowance) === allowance;
  }
}

function parseRetryAfter(header = ""): number | undefined {
  const delayMs = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(delayMs) ? undefined : Math.max(0, delayMs);
}
