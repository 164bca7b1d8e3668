import { DavitError, type Problem, type Ref, refusalOf } from "@davit/core";
import type { Cluster } from "@davit/kube";
import type { Run } from "./containers.ts";
import { LogCursor } from "./log-cursor.ts";
import { type LogLine, unreadableLog } from "./logs.ts";

interface TailOptions {
  readonly pod: Ref;
  /** Set for a container that ran before we came: how far to go back, if not to the beginning of that run. */
  readonly backlog?: { readonly tailLines?: number };
  /** Before each read, since a container that restarts may have been given other secret values. */
  readonly beforeRead: () => Promise<void>;
  readonly onLine: (line: LogLine) => void | Promise<void>;
  readonly onWarning: (problem: Problem) => void;
}

/** One container's log, across cuts and restarts. */
export class Tail {
  readonly #cluster: Cluster;
  readonly #options: TailOptions;
  readonly #cursor = new LogCursor();
  readonly #first: number;
  #run: Run;
  /** The last run that has been read to its end. */
  #finished: number;

  constructor(cluster: Cluster, run: Run, options: TailOptions) {
    this.#cluster = cluster;
    this.#options = options;
    this.#run = run;
    this.#first = run.number;
    this.#finished = options.backlog ? run.number - 1 : -1;
  }

  get hasMore(): boolean {
    return this.#finished < this.#run.number;
  }

  update(run: Run): void {
    this.#run = run;
  }

  /** The pod is gone, and a later one may get its name. */
  end(): void {
    this.#finished = Infinity;
  }

  /** Reads on from the last line. Rejects only if no log will ever be readable. */
  async read(options: { follow: boolean; signal: AbortSignal }): Promise<void> {
    const { container, number, running } = this.#run;
    const { signal } = options;
    try {
      if (this.#finished < number - 1) {
        await this.#pass(number - 1, { previous: true, signal }).catch((error: unknown) => {
          // The kubelet has already removed that run.
          if (refusalOf(error)?.status !== 400) throw error;
        });
        if (!signal.aborted) this.#finish(number - 1);
      }
      await this.#pass(number, { follow: options.follow && running, signal });
      // A stream also ends when a proxy tires of it, so only a read that began after the run's end is its last.
      if (!running && !signal.aborted) this.#finish(number);
    } catch (error) {
      if (!(error instanceof DavitError)) throw error;
      const problem = unreadableLog(error, { pod: this.#options.pod, container });
      if ([401, 403].includes(refusalOf(error)?.status ?? 0)) throw new DavitError(problem, { cause: error });
      if (refusalOf(error)?.status === 404) this.end();
      else if (refusalOf(error)?.status !== 400) this.#options.onWarning(problem);
    }
  }

  #finish(number: number): void {
    this.#finished = Math.max(this.#finished, number);
  }

  async #pass(number: number, how: { follow?: boolean; previous?: boolean; signal: AbortSignal }) {
    const { pod, backlog, beforeRead, onLine } = this.#options;
    await beforeRead();
    const { container } = this.#run;
    const { sinceTime } = this.#cursor;
    const tailLines = sinceTime === undefined && number === this.#first ? backlog?.tailLines : undefined;
    const lines = this.#cluster.logs(pod, { ...how, container, sinceTime, tailLines, timestamps: true });
    for await (const line of this.#cursor.unseen(lines)) await onLine({ pod, container, line });
  }
}
