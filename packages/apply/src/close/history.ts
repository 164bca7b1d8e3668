import { DavitError, groupBy, refKey, unlessForbidden } from "@davit/core";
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
  type Change,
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
import type { ApplyResult } from "../events.ts";
import { resultOf, type Run, settingsOf } from "../run.ts";
import { appsAfter } from "./project.ts";

/** The user as the server knows them, or else as this machine does. It never rejects. */
export async function whoIsWriting({ cluster, control, plan }: Run): Promise<string> {
  const isNoted = !plan.apps.some(({ record }) => record.unstored);
  const user = isNoted ? await cluster.whoAmI({ signal: control.stop }).catch(() => undefined) : undefined;
  return user?.username ?? localUser();
}

const isComplete = ({ control, postponed }: Run) => control.problems.length === 0 && postponed.size === 0;

/** A run's revision in the history of each app that it changes. Trouble with the history never fails the run. */
export class History {
  readonly #run: Run;
  #changes = new Map<string, Change[]>();
  /** The apps from which an object moves to another. */
  #givers = new Set<string>();

  constructor(run: Run) {
    this.#run = run;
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
    [this.#changes, this.#givers] = [
      groupBy(run.plan.changes, ({ app }) => app),
      new Set(moves.map(({ from }) => from)),
    ];
    for (const app of apps) {
      const { history = [] } = app.record;
      const { name } = app.record.app;
      if (!run.records.isWritable(name)) continue;
      const changes = this.#changes.get(name) ?? [];
      // We have the lock, so a run that is still noted as running has died.
      const past = history.map(
        (old): Revision => (old.outcome === "running" ? { ...old, outcome: "failed" } : old),
      );
      const isRecorded =
        app.isRevised ||
        hasChanges({ apps: [app], changes }) ||
        this.#givers.has(name) ||
        (app.undo
          ? isUnfinishedUndo(app.record)
          : app.snapshot && needsGoodRevision(app.record, app.snapshot.partial));
      if (isRecorded) {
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
          run: run.options.run,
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
    const { begun } = journal;
    if (begun.size > 0) run.options.onJournal?.(this.#undoneRuns(begun));
    const result = resultOf(run);
    const written = plan.apps.filter(({ record }) => records.isWritable(record.app.name));
    const closed = await Promise.all(written.map((app) => this.#closeApp(app, result, begun)));
    const gone = closed.flatMap(({ app, isGone }) => (isGone ? app.record.app.name : []));
    await records.save(control.save, gone);
    if (isComplete(run)) await records.saveProject(control.save, appsAfter(run, gone));
    await Promise.all([
      ...closed.map(({ app, all, kept, isGone }) => {
        const hasUnused =
          isGone || app.record.history?.length === 0 || partsOf(kept).size < partsOf(all).size;
        return hasUnused && this.#sweep(app, { all, kept });
      }),
      this.#clearExpired(),
    ]);
  }

  #hasWrittenNothing(app: string, begun: ReadonlySet<string>): boolean {
    return !begun.has(app) && !this.#givers.has(app);
  }

  /** Whether the app is left to a later part of the run, and nothing of it has changed yet. */
  #isPutOff({ record: { app }, remove }: AppPlan, begun: ReadonlySet<string>): boolean {
    const { postponed } = this.#run;
    const isLater = postponed.has(app.name) || (postponed.size > 0 && remove);
    return isLater && this.#hasWrittenNothing(app.name, begun);
  }

  async #closeApp(app: AppPlan, result: ApplyResult, begun: ReadonlySet<string>) {
    const run = this.#run;
    const { records, plan, control, postponed } = run;
    const { name } = app.record.app;
    const isDone = isComplete(run) || (control.problems.length === 0 && !postponed.has(name) && !app.remove);
    const opened = records.openRevisionOf(name);
    if (opened && this.#isPutOff(app, begun)) {
      const { history: all = [] } = records.recordOf(name);
      records.amend(name, { history: all.slice(0, -1) });
      return { app, all, kept: all.slice(0, -1), isGone: false };
    }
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
        ...this.#doneTo(name, result),
        ...stored,
        wroteNothing: (control.problems.length > 0 && this.#hasWrittenNothing(name, begun)) || undefined,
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
    const history = isTrimmed ? trimHistory(all, settingsOf(run, { app: name }).historyLimit) : all;
    // After a failure even an emptied record stays, since its history may be needed.
    const mayComeBack =
      plan.undoable !== false && !app.irreversible && history.some(({ journal }) => journal);
    const isGone = isDone && records.isEmptied(name) && !mayComeBack;
    if (isTrimmed) records.amend(name, { history });
    return { app, all: opened ? [...all, opened] : all, kept: isGone ? [] : history, isGone };
  }

  #undoneRuns(begun: ReadonlySet<string>): UndoneRun[] {
    const { records, journal, plan } = this.#run;
    const later = new Set(
      plan.apps.filter((app) => this.#isPutOff(app, begun)).map(({ record }) => record.app.name),
    );
    return journal.journals(this.#run).flatMap(({ app, journal: own }) => {
      const revision = records.openRevisionOf(app)?.number;
      return revision === undefined || later.has(app) || records.isLost(app)
        ? []
        : { app: records.recordOf(app).app, revision, journal: own };
    });
  }

  /** Other apps' leftovers are no concern of this run, which may well lack the rights. */
  async #clearExpired(): Promise<void> {
    const { cluster, control, plan, records } = this.#run;
    if (control.problems.length > 0) return;
    const written = plan.apps.map(({ record }) => record.app).filter(({ name }) => records.isWritable(name));
    const namespaces = new Set(
      [...written, ...(plan.group ? [plan.group] : [])].map(({ namespace }) => namespace),
    );
    await Promise.all(
      [...namespaces]
        .filter((namespace) => !records.lostNamespaces.has(namespace))
        .map((namespace) =>
          clearExpired(cluster, namespace, { signal: control.stop }).catch((error: unknown) => {
            if (!(error instanceof DavitError) && !control.stop.aborted) throw error;
          }),
        ),
    );
  }

  #doneTo(app: string, { notDone, held, released }: ApplyResult): Pick<Revision, "counts" | "changes"> {
    const unbegun = notDone.filter((ref) => !this.#run.doomed.has(refKey(ref)));
    const undone = new Set([...unbegun, ...[...held, ...released].map(({ ref }) => ref)].map(refKey));
    const planned = (this.#changes.get(app) ?? []).filter(({ ref }) => !undone.has(refKey(ref)));
    const { counts, changes } = summaryOf([...planned, ...released.filter((change) => change.app === app)]);
    return { counts, changes };
  }

  async #store(
    { record: { app, history }, snapshot }: AppPlan,
    number: number,
  ): Promise<Pick<Revision, "manifests" | "chart" | "deleteHooks"> | undefined> {
    const { cluster, control, records, plan } = this.#run;
    if (!snapshot || settingsOf(this.#run, { app: app.name }).historyLimit === 0) return undefined;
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
    { record: { app } }: AppPlan,
    revisions: { all: readonly Revision[]; kept: readonly Revision[] },
  ): Promise<void> {
    const { cluster, control } = this.#run;
    await this.#orWarn(`Old revisions of app ${app.name} are left in their Secrets.`, () => {
      const deleting = deleteParts(cluster, app, { ...revisions, signal: control.save });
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
