import { type ApiType, cached, kindKey, type Resource, uidOf } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { selectorOfMarks } from "@davit/plan/internal";

/** An object as a watch last showed it. Losing our label looks like removal too. */
export interface LastSeen {
  readonly object: Resource;
  readonly removed: boolean;
}

/** The apps' objects of one kind and namespace, kept current by one watch. */
export class Watch {
  /** The watch is forbidden or has failed, so those who wait must poll. */
  broken = false;
  /** The server has accepted it, and its stream has not been cut since. */
  isConnected = false;
  /** The highest resourceVersion of its list and its events. */
  version = 0;
  readonly #sightings = new Map<string, LastSeen>();
  readonly #listeners = new Map<string, () => void>();

  lastSeen(uid: string): LastSeen | undefined {
    return this.#sightings.get(uid);
  }

  objects(): Resource[] {
    return [...this.#sightings.values()].flatMap(({ object, removed }) => (removed ? [] : object));
  }

  /** Resolves when there is news of this object. */
  news(uid: string, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    return new Promise((resolve) => {
      const earlier = this.#listeners.get(uid);
      const wake = () => {
        signal.removeEventListener("abort", wake);
        this.#listeners.delete(uid);
        earlier?.();
        resolve();
      };
      this.#listeners.set(uid, wake);
      signal.addEventListener("abort", wake);
    });
  }

  see(object: Resource, removed: boolean): void {
    this.#sightings.set(uidOf(object), { object, removed });
    this.version = Math.max(this.version, Number(object.metadata.resourceVersion));
    this.#listeners.get(uidOf(object))?.();
  }

  break(): void {
    this.broken = true;
    for (const wake of this.#listeners.values()) wake();
  }
}

export class Watches {
  readonly #cluster: Cluster;
  readonly #labelSelector: string;
  readonly #watches = new Map<string, Promise<Watch>>();
  readonly #closed = new AbortController();

  constructor(cluster: Cluster, marks: readonly string[]) {
    this.#cluster = cluster;
    this.#labelSelector = selectorOfMarks(marks);
  }

  /** Resolves once no later change can be missed. It never rejects. */
  open(type: ApiType, namespace: string): Promise<Watch> {
    const key = `${kindKey(type)}/${type.version}/${namespace}`;
    return cached(this.#watches, key, () => this.#start(type, namespace));
  }

  close(): void {
    this.#closed.abort();
  }

  async #start(type: ApiType, namespace: string): Promise<Watch> {
    const watch = new Watch();
    const selection = { namespace, labelSelector: this.#labelSelector, signal: this.#closed.signal };
    const onConnection = (isOpen: boolean) => (watch.isConnected = isOpen);
    const follow = async (resourceVersion: string) => {
      for await (const event of this.#cluster.watch(type, { ...selection, resourceVersion, onConnection })) {
        watch.see(event.object, event.type === "DELETED");
      }
    };
    const onEnd = () => watch.break();
    await this.#cluster.list(type, selection).then(({ items, resourceVersion }) => {
      watch.version = Number(resourceVersion);
      for (const item of items) watch.see(item, false);
      follow(resourceVersion).then(onEnd, onEnd);
    }, onEnd);
    return watch;
  }
}
