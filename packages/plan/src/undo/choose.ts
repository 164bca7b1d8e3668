import { compareText, DavitError, type Problem } from "@davit/core";
import type { UndoIntent } from "../model/intent.ts";
import type { AppRecord, Revision } from "../model/record.ts";

/** One run starts at the same time in all members of a group. In a project it has a name, since it spans clusters. */
export const runOf = ({ run, startedAt }: Revision) => run ?? startedAt;

/** Whether the run follows one that failed, in any of its apps. */
function isRetry(revision: Revision, records: readonly AppRecord[]): boolean {
  return records.some(({ history = [] }) => {
    const index = history.findIndex((one) => runOf(one) === runOf(revision));
    return history[index - 1]?.outcome === "failed";
  });
}

/** A retry that wrote nothing does not count, or an undo would take it back in place of the run that did the damage. */
function hasChanged(revision: Revision, records: readonly AppRecord[]): boolean {
  const { action, outcome, counts, journal, wroteNothing } = revision;
  // A run that was killed has not noted what it did.
  if (outcome === "running" || Object.keys(counts).length > 0) return true;
  return journal !== undefined && !(wroteNothing && action !== "undo" && isRetry(revision, records));
}

/**
 * The run to take back, if `last` is an undo that is unfinished: it did not succeed, did not reach every app, or left
 * something that there is now consent for.
 */
function takenUpAgain(
  last: Revision,
  { history = [] }: AppRecord,
  { all, hasConsent }: { all: readonly AppRecord[]; hasConsent: boolean },
): Revision | undefined {
  if (last.undoes === undefined) return last;
  const target = history.find(({ number }) => number === last.undoes);
  const isOpenIn = ({ history: own = [] }: AppRecord) => {
    const revision = own.findLast((one) => target && runOf(one) === runOf(target));
    const undo = revision && own.findLast(({ undoes }) => undoes === revision.number);
    if (!undo) return revision?.journal !== undefined && Object.keys(revision.counts).length > 0;
    return (
      !own.some((one) => one.number >= undo.number && one.outcome === "succeeded") ||
      (undo.incomplete && hasConsent)
    );
  };
  return (target ? all.some(isOpenIn) : last.outcome !== "succeeded") ? target : last;
}

/** Deletes in a row count as one run, since a delete that holds a claim is finished by a second. Oldest first. */
function partsOfRun(changed: readonly Revision[], target: Revision): Revision[] {
  const earlier = changed.filter((one) => one.number <= target.number);
  const isOther = ({ action, journal }: Revision) => action !== "delete" || !journal;
  return isOther(target) ? [target] : earlier.slice(earlier.findLastIndex(isOther) + 1);
}

type Choice = Pick<UndoIntent, "revision" | "force" | "consent"> & { readonly run?: string };

/** Which runs an undo takes back. By default, the last that changed any of these apps. */
export function runsToUndo(
  records: readonly AppRecord[],
  { revision: number, run, force, consent }: Choice,
): string[] {
  const hasConsent = force === true || Boolean(consent?.allowDelete?.length);
  const isChange = (one: Revision) => hasChanged(one, records);
  const isCandidate = (one: Revision) =>
    run !== undefined ? runOf(one) === run : number !== undefined ? one.number === number : isChange(one);
  const [latest] = records
    .map((record) => ({ record, last: record.history?.findLast(isCandidate) }))
    .sort((left, right) => compareText(right.last?.startedAt ?? "", left.last?.startedAt ?? ""));
  const { app, history = [], project } = latest?.record ?? {};
  const isNamed = run !== undefined || number !== undefined;
  const target =
    latest?.last &&
    (isNamed ? latest.last : takenUpAgain(latest.last, latest.record, { all: records, hasConsent }));
  const changed = history.filter((one) => one === target || isChange(one));
  const runs = target ? partsOfRun(changed, target).map(runOf) : [];
  if (revisionsOfRuns(records, runs).undone.length > 0) return runs;

  const undoable = history.filter(({ journal }) => journal).map((one) => one.number);
  const subject = records.length === 1 ? `App ${app?.name}` : "The history";
  const choice = undoable.length > 0 ? `Choose one of ${undoable.join(", ")} with --revision.` : undefined;
  throw new DavitError({
    code: "NO_REVISION",
    message: target
      ? `Revision ${target.number} of app ${app?.name} cannot be undone, since it has no journal.`
      : `${subject} has no ${run !== undefined ? `run ${run}` : number === undefined ? "run to undo" : `revision ${number}`}.`,
    hint:
      number === undefined && (project ?? target?.run ?? run)
        ? "Find a run with davit history, and name it with --run."
        : (choice ?? "Deploy the earlier manifests again, or see davit history for a rollback."),
  });
}

/** The revisions of these runs in each app, and warnings about those that have no journal. */
export function revisionsOfRuns(records: readonly AppRecord[], runs: readonly string[]) {
  const found = records.map((record) => ({
    record,
    all: record.history?.filter((one) => runs.includes(runOf(one))) ?? [],
  }));
  const undone = found
    .map(({ record, all }) => ({ record, revisions: all.filter(({ journal }) => journal) }))
    .filter(({ revisions }) => revisions.length > 0);
  const warnings = found
    .filter(
      ({ record, all }) =>
        all.some((one) => hasChanged(one, records)) &&
        !undone.some((one) => one.record.app.name === record.app.name),
    )
    .map(
      ({ record }): Problem => ({
        code: "NOT_UNDONE",
        message: `The run is not undone in app ${record.app.name}, which has no journal of it.`,
      }),
    );
  return { undone, warnings };
}

/** The runs after a revision whose changes still stand. */
export function runsSince({ history = [] }: AppRecord, number: number): Revision[] {
  const undone = new Set(history.map(({ undoes }) => undoes));
  return history.filter(
    (one) => one.number > number && one.journal && one.undoes === undefined && !undone.has(one.number),
  );
}

/** The history up to the run of a revision, which in a project may have an earlier revision too. */
export function beforeRun(history: readonly Revision[], number: number): Revision[] {
  const { run } = history.find((one) => one.number === number) ?? {};
  return history.filter((one) => one.number < number && (run === undefined || one.run !== run));
}
