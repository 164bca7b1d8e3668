import { equalJson, type Resource, refKey } from "@davit/core";
import type { Cluster } from "@davit/kube";
import {
  type AppRecord,
  asFiltered,
  changesContent,
  type DraftOptions,
  draftOf,
  type Edit,
  hiddenBy,
  type Intent,
  type Ledger,
  ledgerOf,
  liveAt,
  markOf,
  prepare,
  type Rehearsed,
  type Served,
  versionOf,
  type Wanted,
} from "@davit/plan/internal";
import { rehearse } from "./dry-run.ts";
import { queriesFor, readObjects } from "./objects.ts";
import { gather } from "./requests.ts";

export interface RehearsalOptions extends Omit<DraftOptions, "hooks"> {
  /** A rollback has hooks of its own, and its manifests are complete. */
  readonly intent?: Intent;
  readonly edit?: Edit;
  /** Falls back to a local diff where rights are missing. A plan that did so cannot be applied. */
  readonly approximate?: boolean;
  /** As from `Date.now`, which is the default. */
  readonly nowMs?: number;
  readonly signal?: AbortSignal;
}

/** Reads the wanted and the recorded objects, and asks the server what each write would do. */
export class Rehearsal {
  readonly live = new Map<string, Resource | null>();
  readonly #cluster: Cluster;
  readonly #records: readonly AppRecord[];
  readonly #served: Served;
  readonly #ledger: Ledger;
  readonly #options: RehearsalOptions;
  readonly #versionsTried = new Map<string, Rehearsed>();

  constructor(
    cluster: Cluster,
    { records, served }: { records: readonly AppRecord[]; served: Served },
    options: RehearsalOptions,
  ) {
    this.#cluster = cluster;
    this.#records = records;
    this.#served = served;
    this.#ledger = ledgerOf(records);
    this.#options = options;
  }

  /** No hook runs in what this returns. */
  async of(wanted: readonly Wanted[]): Promise<Rehearsed[]> {
    const { intent, edit, nowMs = Date.now() } = this.#options;
    const [records, restoring] = [this.#records, intent?.action === "rollback" || intent?.action === "undo"];
    const isHidden = intent?.action === "undo" ? hiddenBy(intent, this.#served) : undefined;
    await this.#read(
      wanted,
      records.flatMap(({ entries }) => entries).filter((entry) => !isHidden?.(entry)),
    );

    // A version whose content would change gives way to the next. That changes what refers to it, which may be one too.
    const versions = new Map<string, number>();
    for (;;) {
      const prepared = prepare(wanted, {
        records,
        live: this.live,
        versions,
        nowMs,
        edit,
        restoring,
      });
      const versioned = prepared.filter(({ basedOn }) => basedOn);
      // Only now do versions have their names, and manifests the labels by which a filter may choose them.
      await this.#read(prepared.filter(({ ref }) => !this.live.has(refKey(ref))));
      const tried = await gather(versioned.map((object) => this.#version(object)));
      const outdated = tried.filter((item) => item.draft.live && changesContent(item));
      if (outdated.length === 0)
        return [
          ...tried,
          ...(await gather(prepared.filter(({ basedOn }) => !basedOn).map((object) => this.#one(object)))),
        ];
      for (const {
        draft: { ref, basedOn = ref },
      } of outdated)
        versions.set(refKey(basedOn), versionOf(ref) + 1);
    }
  }

  /** Rehearses one of the objects that `of` returned again, now with the hooks of an occasion. */
  again({ draft }: Rehearsed, hooks: DraftOptions["hooks"]): Promise<Rehearsed> {
    const { app, ref, type, served, source, desired, policy, treatment, declared, basedOn, labelling } =
      draft;
    return this.#one(
      { app, ref, type, served, source, desired, policy, treatment, declared, basedOn, labelling },
      hooks,
    );
  }

  #one(object: Wanted, hooks?: DraftOptions["hooks"]): Promise<Rehearsed> {
    const options = hooks ? { ...this.#options, hooks } : this.#options;
    const redraft = (live?: Resource) => draftOf(object, live, this.#ledger, options);
    const isRead = this.live.has(refKey(object.ref)) || this.#needsReading(object);
    return rehearse(this.#cluster, redraft(isRead ? liveAt(this.live, object.ref) : undefined), {
      redraft,
      approximate: options.approximate,
      signal: options.signal,
    });
  }

  async #version(object: Wanted): Promise<Rehearsed> {
    const earlier = this.#versionsTried.get(refKey(object.ref));
    const rehearsed =
      earlier && equalJson(earlier.draft.desired, object.desired) ? earlier : await this.#one(object);
    this.#versionsTried.set(refKey(object.ref), rehearsed);
    return rehearsed;
  }

  /** A user may leave out the very objects that they have no right to read. */
  #needsReading(object: Wanted): boolean {
    const { treatment, basedOn } = object;
    const isOnlyAName = treatment.versioned && !basedOn && !treatment.keepsOriginal;
    return (
      !isOnlyAName &&
      treatment.untouched !== "ignored" &&
      (this.#options.filter?.(asFiltered(object)) ?? true)
    );
  }

  async #read(wanted: readonly Wanted[], entries: AppRecord["entries"] = []): Promise<void> {
    const queries = queriesFor(
      entries,
      wanted.filter((object) => this.#needsReading(object)),
    );
    const options = {
      served: this.#served,
      marks: this.#records.map(({ app }) => markOf(app)),
      signal: this.#options.signal,
    };
    for (const [key, object] of await readObjects(this.#cluster, queries, options))
      this.live.set(key, object);
  }
}
