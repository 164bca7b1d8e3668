import { onAbort } from "../abort.ts";

/** Ten answers without a 429 win back one slot. */
const GROWTH = 0.1;

export type Outcome = "answered" | "throttled" | "failed";

/** Frees a slot. Call it exactly once. */
export type Release = (outcome: Outcome) => void;

/** Limits the requests in flight. The limit halves on a 429 and then grows back steadily. */
export class Limiter {
  readonly #ceiling: number;
  readonly #urgent = new Set<() => void>();
  readonly #ordinary = new Set<() => void>();
  #limit: number;
  #active = 0;
  #halvings = 0;

  constructor(ceiling: number) {
    this.#ceiling = ceiling;
    this.#limit = ceiling;
  }

  acquire({ urgent, signal }: { urgent: boolean; signal: AbortSignal }): Promise<Release> {
    if (signal.aborted) return Promise.reject(signal.reason);
    if (this.#hasRoom()) return Promise.resolve(this.#take());
    const queue = urgent ? this.#urgent : this.#ordinary;
    return new Promise((resolve, reject) => {
      const admit = () => {
        unsubscribe();
        resolve(this.#take());
      };
      queue.add(admit);
      const unsubscribe = onAbort(signal, () => {
        queue.delete(admit);
        reject(signal.reason);
      });
    });
  }

  #hasRoom(): boolean {
    return this.#active + 1 <= this.#limit;
  }

  #take(): Release {
    const halvingsAtStart = this.#halvings;
    this.#active++;
    return (outcome) => {
      this.#active--;
      if (outcome === "answered") this.#limit = Math.min(this.#ceiling, this.#limit + GROWTH);
      // Requests that were in flight together report the same overload, which counts once.
      if (outcome === "throttled" && halvingsAtStart === this.#halvings) {
        this.#limit = Math.max(1, this.#limit / 2);
        this.#halvings++;
      }
      this.#admitFrom(this.#urgent);
      this.#admitFrom(this.#ordinary);
    };
  }

  #admitFrom(queue: Set<() => void>): void {
    for (const admit of queue) {
      if (!this.#hasRoom()) return;
      queue.delete(admit);
      admit();
    }
  }
}
