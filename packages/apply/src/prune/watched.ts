import { setTimeout as sleep } from "node:timers/promises";
import { type ApiType, kindKey, type Ref, refKey, type Resource, uidOf } from "@davit/core";
import type { Watch, Watches } from "../wait/watches.ts";

/** Most runs ask the gate no more often than this. */
const CHECKS_BY_LIST = 3;
/** A watch that is further behind is given up. */
const CATCH_UP_MS = 5000;

/** Gives the gate the app's objects from watches, in a run that would otherwise list them for each of many checks. */
export class Watched {
  readonly #watches: Watches;
  /** By key, what the run's own writes have left. A watch can lag behind them. */
  readonly #written = new Map<string, Resource | null>();
  /** By kind and namespace. */
  readonly #lastWritten = new Map<string, Ref>();
  #checks = 0;

  constructor(watches: Watches) {
    this.#watches = watches;
  }

  /** Takes what the server answered to a write. Without `live`, the object is gone. */
  note(ref: Ref, live: Resource | undefined): void {
    this.#written.set(refKey(ref), live ?? null);
    this.#lastWritten.set(placeOf(ref), ref);
  }

  written(ref: Ref): Resource | undefined {
    return this.#written.get(refKey(ref)) ?? undefined;
  }

  /** What stands in for the lists of one check. Whatever it lacks is read from the server. */
  forCheck(signal: AbortSignal) {
    if (++this.#checks <= CHECKS_BY_LIST) return undefined;
    return async (type: ApiType, refs: readonly Ref[]) => {
      const namespace = refs[0]?.namespace ?? "";
      const watch = await this.#watches.open(type, namespace);
      await this.#catchUp(watch, this.#lastWritten.get(placeOf({ ...type, namespace })), signal);
      if (watch.broken) return undefined;
      const seen = new Map(watch.objects().map((live) => [live.metadata.name, live]));
      const known = new Map<string, Resource | null>();
      for (const ref of refs) {
        const [watched, written] = [seen.get(ref.name), this.#written.get(refKey(ref))];
        const last = written && watch.lastSeen(uidOf(written))?.object;
        const isBehind = written === null || (written && (!last || versionOf(last) < versionOf(written)));
        const latest = isBehind ? written : watched;
        if (latest !== undefined) known.set(ref.name, latest);
      }
      return known;
    };
  }

  /** Events come in order, so a watch that has shown the run's last write has shown all that came before it. */
  async #catchUp(watch: Watch, last: Ref | undefined, signal: AbortSignal): Promise<void> {
    const isCurrent = () => {
      const written = last && this.written(last);
      return written
        ? watch.version >= versionOf(written)
        : !watch.objects().some(({ metadata }) => metadata.name === last?.name);
    };
    const deadline = performance.now() + CATCH_UP_MS;
    while (!watch.broken && !(watch.isConnected && isCurrent())) {
      signal.throwIfAborted();
      if (performance.now() > deadline) watch.break();
      else await sleep(2);
    }
  }
}

const placeOf = (place: Omit<Ref, "name">) => `${kindKey(place)}/${place.namespace}`;

const versionOf = ({ metadata }: Resource) => Number(metadata.resourceVersion);
