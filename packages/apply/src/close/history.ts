import { DavitError, refKey, unlessForbidden } from "@davit/core";
import {
  clearExpired,
  deleteParts,
  localUser,
  partsOf,
  readSnapshot,
  writeSnapshot,
} from "@davit/inventory/internal";
import {
  type AppPlan,
  completeSnapshot,
  factsOf,
  hasChanges,
  isUnfinishedUndo,
  lastGood,
  movesIn,
  needsGoodRevision,
  type Revision,
  summaryOf,
  trimHistory,
  type UndoneRun,
} from "@davit/plan/internal";
import { resultOf, type Run } from "../run.ts";

const HISTORY_LIMIT = 10;

/** The user as the server knows them, or else as this machine does. It never rejects. */
export async function whoIsWriting({ cluster, control, plan }: Run): Promise<string> {
  const isNoted = !plan.apps.some(({ record }) => record.unstored);
  const user = isNoted ? await cluster.whoAmI({ signal: control.stop }).catch(() => undefined) : undefined;
  return user?.username ?? localUser();
}

/** A run's revision in the history of each app that it changes. Trouble with the history never fails the run. */
export class History {
  readonly #run: Run;
  readonly #limit: number;

  constructor(run: Run) {
    this.#run = run;
    // Only a deploy is likely to come with the limit that its pipeline wants.
    this.#limit =
      run.options.historyLimit ?? (run.plan.action === "deploy" ? HISTORY_LIMIT : Number.POSITIVE_INFINITY);
  }

  /** Notes the revisions as running, for the next save of the records. */
  async open(by: string): Promise<void> {
    const run = this.#run;
    const { action, restores, apps } = run.plan;
    if (action === "hooks") return;
    const moves = movesIn(
      apps.map(({ record }) => record),
      run.plan.changes,
    );
    const startedAt = new Date().toISOString();
    for (const app of apps) {
      const { history = [], unstored } = app.record;
      const { name } = app.record.app;
      const changes = run.plan.changes.filter((change) => change.app === name);
      // We have the lock, so a run that is still noted as running has died.
      const past = history.map(
        (old): Revision => (old.outcome === "running" ? { ...old, outcome: "failed" } : old),
      );
      const isRecorded =
        app.isRevised ||
        hasChanges({ apps: [app], changes }) ||
        moves.some(({ from }) => from === name) ||
        (app.undo
          ? isUnfinishedUndo(app.record)
          : app.snapshot && needsGoodRevision(app.record, app.snapshot.partial));
      if (!unstored && isRecorded) {
        const next = () => (past.at(-1)?.number ?? 0) + 1;
        if (app.earlier) {
          const stored = await this.#store({ ...app, snapshot: app.earlier }, next());
          past.push({
            number: next(),
            action: "adopt",
            outcome: "succeeded",
            startedAt,
            by,
            ...summaryOf([]),
            ...stored,
          });
        }
        const number = next();
        const revision = {
          number,
          action,
          outcome: "running",
          startedAt,
          by,
          restores,
          undoes: app.undo?.revision,
          forgot: action === "forget" && !app.remove ? changes.map(({ ref }) => refKey(ref)) : undefined,
          received: moves.some(({ to }) => to === name) || undefined,
          description: run.options.describe?.(changes),
          ...summaryOf(changes),
          chart: app.snapshot && factsOf(app.snapshot).chart,
        } as const;
        run.records.amend(name, { history: [...past, revision] });
      } else if (history.some(({ outcome }) => outcome === "running")) {
        run.records.amend(name, { history: past });
      }
    }
  }

