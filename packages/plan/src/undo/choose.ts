import { compareText, DavitError } from "@davit/core";
import type { AppRecord, Revision } from "../model/record.ts";

const hasChanged = ({ outcome, counts, journal }: Revision) =>
  outcome !== "succeeded" || Object.keys(counts).length > 0 || journal !== undefined;

/** The last run that changed an app. If that is an undo which did not succeed, it is taken up again. */
function lastRunOf({ history = [] }: AppRecord): { last?: Revision; target?: Revision } {
  const last = history.findLast(hasChanged);
  const isUnfinished =
    last?.undoes !== undefined &&
    !history.some((one) => one.number >= last.number && one.outcome === "succeeded");
  return { last, target: isUnfinished ? history.find(({ number }) => number === last.undoes) : last };
}

/** The revision to take back in each app. One run starts at the same time in all members of a group. */
export function revisionsToUndo(
  records: readonly AppRecord[],
  number?: number,
): { record: AppRecord; revision: Revision }[] {
  const [latest] = records
    .map((record) => ({ record, ...lastRunOf(record) }))
    .sort((left, right) => compareText(right.last?.startedAt ?? "", left.last?.startedAt ?? ""));
  if (!latest) return [];
  const { app, history = [] } = latest.record;
  const target = number === undefined ? latest.target : history.find((one) => one.number === number);
  if (target?.journal)
    return records.flatMap((record) => {
      const same = record.history?.find(
        ({ startedAt, journal }) => journal && startedAt === target.startedAt,
      );
      const revision = record === latest.record ? target : same;
      return revision ? { record, revision } : [];
    });

  const undoable = history.filter(({ journal }) => journal).map((one) => one.number);
  throw new DavitError({
    code: "NO_REVISION",
    message: target
      ? `Revision ${target.number} of app ${app.name} cannot be undone, since it has no journal.`
      : `App ${app.name} has no ${number === undefined ? "run to undo" : `revision ${number}`}.`,
    hint:
      undoable.length > 0
        ? `Choose one of ${undoable.join(", ")} with --revision.`
        : "To deploy an earlier revision's manifests, use davit rollback.",
  });
}
