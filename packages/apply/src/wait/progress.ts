import { setTimeout as sleep } from "node:timers/promises";
import type { Ref } from "@davit/core";

const TICK_MS = 100;

/** How a run as a whole is getting on. The times are those of `performance.now`. */
export class Progress {
  /** When a write or a wait last finished. */
  at = performance.now();
  /** How many failures have been looked into. */
  diagnosed = 0;
  /** When a wait last had something new to say. */
  #changedAt = 0;
  /** The waits that are under way, and whose pods have no trouble. */
  readonly starting = new Map<object, Ref>();
  /** The apps of the hooks that will start if the run stalls, by the hooks' keys. */
  readonly standingBy = new Map<string, string>();
  /** The keys of the hooks that never said how they went. */
  readonly unproven = new Set<string>();
  #stall: Promise<void> | undefined;

  changed(): void {
    this.#changedAt = performance.now();
  }

  /** Resolves once nothing has finished or changed for so long, or on abort. All who ask at one time share a timer. */
  stall(limitMs: number, signal: AbortSignal): Promise<void> {
    const watch = async () => {
      do await sleep(TICK_MS, undefined, { ref: false });
      while (!signal.aborted && performance.now() - Math.max(this.at, this.#changedAt) < limitMs);
      this.#stall = undefined;
    };
    return (this.#stall ??= watch());
  }
}
