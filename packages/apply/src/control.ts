import { setMaxListeners } from "node:events";
import { DavitError, type Problem } from "@davit/core";
import type { Lock } from "@davit/inventory";

/** After an interrupt or a timeout, this long is left for the writes under way, and again for saving the record. */
const GRACE_MS = 5000;
/** Node's timers fire at once past this. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** When a run stops, and why. It stops in two stages, so that what was begun is finished and recorded. */
export class Control {
  readonly problems: Problem[] = [];
  /** A bug, rather than a problem of the user's or the cluster's. */
  cause: unknown;
  readonly #stop = new AbortController();
  readonly #halt = new AbortController();
  readonly #lockLost = new AbortController();
  readonly #disposed = new AbortController();
  readonly #locks: Lock[] = [];
  readonly #report: (problem: Problem) => void;

  constructor(
    report: (problem: Problem) => void,
    { signal, timeoutMs }: { signal?: AbortSignal; timeoutMs: number },
  ) {
    this.#report = report;
    setMaxListeners(0, this.stop, this.halt, this.#disposed.signal);
    const interrupt = () => this.#windDown({ code: "INTERRUPTED", message: "The run was interrupted." });
    if (signal?.aborted) interrupt();
    signal?.addEventListener("abort", interrupt, { signal: this.#disposed.signal });
    if (timeoutMs > 0) {
      const message = `Timed out after ${timeoutMs / 1000}s.`;
      this.#after(timeoutMs, () =>
        this.#windDown({ code: "TIMEOUT", message, hint: "Allow longer with --timeout." }),
      );
    }
  }

  /** Aborts at the first failure. Nothing new starts, and waits end. */
  get stop(): AbortSignal {
    return this.#stop.signal;
  }

  /** Aborts when not even a write that is under way may go on. */
  get halt(): AbortSignal {
    return this.#halt.signal;
  }

  /** Whether the run ended by a timeout or an interrupt. The error then says what it was waiting for. */
  get ranOut(): boolean {
    return this.problems.some(({ code }) => code === "TIMEOUT" || code === "INTERRUPTED");
  }

  fail(error: unknown): void {
    this.report(error);
    this.stopNow();
  }

  /** For a failure that is about to be reported. */
  stopNow(): void {
    this.#stop.abort();
  }

  /** Notes a failure, and lets the run go on. */
  report(error: unknown): void {
    const aborted =
      error === this.stop.reason ||
      error === this.halt.reason ||
      (error instanceof Error && error.name === "AbortError");
    if (this.stop.aborted && aborted) return;
    if (!(error instanceof DavitError)) this.cause ??= error;
    const problems =
      error instanceof DavitError ? error.problems : [{ code: "INTERNAL", message: String(error) } as const];
    for (const problem of problems) {
      if (this.problems.some(({ message }) => message === problem.message)) continue;
      this.problems.push(problem);
      this.#report(problem);
    }
  }

  watchLock(lock: Lock): void {
    this.#locks.push(lock);
    const onLost = () => {
      if (!this.#locks.includes(lock)) return;
      this.fail(lock.lost.reason);
      this.#halt.abort();
      this.#lockLost.abort(this.halt.reason);
    };
    lock.lost.addEventListener("abort", onLost, { signal: this.#disposed.signal });
  }

  /** Resolves once no other run can have one of our locks. */
  async locksHeld(): Promise<void> {
    for (const lock of this.#locks) await lock.held();
  }

  /** The signal for saving the record, which outlasts everything but the lock. */
  maySave(): AbortSignal {
    if (!this.ranOut) return this.#lockLost.signal;
    this.#after(GRACE_MS, () => this.#lockLost.abort());
    return this.#lockLost.signal;
  }

  async releaseLocks(): Promise<void> {
    await Promise.all(this.#locks.splice(0).map((lock) => lock.release()));
  }

  dispose(): void {
    this.#disposed.abort();
  }

  #windDown(problem: Problem): void {
    this.fail(new DavitError(problem));
    this.#after(GRACE_MS, () => this.#halt.abort());
  }

  #after(delayMs: number, action: () => void): void {
    const timer = setTimeout(action, Math.min(delayMs, LONGEST_TIMER_MS));
    this.#disposed.signal.addEventListener("abort", () => clearTimeout(timer));
  }
}
