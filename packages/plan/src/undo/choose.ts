import { compareText, DavitError } from "@davit/core";
import type { UndoIntent } from "../model/intent.ts";
import type { AppRecord, Revision } from "../model/record.ts";

/** A run that was killed has not noted what it did. */
const hasChanged = ({ outcome, counts, journal }: Revision) =>
  outcome === "running" || Object.keys(counts).length > 0 || journal !== undefined;

/**
 * The last run that changed an app. If that is an undo which did not succeed, it is taken up again. So is one that left
 * something, if there is now consent for more.
 */
function lastRunOf({ history = [] }: AppRecord, hasConsent: boolean): { last?: Revision; target?: Revision } {
  const last = history.findLast(hasChanged);
  const hasSucceeded = history.some(
    (one) => last && one.number >= last.number && one.outcome === "succeeded",
  );
  const isUnfinished = last?.undoes !== undefined && (!hasSucceeded || (last.incomplete && hasConsent));
  return { last, target: isUnfinished ? history.find(({ number }) => number === last.undoes) : last };
}

/** Deletes in a row count as one run, since a delete that holds a claim is finished by a second. Oldest first. */
function partsOfRun(history: readonly Revision[], target: Revision): Revision[] {
  const earlier = history.filter((one) => one.number <= target.number && hasChanged(one));
  const isOther = ({ action, journal }: Revision) => action !== "delete" || !journal;
  return isOther(target) ? [target] : earlier.slice(earlier.findLastIndex(isOther) + 1);
}

/** The revisions to take back in each app. One run starts at the same time in all members of a group. */
export function revisionsToUndo(
  records: readonly AppRecord[],
  { revision: number, force, consent }: Pick<UndoIntent, "revision" | "force" | "consent">,
): { record: AppRecord; revisions: Revision[] }[] {
  const hasConsent = force === true || Boolean(consent?.allowDelete?.length);
  const [latest] = records
    .map((record) => ({ record, ...lastRunOf(record, hasConsent) }))
    .sort((left, right) => compareText(right.last?.startedAt ?? "", left.last?.startedAt ?? ""));
  if (!latest) return [];
  const { app, history = [] } = latest.record;
  const target = number === undefined ? latest.target : history.find((one) => one.number === number);
  if (target?.journal) {
    const starts = new Set(partsOfRun(history, target).map(({ startedAt }) => startedAt));
    return records
      .map((record) => ({
        record,
        revisions: record.history?.filter((one) => one.journal && starts.has(one.startedAt)) ?? [],
      }))
      .filter(({ revisions }) => revisions.length > 0);
  }

  const undoable = history.filter(({ journal }) => journal).map((one) => one.number);
  throw new DavitError({
    code: "NO_REVISION",
    message: target
      ? `Revision ${target.number} of app ${app.name} cannot be undone, since it has no journal.`
      : `App ${app.name} has no ${number === undefined ? "run to undo" : `revision ${number}`}.`,
    hint:
      undoable.length > 0
        ? `Choose one of ${undoable.join(", ")} with --revision.`
        : "Deploy the earlier manifests again, or see davit history for a rollback.",
  });
}

/** The runs after a revision whose changes still stand. */
export function runsSince({ history = [] }: AppRecord, number: number): Revision[] {
  const undone = new Set(history.map(({ undoes }) => undoes));
  return history.filter(
    (one) => one.number > number && one.journal && one.undoes === undefined && !undone.has(one.number),
  );
}