  /** Notes the outcome, and saves the records. Manifests are stored before that, and old Secrets deleted after. */
  async close(): Promise<void> {
    const run = this.#run;
    const { records, control, journal, plan } = run;
    await this.#orWarn("An undo may take back what the run did not get to.", () => journal.close(run));
    const isDone = control.problems.length === 0;
    if (!isDone && journal.hasBegun) run.options.onJournal?.(this.#undoneRuns());
    const closed = await Promise.all(plan.apps.map((app) => this.#closeApp(app, isDone)));
    const gone = closed.flatMap(({ app, isGone }) => (isGone ? app.record.app.name : []));
    await records.save(control.maySave(), gone);
    await Promise.all([
      ...closed.map(({ app, all, kept, isGone }) => {
        const hasUnused =
          isGone || app.record.history?.length === 0 || partsOf(kept).size < partsOf(all).size;
        return hasUnused && this.#sweep(app, { all, kept });
      }),
      this.#clearExpired(),
    ]);
  }

  async #closeApp(app: AppPlan, isDone: boolean) {
    const { records, plan, result } = this.#run;
    const { name } = app.record.app;
    const opened = records.openRevisionOf(name);
    if (opened) {
      // A delete that leaves something has not done its job.
      const isHeld = plan.action === "delete" && result.held.some((held) => held.app === name);
      const returnedTo = app.record.history?.find(({ number }) => number === app.undo?.returnsTo);
      const { manifests, chart, deleteHooks } = returnedTo ?? {};
      const stored = !isDone
        ? {}
        : manifests
          ? { manifests, chart, deleteHooks }
          : await this.#store(app, opened.number);
      records.amendRevision(name, {
        ...this.#doneTo(name),
        ...stored,
        outcome: isDone && !isHeld ? "succeeded" : "failed",
        finishedAt: new Date().toISOString(),
        ended: (isDone && app.remove) || undefined,
        incomplete:
          (app.undo && (result.held.length > 0 || plan.warnings.some(({ code }) => code === "NOT_UNDONE"))) ||
          undefined,
      });
    }
    const { history: all = [] } = records.recordOf(name);
    const isTrimmed = opened !== undefined || plan.action === "forget";
    const history = isTrimmed ? trimHistory(all, this.#limit) : all;
    // After a failure even an emptied record stays, since its history may be needed.
    const mayComeBack = plan.undoable !== false && history.some(({ journal }) => journal);
    const isGone = isDone && records.isEmptied(name) && !mayComeBack;
    if (isTrimmed) records.amend(name, { history });
    return { app, all, kept: isGone ? [] : history, isGone };
  }

  #undoneRuns(): UndoneRun[] {
    const { records, journal } = this.#run;
    return journal.journals(this.#run).flatMap(({ app, journal: own }) => {
      const revision = records.openRevisionOf(app)?.number;
      return revision === undefined ? [] : { app: records.recordOf(app).app, revision, journal: own };
    });
  }

  /** Other apps' leftovers are no concern of this run, which may well lack the rights. */
  async #clearExpired(): Promise<void> {
    const { cluster, control, plan } = this.#run;
    const record = plan.apps[0]?.record;
    if (!record || record.unstored || control.problems.length > 0) return;
    await clearExpired(cluster, record.app.namespace, { signal: control.stop }).catch((error: unknown) => {
      if (!(error instanceof DavitError) && !control.stop.aborted) throw error;
    });
  }

  #doneTo(app: string): Pick<Revision, "counts" | "changes"> {
    const { notDone, held, released } = resultOf(this.#run);
    const unbegun = notDone.filter((ref) => !this.#run.doomed.has(refKey(ref)));
    const undone = new Set([...unbegun, ...[...held, ...released].map(({ ref }) => ref)].map(refKey));
    const done = [...this.#run.plan.changes.filter(({ ref }) => !undone.has(refKey(ref))), ...released];
    const { counts, changes } = summaryOf(done.filter((change) => change.app === app));
    return { counts, changes };
  }

  async #store(
    { record: { app, history }, snapshot }: AppPlan,
    number: number,
  ): Promise<Pick<Revision, "manifests" | "chart" | "deleteHooks"> | undefined> {
    const { cluster, control, records, plan } = this.#run;
    if (!snapshot || this.#limit === 0) return undefined;
    return this.#orWarn(
      `History is off: revision ${number} of app ${app.name} cannot be rolled back to.`,
      async () => {
        const signal = control.halt;
        const good = snapshot.partial ? lastGood(history) : undefined;
        const isRepeated = plan.restores !== undefined && plan.restores === good?.number;
        const previous =
          good?.manifests && !isRepeated
            ? await readSnapshot(cluster, app, good, { signal }).catch(() => undefined)
            : undefined;
        const whole = snapshot.partial
          ? completeSnapshot(snapshot, previous, { entries: records.entriesOf(app.name), apps: plan.apps })
          : snapshot;
        if (whole.partial && whole.resources.length === 0 && !whole.chart) return undefined;
        return { ...factsOf(whole), manifests: await writeSnapshot(cluster, app, whole, { number, signal }) };
      },
    );
  }

  async #sweep(
    { record: { app, unstored } }: AppPlan,
    revisions: { all: readonly Revision[]; kept: readonly Revision[] },
  ): Promise<void> {
    const { cluster, control } = this.#run;
    if (unstored) return;
    await this.#orWarn(`Old revisions of app ${app.name} are left in their Secrets.`, () => {
      const deleting = deleteParts(cluster, app, { ...revisions, signal: control.maySave() });
      // A record that was damaged or blanked names none, and neither does that of a user without rights to Secrets.
      return partsOf(revisions.all).size > 0 ? deleting : unlessForbidden(deleting);
    });
  }

  async #orWarn<T>(consequence: string, task: () => Promise<T>): Promise<T | undefined> {
    try {
      return await task();
    } catch (error) {
      if (this.#run.control.halt.aborted) return undefined;
      if (!(error instanceof DavitError)) throw error;
      const hint =
        error.code === "FORBIDDEN"
          ? "History needs the rights to create, get, list and delete Secrets in the app's namespace."
          : undefined;
      this.#run.emit({
        type: "warning",
        problem: { code: "NO_REVISION", message: `${consequence} ${error.message}`, hint },
      });
      return undefined;
    }
  }
}
