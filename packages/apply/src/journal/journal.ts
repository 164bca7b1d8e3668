import { DavitError, groupBy, type Ref, refKey, type Resource } from "@davit/core";
import { mayStoreJournal, writeJournal } from "@davit/inventory/internal";
import { readObjects } from "@davit/observe";
import {
  type AppId,
  type AppRecord,
  copiesFor,
  type Copy,
  copyAgain,
  hasSameContent,
  isFuller,
  isWrite,
  type Journal,
  type Observed,
  recordCopyOf,
  touchedBy,
} from "@davit/plan/internal";
import type { Run } from "../run.ts";
import type { Subject } from "./records.ts";

interface Item {
  readonly app: string;
  copy: Copy;
  /** Its write may have been sent. */
  isBegun?: boolean;
  /** The stored copy is a guess that has turned out differently. */
  isOutdated?: boolean;
}

/** The copies of what a run changes. Each is stored before its write, if the run can be undone, and always kept here. */
export class JournalWriter {
  readonly #items = new Map<string, Item>();
  #stored: readonly AppRecord[] = [];
  #isKept = false;
  #isStored = false;
  /** Later copies are stored one at a time, since each changes the record. */
  #queue: Promise<unknown> = Promise.resolve();

  /** To be called before any record is saved. */
  async readRecords({ control, plan, records }: Run): Promise<void> {
    this.#stored = await Promise.all(
      plan.apps.map(async ({ record }) =>
        // A damaged record can only be forgotten, and has nothing to copy.
        plan.purge || record.unstored ? record : records.readStored(record.app, control.stop),
      ),
    );
  }

  /** Stores what the plan will change, and names that in the revisions that have just been opened. */
  async open(run: Run): Promise<void> {
    const { cluster, control, plan, options } = run;
    if (plan.apps.some(({ record }) => record.unstored)) return;
    const copies = copiesFor(plan, { stored: this.#stored, observed: await observedFor(run) });
    for (const item of copies) this.#items.set(refKey(item.copy.ref), item);
    const app =
      copies.length > 0 || plan.apps.some(({ joins }) => joins) ? plan.apps[0]?.record.app : undefined;
    // A plan that was made without asking may say nothing.
    const mayStore = (id: AppId) =>
      options.historyLimit !== 0 && mayStoreJournal(cluster, id, { signal: control.stop });
    [this.#isKept, this.#isStored] = [true, app !== undefined && (plan.undoable ?? (await mayStore(app)))];
    if (!this.#isStored) return;
    await Promise.all(this.journals(run).map(({ app, journal }) => this.#store(run, app, journal)));
  }

  /** To be called just before each write. Stores a new copy if the object is no longer as the journal has it. */
  async before(
    run: Run,
    subject: Subject,
    { live, next, deletes }: { live?: Resource; next?: Resource; deletes?: boolean } = {},
  ): Promise<void> {
    if (!this.#isKept) return;
    const { ref } = subject;
    const plural = run.records.entryOf(subject)?.plural ?? "";
    const item = this.#items.get(refKey(ref)) ?? this.#add(subject, plural);
    const { copy, isBegun } = item;
    item.isBegun = true;
    const newer = live && copyAgain(copy, { live, next, deletes, isBegun });
    if (!newer) return;
    item.copy = newer;
    await this.#append(run, [item]);
  }

  /** Notes what a write has really made of an object. */
  after(ref: Ref, live: Resource): void {
    const item = this.#items.get(refKey(ref));
    if (!item?.copy.after) return;
    item.isOutdated ||= !hasSameContent(item.copy.after, live);
    item.copy = { ...item.copy, after: live };
  }

  /** Corrects the journal where the run did not do just what it meant to. */
  async close(run: Run): Promise<void> {
    const items = [...this.#items.values()];
    for (const item of items.filter(({ isBegun, copy }) => !isBegun && copy.op !== "none")) {
      const { ref, plural, listed } = item.copy;
      [item.copy, item.isOutdated] = [{ ref, plural, listed, op: "none" }, true];
    }
    await this.#append(
      run,
      items.filter(({ isOutdated }) => isOutdated),
    );
  }

  /** The apps of which an object may have been written. */
  get begun(): Set<string> {
    return new Set([...this.#items.values()].flatMap(({ app, isBegun }) => (isBegun ? app : [])));
  }

  journals({ plan }: Run): { app: string; journal: Journal }[] {
    const byApp = groupBy([...this.#items.values()], ({ app }) => app);
    return plan.apps.map(({ record: { app }, policy }, index) => {
      const record = recordCopyOf(this.#stored[index]);
      const copies = (byApp.get(app.name) ?? []).map(({ copy }) => copy);
      return { app: app.name, journal: { record, policy, copies } };
    });
  }

  /** For a write that the plan does not list, such as clearing away a hook that it left unchanged. */
  #add({ app, ref }: Subject, plural: string): Item {
    const entries = this.#stored.find((record) => record.app.name === app)?.entries;
    const entry = entries?.find((one) => refKey(one.ref) === refKey(ref));
    const item: Item = { app, copy: { ref, plural, op: "none", listed: entry && { app, entry } } };
    this.#items.set(refKey(ref), item);
    return item;
  }

  async #append(run: Run, items: readonly Item[]): Promise<void> {
    if (!this.#isStored || items.length === 0) return;
    const appending = this.#queue.then(async () => {
      for (const [app, some] of groupBy(items, (item) => item.app))
        await this.#store(run, app, { copies: some.map(({ copy }) => copy) });
      await run.records.save(run.control.save);
    });
    this.#queue = appending.catch(() => {});
    await appending;
  }

  async #store(
    { cluster, records, control, plan }: Run,
    app: string,
    journal: Parameters<typeof writeJournal>[2],
  ) {
    const revision = records.openRevisionOf(app);
    if (
      !revision ||
      records.isLost(app) ||
      plan.apps.some((one) => one.irreversible && one.record.app.name === app)
    )
      return;
    const options = { number: revision.number, signal: control.save };
    const added = await writeJournal(cluster, records.recordOf(app).app, journal, options).catch(
      (cause: unknown) => {
        if (!(cause instanceof DavitError)) throw cause;
        const message = `The copies for undoing the run could not be stored: ${cause.message}`;
        const hint =
          "What has no copy is not changed. To do without copies and history, pass --history-limit 0, or --purge to delete.";
        throw new DavitError({ code: cause.code, message, hint }, { cause });
      },
    );
    const fuller = [...this.#items].flatMap(([key, item]) =>
      item.app === app && isFuller(item.copy) ? key : [],
    );
    records.amendRevision(app, {
      journal: [...(revision.journal ?? []), ...added],
      fuller: fuller.length > 0 ? fuller : undefined,
    });
  }
}

/** What the caller did not bring from planning is read. */
async function observedFor({ cluster, control, plan, marks, options }: Run): Promise<Observed> {
  const observed = new Map(options.observed);
  const queries = touchedBy(plan)
    .filter(({ ref, change }) => !observed.has(refKey(ref)) && change?.op !== "create")
    .filter(({ change }) => change?.op !== "release" || change.unmark)
    .map(({ ref, plural, change }) => {
      const version = change && isWrite(change) ? change.type.version : undefined;
      return { ref, plural, version, recorded: true };
    });
  if (queries.length === 0) return observed;
  const signal = control.stop;
  const read = await readObjects(cluster, queries, {
    served: await cluster.discover({ signal }),
    marks,
    signal,
  });
  for (const [key, live] of read) if (live) observed.set(key, { live });
  return observed;
}
