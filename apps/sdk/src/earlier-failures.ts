import { treatmentOf } from "@davit/config";
import { type Resource, refOf } from "@davit/core";
import { type AppRecord, lastGood, mayHaveDeleted } from "@davit/plan/internal";

/** What the histories tell of the runs that failed since each app's last good revision. */
export function earlierFailures(records: readonly AppRecord[]): {
  mayHaveChanged: boolean;
  mayHavePruned: (resource: Resource) => boolean;
} {
  const runs = records.map(({ history = [] }) => {
    const good = lastGood(history)?.number ?? 0;
    const listed = history.filter(({ number }) => number > good);
    return { listed, isWhole: listed.every(({ number }, index) => number === good + index + 1) };
  });
  // Retries push older failures out of the history, and those may have done anything.
  if (!runs.every(({ isWhole }) => isWhole)) return { mayHaveChanged: true, mayHavePruned: () => true };

  const failures = runs.flatMap(({ listed }) => listed);
  const pruning = failures.filter(({ counts }) => counts.delete);
  return {
    mayHaveChanged: failures.some(({ counts }) => Object.keys(counts).length > 0),
    // Versions are listed under names of their own.
    mayHavePruned: (resource) =>
      pruning.some((failure) => treatmentOf(resource).versioned || mayHaveDeleted(failure, refOf(resource))),
  };
}
