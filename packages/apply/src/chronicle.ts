import { DavitError, refKey } from "@davit/core";
import { deleteSnapshots, localUser, readSnapshot, writeSnapshot } from "@davit/inventory/internal";
import { unlessForbidden } from "@davit/kube/internal";
import {
  type AppPlan,
  completeSnapshot,
  hasChanges,
  isUnproven,
  lastGood,
  movesIn,
  type Revision,
  summaryOf,
  trimHistory,
} from "@davit/plan/internal";
import { type Run, resultOf } from "./run.ts";

const HISTORY_LIMIT = 10;

/** The user as the server knows them, or else as this machine does. It never rejects. */
export async function whoIsWriting({ cluster, control, plan }: Run): Promise<string> {
  const isNoted = plan.action !== "forget" && !plan.apps.some(({ record }) => record.unstored);
  const user = isNoted ? await cluster.whoAmI({ signal: control.stop }).catch(() => undefined) : undefined;
  return user?.username ?? localUser();
}

/** A run's revision in the history of each app that it changes. Trouble with the history never fails the run. */
export class Chronicle {
  readonly #run: Run;
  readonly #limit: number;
  readonly #opened = new Map<AppPlan, Revision>();

  /** Notes the revisions as running, for the next save of the records. */
  constructor(run: Run, by: string) {
    this.#run = run;
    const { action, restores, apps } = run.plan;
    // Only a deploy is likely to come with the limit that its pipeline wants.
    this.#limit =
      run.options.historyLimit ?? (action === "deploy" ? HISTORY_LIMIT : Number.POSITIVE_INFINITY);
    const moves = movesIn(
      apps.map(({ record }) => record),
      run.plan.changes,
    );
    for (const app of apps) {
      const {
        app: { name },
        history = [],
        unstored,
      } = app.record;
      const changes = run.plan.changes.filter((change) => change.app === name);
      // We have the lock, so a run that is still noted as running has died.
      const past = history.map(
        (old): Revision => (old.outcome === "running" ? { ...old, outcome: "failed" } : old),
      );
      const isNews =
        hasChanges({ apps: [app], changes }) ||
        moves.some(({ from }) => from === name) ||
        (app.snapshot && isUnproven(app.record, app.snapshot.partial));
      if (action !== "forget" && !unstored && isNews) {
        const number = (past.at(-1)?.number ?? 0) + 1;
        const revision = {
          number,
          // The undoing of a first deploy leaves no app.
          action: action === "rollback" && app.remove ? "delete" : action,
          outcome: "running",
          startedAt: new Date().toISOString(),
          by,
          restores,
          received: moves.some(({ to }) => to === name) || undefined,
          ...summaryOf(changes),
        } as const;
        this.#opened.set(app, revision);
        run.books.amend(name, { history: [...past, revision] });
      } else if (history.some(({ outcome }) => outcome === "running")) {
        run.books.amend(name, { history: past });
      }
    }
  }

  /** Notes the outcome, and has the records saved. Manifests are stored before that, and old ones deleted after. */
  async close(save: () => Promise<void>): Promise<void> {
    const { books, control, plan } = this.#run;
    const outcome = control.problems.length === 0 ? "succeeded" : "failed";
    const afterwards: (() => Promise<void>)[] = [];
    await Promise.all(
      plan.apps.map(async (app) => {
        const [{ name }, opened] = [app.record.app, this.#opened.get(app)];
        if (outcome === "succeeded" && books.isEmptied(name)) return this.#sweep(app, []);
        if (!opened) return;
        const manifests = outcome === "succeeded" ? await this.#store(app, opened) : undefined;
        const whole = [
          ...(books.recordOf(name).history ?? []).slice(0, -1),
          {
            ...opened,
            ...this.#doneTo(name),
            outcome,
            finishedAt: new Date().toISOString(),
            manifests,
          } as const,
        ];
        const history = trimHistory(whole, this.#limit);
        books.amend(name, { history });
        if (restorable(history) < restorable(whole)) afterwards.push(() => this.#sweep(app, history));
      }),
    );
    await save();
    await Promise.all(afterwards.map((task) => task()));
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
    { number }: Revision,
  ): Promise<string[] | undefined> {
    const { cluster, control, books, plan } = this.#run;
    if (!snapshot || this.#limit === 0) return undefined;
    return this.#orWarn(
      `History is off: revision ${number} of app ${app.name} cannot be rolled back to.`,
      async () => {
        const signal = control.mayWrite();
        const good = snapshot.partial ? lastGood(history) : undefined;
        // An undo starts from that very revision, and what it left out no longer counts.
        const isRepeated = plan.action === "rollback" && (plan.restores ?? good?.number) === good?.number;
        const previous =
          good?.manifests && !isRepeated
            ? await readSnapshot(cluster, app, good, { signal }).catch(() => undefined)
            : undefined;
        const whole = snapshot.partial
          ? completeSnapshot(snapshot, previous, { entries: books.entriesOf(app.name), apps: plan.apps })
          : snapshot;
        if (whole.partial && whole.resources.length === 0) return undefined;
        return writeSnapshot(cluster, app, whole, { number, signal });
      },
    );
  }

  async #sweep(
    { record: { app, history = [], unstored } }: AppPlan,
    kept: readonly Revision[],
  ): Promise<void> {
    const { cluster, control } = this.#run;
    if (unstored) return;
    await this.#orWarn(`Old revisions of app ${app.name} are left in their Secrets.`, () => {
      const deleting = deleteSnapshots(cluster, app, { kept, signal: control.maySave() });
      // A record that was damaged or blanked names none, and neither does that of a user without rights to Secrets.
      return restorable(history) > 0 ? deleting : unlessForbidden(deleting);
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

function restorable(history: readonly Revision[]): number {
  return history.filter(({ manifests }) => manifests).length;
}
