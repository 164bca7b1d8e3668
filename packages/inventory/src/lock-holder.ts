import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { DavitError, hasCode, refusalOf, type Resource } from "@davit/core";
import { claim, type Contender, holderOf, isRenewedAt, surrender } from "./lock-object.ts";

export interface Lock {
  /** Whether someone else had it first, and so may have changed the app. */
  readonly waited: boolean;
  /** Aborts, with a LOCK_LOST error, once a renewal finds that another run has taken the lock. */
  readonly lost: AbortSignal;
  /** Whether `held` would resolve at once. */
  isHeld(): boolean;
  /** Resolves as soon as nobody else can have the lock: at once, unless a renewal is overdue. Rejects if it is lost. */
  held(): Promise<void>;
  /** Throws where `held` would wait or reject. */
  check(): void;
  /** Never rejects: a lock that cannot be released expires. */
  release(): Promise<void>;
}

/** The rest of the lease is the margin for a write that is already on its way. */
const TRUSTED_SHARE = 0.8;
const RENEWALS_PER_LEASE = 5;

/** Renews a lock that was asked for at `since`, until it is released or lost. */
export function hold(
  contender: Contender,
  first: Resource,
  { since, waited }: { since: number; waited: boolean },
): Lock {
  const { target, holder, seconds } = contender;
  const intervalMs = (1000 * seconds) / RENEWALS_PER_LEASE;
  const [lost, released] = [new AbortController(), new AbortController()];
  const news = new EventEmitter().setMaxListeners(0);
  let trustedUntil = since + 1000 * seconds * TRUSTED_SHARE;
  const isOverdue = () => performance.now() > trustedUntil;

  function lossOf(why: string): DavitError {
    const message = `The lock ${target.name} was lost: ${why}.`;
    return new DavitError({
      code: "LOCK_LOST",
      message,
      hint: "Nothing more was written. Run the command again.",
    });
  }

  async function renew(): Promise<void> {
    let [lock, askedAt] = [first, since];
    while (!released.signal.aborted && !lost.signal.aborted) {
      // Where writes are slow, renewals are too. Others are told to wait that much longer, and so do we.
      const tookMs = performance.now() - askedAt;
      const lease = { ...contender, seconds: seconds + Math.floor((2 * tookMs) / 1000) };
      const limitMs = Math.ceil(2 * Math.max(intervalMs, tookMs));
      try {
        await sleep(Math.max(0, intervalMs - tookMs), undefined, { signal: released.signal });
        askedAt = performance.now();
        const stamp = new Date();
        const now = await within(limitMs, released.signal, (signal) => claim(lease, lock, { stamp, signal }));
        if (!now || holderOf(now) !== holder)
          return lost.abort(lossOf(now ? `${holderOf(now)} has it now` : "it was deleted"));
        // An earlier renewal whose answer was lost shows up here too, and is older than it looks.
        if (isRenewedAt(now, stamp)) trustedUntil = askedAt + 1000 * lease.seconds * TRUSTED_SHARE;
        lock = now;
      } catch (error) {
        if (isOverdue() && isFinal(error))
          lost.abort(lossOf(`it cannot be renewed. ${error.message.replace(/\.$/, "")}`));
      } finally {
        news.emit("round");
      }
    }
  }
  const renewing = renew();

  return {
    waited,
    lost: lost.signal,
    isHeld: () => !isOverdue() && !lost.signal.aborted,
    async held() {
      while (isOverdue() && !lost.signal.aborted && !released.signal.aborted) await once(news, "round");
      lost.signal.throwIfAborted();
    },
    check() {
      lost.signal.throwIfAborted();
      if (isOverdue()) throw lossOf("it could not be renewed in time");
    },
    async release() {
      released.abort();
      await renewing;
      await surrender(contender);
    },
  };
}

/** Trying again would not help, as it does with a server that is away or busy. */
function isFinal(error: unknown): error is DavitError {
  const status = refusalOf(error)?.status ?? 0;
  return error instanceof DavitError && !hasCode(error, "UNREACHABLE") && status < 500 && status !== 429;
}

async function within<T>(limitMs: number, outer: AbortSignal, work: (signal: AbortSignal) => Promise<T>) {
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), limitMs);
  return work(AbortSignal.any([outer, late.signal])).finally(() => clearTimeout(timer));
}
