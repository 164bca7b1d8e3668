import { defaultPolicy } from "@davit/config";
import { formatRef, groupBy, type Ref, refKey, refOf, stringifyJson } from "@davit/core";
import { baseKeyOf } from "./input/versions.ts";
import { type Change, isAction, type Plan } from "./plan.ts";
import type { AppRecord, Entry, Revision, Snapshot } from "./record.ts";

const MOST_LISTED = 10;
/** However long the history is, only so many revisions keep their manifests. */
const MOST_RESTORABLE = 20;

const lineOf = ({ op, ref }: Pick<Change, "op" | "ref">) => `${op} ${formatRef(ref)}`;

/** What the history says of one app's changes. What is lost is listed first. */
export function summaryOf(changes: readonly Change[]): Pick<Revision, "counts" | "changes" | "namespaces"> {
  const actions = changes.filter(isAction);
  const loses = ({ op }: Change) => Number(op === "delete" || op === "recreate");
  return {
    counts: Object.fromEntries(
      [...groupBy(actions, ({ op }) => op)].map(([op, items]) => [op, items.length]),
    ),
    changes: actions
      .sort((left, right) => loses(right) - loses(left))
      .slice(0, MOST_LISTED)
      .map(lineOf),
    namespaces: [
      ...new Set(changes.filter(({ op }) => op !== "delete").map(({ ref }) => ref.namespace)),
    ].sort(),
  };
}

/** If a revision deleted more than it lists, any object may be among them. */
export function mayHaveDeleted({ counts, changes }: Revision, ref: Ref): boolean {
  const listed = changes.filter((line) => line.startsWith("delete "));
  return listed.length < (counts.delete ?? 0) || listed.includes(lineOf({ op: "delete", ref }));
}

export function lastGood(history: readonly Revision[] = []): Revision | undefined {
  return history.findLast(({ outcome }) => outcome === "succeeded");
}

/**
 * After a failure, or an undo that stored nothing, a whole deploy that succeeds is a good revision even if it had nothing
 * left to write.
 */
export function isUnproven({ history = [] }: AppRecord, partial: boolean): boolean {
  const latest = history.at(-1);
  if (partial || !latest) return false;
  return latest.outcome !== "succeeded" || (latest.action === "rollback" && !latest.manifests);
}

/** The newest `limit` revisions. The latest and the last good one always stay. */
export function trimHistory(history: readonly Revision[], limit: number): Revision[] {
  const good = lastGood(history);
  const kept = history.filter(
    (revision, index) => revision === good || history.length - index <= Math.max(limit, 1),
  );
  const restorable = kept
    .filter(({ manifests }) => manifests)
    .reverse()
    .slice(0, Math.min(limit, MOST_RESTORABLE));
  return kept.map((revision) =>
    restorable.includes(revision) ? revision : { ...revision, manifests: undefined },
  );
}

/** A run about a part of an app leaves the rest as the revision before it had it, but for what any member now declares. */
export function completeSnapshot(
  snapshot: Snapshot,
  previous: Snapshot | undefined,
  { entries, apps }: { entries: readonly Entry[]; apps: Plan["apps"] },
): Snapshot {
  const keysOf = ({ ref }: Entry) => [refKey(ref), baseKeyOf(ref)];
  const recorded = new Set(entries.flatMap(keysOf));
  for (const resource of apps.flatMap((app) => app.snapshot?.resources ?? []))
    recorded.delete(refKey(refOf(resource)));
  const earlier = (previous?.resources ?? []).filter((resource) => recorded.has(refKey(refOf(resource))));
  const resources = new Map(
    [...earlier, ...snapshot.resources].map((resource) => [refKey(refOf(resource)), resource]),
  );
  const isCovered = (entry: Entry) =>
    entry.held !== undefined || entry.inherited || keysOf(entry).some((key) => resources.has(key ?? ""));
  // A part often comes without the Config that the rest needs.
  const hasConfig = stringifyJson(snapshot.policy) !== stringifyJson(defaultPolicy);
  return {
    resources: [...resources.values()],
    policy: hasConfig || !previous ? snapshot.policy : previous.policy,
    partial: !entries.every(isCovered),
  };
}
