import { type ApiType, type Ref, refKey, type Resource, uidOf } from "@davit/core";
import type { Watches } from "../wait/watches.ts";

/** Most runs ask the gate no more often than this. */
const CHECKS_BY_LIST = 3;

/** Gives the gate the app's objects from watches, in a run that would otherwise list them for each of many checks. */
export class Watched {
  readonly #watches: Watches;
  /** By key, what the run's own writes have left. A watch can lag behind them. */
  readonly #written = new Map<string, Resource | null>();
  #checks = 0;

  constructor(watches: Watches) {
    this.#watches = watches;
  }

  /** Takes what the server answered to a write. Without `live`, the object is gone. */
  note(ref: Ref, live: Resource | undefined): void {
    this.#written.set(refKey(ref), live ?? null);
  }

  written(ref: Ref): Resource | undefined {
    return this.#written.get(refKey(ref)) ?? undefined;
  }

  /** What stands in for the lists of one check. Whatever it lacks is read from the server. */
  forCheck() {
    if (++this.#checks <= CHECKS_BY_LIST) return undefined;
    return async (type: ApiType, refs: readonly Ref[]) => {
      const watch = await this.#watches.open(type, refs[0]?.namespace ?? "");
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
}

const versionOf = ({ metadata }: Resource) => Number(metadata.resourceVersion);
