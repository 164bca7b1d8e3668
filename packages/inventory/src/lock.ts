import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { DavitError, type Resource } from "@davit/core";
import { ApiError, type Cluster } from "@davit/kube";
import type { AppId } from "@davit/plan";
import { claim, type Claimant, durationMsOf, holderOf, isRenewedAt, surrender } from "./lease.ts";
import { labelsOf, lockTarget } from "./names.ts";

export interface LockOptions {
  readonly of?: "app" | "group";
  /** How long a holder that has died keeps others waiting. The default is 15. */
  readonly leaseSeconds?: number;
  /** Called once for each holder that we wait for. */
  readonly onWait?: (holder: string) => void;
  /** Ends the waiting, not the lock. */
  readonly signal?: AbortSignal;
}

export interface Lock {
  /** Whether someone else had it first, and so may have changed the app. */
  readonly waited: boolean;
  /** Aborts, with a LOCK_LOST error, before anyone else could consider the lock expired. */
  readonly lost: AbortSignal;
  /** Throws if it is lost. Unlike a timer, this also notices at once that the process was suspended. */
  check(): void;
  /** Never rejects: a lock that cannot be released expires. */
  release(): Promise<void>;
}

const POLL_MS = 250;
const GRACE_MS = 5000;
/** The rest of the lease is the margin for a write that is already on its way. */
const TRUSTED_SHARE = 0.8;

/** Who is running, as this machine knows them. */
export function localUser(): string {
  return `${process.env.USER ?? "davit"}@${hostname()}`;
}

export async function acquireLock(cluster: Cluster, id: AppId, options: LockOptions = {}): Promise<Lock> {
  const { of = "app", leaseSeconds = 15, onWait, signal } = options;
  const holder = `${localUser()}, pid ${process.pid}, run ${randomUUID().slice(0, 8)}`;
  const labels = labelsOf(id, "lock");
  const claimant = { cluster, target: lockTarget(id, of), labels, holder, seconds: leaseSeconds };

  let lease: Resource | undefined;
  let other: { holder: string; version?: string; since: number } | undefined;
  for (;;) {
    signal?.throwIfAborted();
    // Expiry is measured on our own clock, from when we last saw a renewal, so no two clocks are ever compared.
    const expired = lease && other && performance.now() - other.since >= durationMsOf(lease, leaseSeconds);
    const askedAt = performance.now();
    if (!lease || expired || holderOf(lease) === "") {
      lease = await claim(claimant, lease, { stamp: new Date(), signal: afterGrace(signal) }).catch(
        async (error: unknown) => {
          // A claim that was interrupted, or whose answer was lost, may have taken effect.
          if (!(error instanceof ApiError) || error.refusal.status >= 500) await surrender(claimant);
          throw explained(error, id);
        },
      );
    } else {
      await sleep(POLL_MS);
      lease = await cluster.get(claimant.target, { signal });
    }
    if (!lease) continue;
    if (holderOf(lease) === holder && signal?.aborted) await surrender(claimant);
    signal?.throwIfAborted();
    if (holderOf(lease) === holder)
      return hold(claimant, lease, { since: askedAt, waited: other !== undefined });
    if (holderOf(lease) !== other?.holder) onWait?.(holderOf(lease));
    const version = lease.metadata.resourceVersion;
    if (version !== other?.version) other = { holder: holderOf(lease), version, since: performance.now() };
  }
}

/** A claim that is abandoned in flight could land after we have looked for it, so it gets a moment to finish. */
function afterGrace(signal?: AbortSignal): AbortSignal {
  const later = new AbortController();
  signal?.addEventListener("abort", () => setTimeout(() => later.abort(signal.reason), GRACE_MS).unref(), {
    once: true,
  });
  return later.signal;
}

function explained(cause: unknown, { namespace }: AppId): unknown {
  if (!(cause instanceof ApiError)) return cause;
  const { status, about, causes } = cause.refusal;
  const refuse = (state: string, hint: string) => {
    const message = `Namespace ${namespace}, where the app's record belongs, ${state}.`;
    return new DavitError({ code: "REJECTED", message, hint }, { cause });
  };
  if (status === 404 && about?.kind === "namespaces")
    return refuse("does not exist", "Create it, or add it to the input.");
  const isTerminating = causes.some(({ reason }) => reason === "NamespaceTerminating");
  return isTerminating ? refuse("is being deleted", "Run the command again once it is gone.") : cause;
}

function hold(
  claimant: Claimant,
  first: Resource,
  { since, waited }: { since: number; waited: boolean },
): Lock {
  const { target, holder, seconds } = claimant;
  const trustedMs = 1000 * seconds * TRUSTED_SHARE;
  const lost = new AbortController();
  const released = new AbortController();
  let renewedAt = since;

  const lose = (why: string) => {
    const message = `The lock ${target.name} was lost: ${why}.`;
    const hint = "Nothing more was written. Run the command again.";
    lost.abort(new DavitError({ code: "LOCK_LOST", message, hint }));
  };
  const expireIfLate = () => {
    if (performance.now() - renewedAt > trustedMs) lose("it could not be renewed in time");
  };
  const watchdog = setInterval(expireIfLate, POLL_MS).unref();

  async function renew(): Promise<void> {
    let lease = first;
    while (!released.signal.aborted && !lost.signal.aborted) {
      try {
        await sleep(trustedMs / 4, undefined, { signal: released.signal, ref: false });
        const [askedAt, stamp] = [performance.now(), new Date()];
        const now = await claim(claimant, lease, { stamp, signal: released.signal });
        if (!now || holderOf(now) !== holder)
          return lose(now ? `${holderOf(now)} has it now` : "it was deleted");
        // An earlier renewal whose answer was lost shows up here too, and is older than it looks.
        if (isRenewedAt(now, stamp)) renewedAt = askedAt;
        lease = now;
      } catch {
        // The next round tries again, and the watchdog decides when that is too late.
      }
    }
  }
  const renewing = renew();

  return {
    waited,
    lost: lost.signal,
    check() {
      expireIfLate();
      lost.signal.throwIfAborted();
    },
    async release() {
      released.abort();
      clearInterval(watchdog);
      await renewing;
      await surrender(claimant);
    },
  };
}
