import { compareRefs, type Ref, refKey } from "@davit/core";
import { deleteRecord, type Heads, writeRecord } from "@davit/inventory/internal";
import type { Cluster } from "@davit/kube";
import {
  type AppId,
  type AppPlan,
  type AppRecord,
  type Entry,
  FINISHED,
  type Revision,
} from "@davit/plan/internal";

interface OpenRecord {
  record: AppRecord;
  readonly remove: boolean;
  readonly entries: Map<string, Entry>;
  /** No longer stored, but still there: a later recheck must know what it would take along. */
  readonly released: Map<string, Entry>;
  dirty: boolean;
}

export interface Subject {
  readonly app: string;
  readonly ref: Ref;
}

/** The records of a run's apps, kept true as it goes. */
export class Records {
  readonly #records: Map<string, OpenRecord>;

  constructor(apps: readonly AppPlan[]) {
    this.#records = new Map(
      apps.map(({ record, remove, unsettled }) => {
        const entries = new Map(record.entries.map((entry) => [refKey(entry.ref), entry]));
        return [record.app.name, { record, remove, entries, released: new Map(), dirty: unsettled }];
      }),
    );
  }

  appOf({ app }: Subject): AppId {
    return this.#book(app).record.app;
  }

  /** Without the entries' latest state. */
  recordOf(app: string): AppRecord {
    return this.#book(app).record;
  }

  entriesOf(app: string): Entry[] {
    return [...this.#book(app).entries.values()];
  }

  /** Whether nothing is left of an app that is being removed. */
  isEmptied(app: string): boolean {
    const { remove, entries, record } = this.#book(app);
    return remove && entries.size === 0 && !record.retiring?.length;
  }

  /** The revision of this run, if it changes the app. */
  openRevisionOf(app: string): Revision | undefined {
    const latest = this.#book(app).record.history?.at(-1);
    return latest?.outcome === "running" ? latest : undefined;
  }

  amendRevision(app: string, fields: Partial<Revision>): void {
    const { history = [] } = this.#book(app).record;
    this.amend(app, {
      history: history.map((one) => (one === history.at(-1) ? { ...one, ...fields } : one)),
    });
  }

  amend(app: string, fields: Pick<AppRecord, "history" | "retiring">): void {
    const book = this.#book(app);
    book.record = { ...book.record, ...fields };
    book.dirty = true;
  }

  entryOf({ app, ref }: Subject): Entry | undefined {
    return this.#book(app).entries.get(refKey(ref));
  }

  /** Every entry, with those released during this run. */
  tracked(): { app: AppId; entry: Entry }[] {
    return [...this.#records.values()].flatMap(({ record: { app }, entries, released }) =>
      [...entries.values(), ...released.values()].map((entry) => ({ app, entry })),
    );
  }

  /** The object is this app's now, and so no other member's. */
  set(app: string, entry: Entry): void {
    for (const other of this.#records.keys()) if (other !== app) this.drop({ app: other, ref: entry.ref });
    const book = this.#book(app);
    book.entries.set(refKey(entry.ref), entry);
    book.dirty = true;
  }

  /** After an undo, the record again remembers the Jobs and hooks that had succeeded. */
  remember(app: string, entries: readonly Entry[]): void {
    for (const { ref, plural, completed, fingerprint } of entries) {
      const known = this.entryOf({ app, ref });
      if (!known?.uid) this.set(app, { ref, plural, completed, fingerprint });
      else if (completed !== FINISHED) this.set(app, { ...known, completed });
    }
  }

  drop({ app, ref }: Subject): void {
    const book = this.#book(app);
    if (book.entries.delete(refKey(ref))) book.dirty = true;
  }

  release(subject: Subject): void {
    const entry = this.entryOf(subject);
    if (entry) this.#book(subject.app).released.set(refKey(entry.ref), entry);
    this.drop(subject);
  }

  /** Writes the records that have changed, and deletes those of the apps in `gone`. */
  async save(
    cluster: Cluster,
    { gone = [], ...options }: { gone?: readonly string[]; heads: Heads; signal: AbortSignal },
  ): Promise<void> {
    for (const [app, book] of this.#records) {
      if (book.record.unstored) continue;
      if (gone.includes(app)) {
        await deleteRecord(cluster, book.record, options);
      } else if (book.dirty) {
        const entries = [...book.entries.values()].sort((left, right) => compareRefs(left.ref, right.ref));
        const { revision } = await writeRecord(cluster, { ...book.record, entries }, options);
        // Other objects may have been written meanwhile, and a run ends with a change to its revision anyway.
        [book.record, book.dirty] = [{ ...book.record, revision }, false];
      }
    }
  }

  #book(app: string): OpenRecord {
    const book = this.#records.get(app);
    if (!book) throw new Error(`The plan has a change for ${app}, which is not one of its apps.`);
    return book;
  }
}
