import { compareRefs, type Ref, refKey } from "@davit/core";
import { deleteRecord, writeRecord } from "@davit/inventory";
import type { Cluster } from "@davit/kube";
import type { AppId, AppPlan, AppRecord, Entry } from "@davit/plan";

interface Book {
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
export class Books {
  readonly #books: Map<string, Book>;

  constructor(apps: readonly AppPlan[]) {
    this.#books = new Map(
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

  /** Whether the final save will delete the record. */
  isEmptied(app: string): boolean {
    const { remove, entries, record } = this.#book(app);
    return remove && entries.size === 0 && !record.retiring?.length;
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
    return [...this.#books.values()].flatMap(({ record: { app }, entries, released }) =>
      [...entries.values(), ...released.values()].map((entry) => ({ app, entry })),
    );
  }

  /** The object is this app's now, and so no other member's. */
  set(app: string, entry: Entry): void {
    for (const other of this.#books.keys()) if (other !== app) this.drop({ app: other, ref: entry.ref });
    const book = this.#book(app);
    book.entries.set(refKey(entry.ref), entry);
    book.dirty = true;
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

  /** Writes the records that have changed. With `final`, an emptied record of a removed app is deleted instead. */
  async save(cluster: Cluster, { final, signal }: { final: boolean; signal: AbortSignal }): Promise<void> {
    for (const [app, book] of this.#books) {
      if (book.record.unstored) continue;
      if (final && this.isEmptied(app)) {
        await deleteRecord(cluster, book.record, { signal });
      } else if (book.dirty) {
        const entries = [...book.entries.values()].sort((left, right) => compareRefs(left.ref, right.ref));
        book.record = await writeRecord(cluster, { ...book.record, entries }, { signal });
        book.dirty = false;
      }
    }
  }

  #book(app: string): Book {
    const book = this.#books.get(app);
    if (!book) throw new Error(`The plan has a change for ${app}, which is not one of its apps.`);
    return book;
  }
}
