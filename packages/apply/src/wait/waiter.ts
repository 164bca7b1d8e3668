import {
  DavitError,
  formatRef,
  podTemplatePath,
  type Problem,
  type Ref,
  type Resource,
  type Source,
} from "@davit/core";
import { diagnose, hopelessPod } from "@davit/observe/internal";
import type { Readiness } from "@davit/status";
import { goesOnAfter, type Session } from "../run.ts";

const GRACE_MS = 30_000;
const TICK_MS = 250;
const LOOK_AT_PODS_MS = 2000;

/** A hundred objects that time out together mostly share one cause. */
const MOST_DIAGNOSED = 3;

const seconds = (ms: number) => `${ms / 1000}s`;

interface Limits {
  readonly limitMs?: number;
  /** For waiting while nothing at all finishes. */
  readonly stallMs?: number;
  readonly signal: AbortSignal;
}

export interface Goal<T> extends Limits {
  /** Each state of the object, and undefined while there is none. */
  readonly states: (signal: AbortSignal) => AsyncIterable<T>;
  /** No verdict means that there is nothing to tell yet. */
  readonly judge: (live: T) => Promise<Readiness | undefined> | Readiness | undefined;
  /** Whether its pods and events explain a failure. */
  readonly isDiagnosed?: boolean;
  readonly source?: Source;
}

/** The one waiter. If a wait fails, or the run ends before it does, the error says what it was waiting for and why. */
export async function waitFor<T extends Resource | undefined>(
  run: Session,
  ref: Ref,
  goal: Goal<T>,
): Promise<T> {
  const waiter = new Waiter(run, ref, goal);
  try {
    for await (const live of goal.states(waiter.signal)) {
      const verdict = await goal.judge(live);
      if (goal.isDiagnosed) waiter.live = live;
      if (verdict?.state === "failed")
        throw notReady(ref, `failed: ${verdict.message.replace(/\.$/, "")}`, { source: goal.source });
      if (verdict?.state === "ready") {
        run.progress.at = performance.now();
        return live;
      }
      if (verdict) waiter.see(verdict);
    }
    throw waiter.signal.reason;
  } catch (error) {
    const { signal, message, live } = waiter;
    const cause: unknown = signal.aborted ? signal.reason : error;
    const isOwn = cause instanceof DavitError && cause.code === "NOT_READY";
    waiter.end();
    if (!isOwn && (message === undefined || !run.control.ranOut)) throw error;
    if (!goesOnAfter(run, "wait")) run.control.stopNow();
    const unfinished: Problem = {
      code: "NOT_READY",
      message: `Still waiting for ${formatRef(ref)}: ${message?.replace(/\.$/, "")}.`,
      ref,
    };
    const problem = (isOwn && cause.problems[0]) || unfinished;
    if (!live || run.options.signal?.aborted || run.progress.diagnosed++ >= MOST_DIAGNOSED)
      throw new DavitError(problem);
    throw new DavitError({
      ...problem,
      diagnosis: await diagnose(run.cluster, live, { signal: run.control.halt }),
    });
  } finally {
    waiter.end();
  }
}

export function notReady(ref: Ref, why: string, more?: Partial<Problem>): DavitError {
  return new DavitError({ code: "NOT_READY", message: `${formatRef(ref)} ${why}.`, ref, ...more });
}

/** One wait: it tells what is being waited for, and gives up when a limit is reached or the pods cannot start. */
class Waiter {
  /** Aborts with the signal that it was given, or with a NOT_READY error. */
  readonly signal: AbortSignal;
  /** The last reason for waiting, if there was any. */
  message: string | undefined;
  live: Resource | undefined;
  readonly #run: Session;
  readonly #ref: Ref;
  readonly #limits: Limits;
  readonly #exhausted = new AbortController();
  readonly #timer: NodeJS.Timeout;
  readonly #startedAt = performance.now();
  #failsAt: number | undefined;
  #nextLookAt: number;
  #trouble: { since: number; message: string } | undefined;
  #told = "no answer yet";

  constructor(run: Session, ref: Ref, limits: Limits) {
    this.#run = run;
    this.#ref = ref;
    this.#limits = limits;
    this.signal = AbortSignal.any([limits.signal, this.#exhausted.signal]);
    this.#nextLookAt = this.#startedAt + this.#lookEveryMs;
    this.#timer = setInterval(() => this.#tick(), TICK_MS);
  }

  see({ message, failsAfterMs }: Pick<Readiness, "message" | "failsAfterMs">): void {
    this.#failsAt =
      failsAfterMs === undefined ? undefined : (this.#failsAt ?? performance.now() + failsAfterMs);
    this.message = message;
    this.#tell();
  }

  end(): void {
    clearInterval(this.#timer);
    this.#exhausted.abort();
  }

  get #graceMs(): number {
    return this.#run.options.graceMs ?? GRACE_MS;
  }

  get #lookEveryMs(): number {
    return Math.min(LOOK_AT_PODS_MS, this.#graceMs / 2);
  }

  #tell(): void {
    const message = [this.message, this.#trouble?.message].filter(Boolean).join("; ");
    if (message !== this.#told) this.#run.emit({ type: "waiting", ref: this.#ref, message });
    this.#told = message;
  }

  #tick(): void {
    const now = performance.now();
    const isPast = (limitMs: number | undefined, since: number): limitMs is number =>
      Boolean(limitMs) && now - since >= (limitMs ?? 0);
    const { limitMs, stallMs } = this.#limits;
    if (isPast(limitMs, this.#startedAt))
      this.#giveUp(`is not done after ${seconds(limitMs)}: ${this.#told}`);
    if (isPast(stallMs, this.#run.progress.at))
      this.#giveUp(`is not done, and nothing has finished for ${seconds(stallMs)}: ${this.#told}`);
    if (now >= (this.#failsAt ?? Number.POSITIVE_INFINITY))
      this.#giveUp(`failed: ${this.#told}, for longer than its wait rule's timeout`);

    const { live } = this;
    if (!live || !this.#graceMs || now < this.#nextLookAt || !podTemplatePath(this.#ref)) return;
    this.#nextLookAt = Number.POSITIVE_INFINITY;
    // It only rejects once the wait has ended.
    this.#lookAtPods(live).catch(() => {});
  }

  async #lookAtPods(live: Resource): Promise<void> {
    const sinceMs = performance.timeOrigin + this.#startedAt;
    const found = await hopelessPod(this.#run.cluster, live, { sinceMs, signal: this.signal });
    this.signal.throwIfAborted();
    const now = performance.now();
    this.#nextLookAt = now + this.#lookEveryMs;
    this.#trouble = found && {
      since: this.#trouble?.since ?? now,
      message: `pod ${found.pod.name}: ${found.reason}`,
    };
    this.#tell();
    if (!this.#trouble || now - this.#trouble.since < this.#graceMs) return;
    this.#giveUp(
      `cannot succeed: ${this.#trouble.message}`,
      `It has been so for ${seconds(this.#graceMs)}. If it mends itself in time, allow longer with --grace.`,
    );
  }

  #giveUp(why: string, hint?: string): void {
    this.#exhausted.abort(notReady(this.#ref, why, { hint }));
  }
}
