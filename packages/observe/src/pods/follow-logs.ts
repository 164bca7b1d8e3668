import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { cached, type Problem, refOf, refusalOf, type Resource, uidOf } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { PODS } from "../api-types.ts";
import { runsOf } from "./containers.ts";
import { LogMask } from "./log-mask.ts";
import { listPods, type LogLine, type LogSource, type PodList } from "./logs.ts";
import { Tail } from "./tail.ts";

interface FollowOptions extends LogSource {
  /** A container's next line waits for this. */
  readonly onLine: (line: LogLine) => void | Promise<void>;
}

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 10_000;

/** Follows the logs of pods as they come, restart and go. Resolves once it knows which pods exist already. */
export async function followLogs(cluster: Cluster, options: FollowOptions): Promise<Follower> {
  return new Follower(cluster, options, await listPods(cluster, options));
}

interface FollowedPod {
  readonly accepts: ReturnType<LogSource["choose"]>;
  readonly tails: Map<string, Tail>;
}

class Follower {
  /** Resolves on abort or after `finish`. Rejects if following cannot go on, as without the right to read logs. */
  readonly ended: Promise<void>;
  readonly #cluster: Cluster;
  readonly #options: FollowOptions;
  readonly #mask: LogMask;
  readonly #stopping = new AbortController();
  readonly #signal: AbortSignal;
  readonly #pods = new Map<string, FollowedPod>();
  readonly #reading = new Set<Tail>();
  readonly #tasks = new Set<Promise<void>>();
  readonly #warned = new Set<string>();
  #failure: { error: unknown } | undefined;

  constructor(cluster: Cluster, options: FollowOptions, lists: readonly PodList[]) {
    this.#cluster = cluster;
    this.#options = options;
    this.#mask = new LogMask(cluster, options);
    this.#signal = AbortSignal.any([this.#stopping.signal, ...(options.signal ? [options.signal] : [])]);
    setMaxListeners(0, this.#signal);
    for (const list of lists) {
      for (const pod of list.items) this.#start(this.#see(pod, { existing: true }));
      this.#start(this.#watch(list));
    }
    this.ended = this.#settle();
  }

  /** Stops following, and passes on what has been written until now. It may be cut short by the source's signal. */
  async finish(): Promise<void> {
    this.#stopping.abort();
    await this.ended;
    const { signal = new AbortController().signal } = this.#options;
    // The watch may be behind whoever saw the pods' work end.
    const lists = await listPods(this.#cluster, this.#options);
    await Promise.all(lists.flatMap(({ items }) => items.map((pod) => this.#see(pod))));
    const tails = [...this.#pods.values()].flatMap(({ tails }) => [...tails.values()]);
    await Promise.all(
      tails.filter((tail) => tail.hasMore).map((tail) => tail.read({ follow: false, signal })),
    );
  }

  #start(work: Promise<void>): void {
    const task = work
      .catch((error: unknown) => {
        if (!this.#signal.aborted) this.#failure = { error };
        this.#stopping.abort();
      })
      .finally(() => this.#tasks.delete(task));
    this.#tasks.add(task);
  }

  async #settle(): Promise<void> {
    while (this.#tasks.size > 0) await Promise.all(this.#tasks);
    if (this.#failure) throw this.#failure.error;
  }

  async #watch({ namespace, resourceVersion }: PodList): Promise<void> {
    const selection = { namespace, labelSelector: this.#options.labelSelector, signal: this.#signal };
    for (;;) {
      try {
        for await (const { type, object } of this.#cluster.watch(PODS, { ...selection, resourceVersion })) {
          if (type === "DELETED") this.#forget(object);
          else this.#start(this.#see(object));
        }
        // The watch ends only on abort, or when the connection is closed.
        return this.#stopping.abort();
      } catch (error) {
        if (refusalOf(error)?.status !== 410) throw error;
      }
      const list = await this.#cluster.list(PODS, selection);
      for (const pod of list.items) this.#start(this.#see(pod));
      resourceVersion = list.resourceVersion;
    }
  }

  async #see(pod: Resource, { existing = false } = {}): Promise<void> {
    const { choose, tailLines, onLine } = this.#options;
    const followed = cached(this.#pods, uidOf(pod), () => ({
      accepts: choose(pod, { existing }),
      tails: new Map<string, Tail>(),
    }));
    const accepts = await followed.accepts;
    for (const run of runsOf(pod).filter(({ container }) => accepts?.(container))) {
      const backlog = existing ? { tailLines } : undefined;
      const tail =
        followed.tails.get(run.container) ??
        new Tail(this.#cluster, run, {
          pod: refOf(pod),
          backlog,
          beforeRead: () => this.#mask.learn(pod),
          onLine: (log) => onLine({ ...log, line: this.#mask.apply(log.line) }),
          onWarning: this.#warn,
        });
      followed.tails.set(run.container, tail);
      tail.update(run);
      if (!this.#reading.has(tail)) this.#start(this.#read(tail));
    }
  }

  #forget(pod: Resource): void {
    for (const tail of this.#pods.get(uidOf(pod))?.tails.values() ?? []) tail.end();
    this.#pods.delete(uidOf(pod));
  }

  async #read(tail: Tail): Promise<void> {
    const signal = this.#signal;
    this.#reading.add(tail);
    for (let pauseMs = FIRST_PAUSE_MS; tail.hasMore && !signal.aborted; ) {
      const startedAt = performance.now();
      await tail.read({ follow: true, signal });
      if (!tail.hasMore) break;
      if (performance.now() - startedAt > LONGEST_PAUSE_MS) pauseMs = FIRST_PAUSE_MS;
      await sleep(pauseMs, undefined, { signal });
      pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS);
    }
    this.#reading.delete(tail);
  }

  readonly #warn = (problem: Problem): void => {
    if (!this.#warned.has(problem.message)) this.#options.onWarning?.(problem);
    this.#warned.add(problem.message);
  };
}
