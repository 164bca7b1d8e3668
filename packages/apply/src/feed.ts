import { type ApiType, kindKey, type Resource } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { markSelector } from "@davit/observe/internal";
import { uidOf } from "@davit/plan/internal";

/** An object as a watch last showed it. Losing our label looks like removal too. */
export interface Sighting {
  readonly object: Resource;
  readonly removed: boolean;
}

/** The apps' objects of one kind and namespace, kept current by one watch. */
export class Feed {
  /** The watch is forbidden or has failed, so those who wait must poll. */
  broken = false;
  readonly #sightings = new Map<string, Sighting>();
  readonly #listeners = new Map<string, () => void>();

  sightingOf(uid: string): Sighting | undefined {
    return this.#sightings.get(uid);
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
    this.#listeners.get(uidOf(object))?.();
  }

  break(): void {
    this.broken = true;
    for (const wake of this.#listeners.values()) wake();
  }
}

export class Feeds {
  readonly #cluster: Cluster;
  readonly #labelSelector: string;
  readonly #feeds = new Map<string, Promise<Feed>>();
  readonly #closed = new AbortController();

  constructor(cluster: Cluster, marks: readonly string[]) {
    this.#cluster = cluster;
    this.#labelSelector = markSelector(marks);
  }

  /** Resolves once no later change can be missed. It never rejects. */
  open(type: ApiType, namespace: string): Promise<Feed> {
    const key = `${kindKey(type)}/${type.version}/${namespace}`;
    const feed = this.#feeds.get(key) ?? this.#start(type, namespace);
    this.#feeds.set(key, feed);
    return feed;
  }

  close(): void {
    this.#closed.abort();
  }

  async #start(type: ApiType, namespace: string): Promise<Feed> {
    const feed = new Feed();
    const selection = { namespace, labelSelector: this.#labelSelector, signal: this.#closed.signal };
    const follow = async (resourceVersion: string) => {
      for await (const event of this.#cluster.watch(type, { ...selection, resourceVersion })) {
        feed.see(event.object, event.type === "DELETED");
      }
    };
    const onEnd = () => feed.break();
    await this.#cluster.list(type, selection).then(({ items, resourceVersion }) => {
      for (const item of items) feed.see(item, false);
      follow(resourceVersion).then(onEnd, onEnd);
    }, onEnd);
    return feed;
  }
}
