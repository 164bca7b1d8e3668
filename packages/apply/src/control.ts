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
  readonly #save = new AbortController();
  readonly #disposed = new AbortController();
  /** With the namespace of each. */
  readonly #locks = new Map<Lock, string>();
  readonly #timeoutMs: number;
  #stopTimer: () => void;
  readonly #messages = new Set<string>();
  readonly #report: (problem: Problem) => void;

  constructor(
    report: (problem: Problem) => void,
    { signal, timeoutMs }: { signal?: AbortSignal; timeoutMs: number },
  ) {
    this.#report = report;
    setMaxListeners(0, this.stop, this.halt, this.save, this.#disposed.signal);
    const interrupt = () => this.#windDown({ code: "INTERRUPTED", message: "The run was interrupted." });
    if (signal?.aborted) interrupt();
    signal?.addEventListener("abort", interrupt, { signal: this.#disposed.signal });
    this.#timeoutMs = timeoutMs;
    this.#stopTimer = this.startTimer(timeoutMs);
  }

  /** Ends the run unless the result is called in time. */
  startTimer(timeoutMs: number, app?: string): () => void {
    const problem = {
      code: "TIMEOUT",
      message: `${app ? `App ${app} timed` : "Timed"} out after ${timeoutMs / 1000}s.`,
      hint: `Allow longer with ${app ? "its key timeout, or with " : ""}--timeout.`,
    } as const;
    return timeoutMs > 0 ? this.#after(timeoutMs, () => this.#windDown(problem)) : () => {};
  }

  /** For work that has timers of its own. The run's starts again afterwards. */
  async withoutTimer(work: () => Promise<void>): Promise<void> {
    this.#stopTimer();
    await work().finally(() => (this.#stopTimer = this.startTimer(this.#timeoutMs)));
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
      if (this.#messages.has(problem.message)) continue;
      this.#messages.add(problem.message);
      this.problems.push(problem);
      this.#report(problem);
    }
  }

  watchLock(lock: Lock, namespace: string): void {
    this.#locks.set(lock, namespace);
    const onLost = () => {
      if (!this.#locks.has(lock)) return;
      this.fail(lock.lost.reason);
      this.#halt.abort();
      this.#save.abort(this.halt.reason);
    };
    lock.lost.addEventListener("abort", onLost, { signal: this.#disposed.signal });
  }

  /** Resolves once no other run can have one of our locks. */
  async locksHeld(): Promise<void> {
    // Each write asks this, of a lock for each app.
    for (const lock of this.#locks.keys()) if (!lock.isHeld()) await lock.held();
  }

  /** The signal for saving the record, which outlasts the other two. */
  get save(): AbortSignal {
    return this.#save.signal;
  }

  /** All, or those in one namespace. */
  async releaseLocks(namespace?: string): Promise<void> {
    const locks = [...this.#locks].flatMap(([lock, own]) => ((namespace ?? own) === own ? lock : []));
    for (const lock of locks) this.#locks.delete(lock);
    await Promise.all(locks.map((lock) => lock.release()));
  }

  dispose(): void {
    this.#disposed.abort();
  }

  #windDown(problem: Problem): void {
    this.fail(new DavitError(problem));
    this.#after(GRACE_MS, () => this.#halt.abort());
    this.#after(2 * GRACE_MS, () => this.#save.abort(this.halt.reason));
  }

  #after(delayMs: number, action: () => void): () => void {
    const timer = setTimeout(action, Math.min(delayMs, LONGEST_TIMER_MS));
    const cancel = () => clearTimeout(timer);
    this.#disposed.signal.addEventListener("abort", cancel);
    return cancel;
  }
}
