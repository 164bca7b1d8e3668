import { joinPolicies, type Policy, treatmentOf } from "@davit/config";
import {
  arrayAt,
  formatRef,
  groupBy,
  isArray,
  type Json,
  refKey,
  refOf,
  hasCode,
  stringifyJson,
} from "@davit/core";
import { baseKeyOf } from "../lifecycle/versions.ts";
import { type Change, isAction } from "../model/change.ts";
import { type AppPlan, hasChanges, type Plan } from "../model/plan.ts";
import type { AppRecord, Entry, Revision, Snapshot } from "../model/record.ts";
import { movesIn } from "./entries.ts";

const MOST_LISTED = 10;
/** However long the history is, only so many revisions keep their manifests, and their journals. */
const MOST_RESTORABLE = 20;

const lineOf = ({ op, ref }: Pick<Change, "op" | "ref">) => `${op} ${formatRef(ref)}`;

/** The apps that a plan changes, or takes an object from. */
export function changedApps({ apps, changes }: Pick<Plan, "apps" | "changes">): AppPlan[] {
  const byApp = groupBy(changes, ({ app }) => app);
  const givers = new Set(
    movesIn(
      apps.map(({ record }) => record),
      changes,
    ).map(({ from }) => from),
  );
  return apps.filter((app) => {
    const { name } = app.record.app;
    return givers.has(name) || hasChanges({ apps: [app], changes: byApp.get(name) ?? [] });
  });
}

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

/** What the history says of a revision's input, so that it need not be read for that. */
export function factsOf(snapshot: Snapshot): Pick<Revision, "chart" | "deleteHooks"> {
  const { resources, hooks = [], policy } = snapshot;
  const { values = {}, encrypted: _encrypted, ...info } = snapshot.chart ?? { name: "", version: "" };
  return {
    chart: snapshot.chart && { ...info, hasValues: Object.keys(values).length > 0 || undefined },
    deleteHooks: [...resources, ...hooks].some((one) => treatmentOf(one, policy).hook?.delete) || undefined,
  };
}

/** The last revision since the app began that had a chart, and so perhaps values. */
export function lastCharted(history: readonly Revision[] = []): Revision | undefined {
  return lastGood(history.filter(({ chart, ended }) => chart ?? ended));
}

/** The last revision since the app began whose input is known to have been deployed. */
export function lastGood(history: readonly Revision[] = []): Revision | undefined {
  return history
    .slice(history.findLastIndex(({ ended }) => ended) + 1)
    .findLast((revision) => isGood(revision));
}

/** For what a revision stored, which may be gone, or need rights that the user lacks. */
export function unlessUnreadable(error: unknown): undefined {
  if (!hasCode(error, "NO_REVISION", "FORBIDDEN")) throw error;
}

/** An undo only stands for an input if it returned to one. */
export function isGood({ outcome, action, undoes, manifests }: Revision): boolean {
  return outcome === "succeeded" && action !== "forget" && (undoes === undefined || manifests !== undefined);
}

/** Whether a whole deploy is recorded even if it changes nothing, so that a rollback has a good revision to return to. */
export function needsGoodRevision({ history = [] }: AppRecord, partial: boolean): boolean {
  const latest = history.findLast(({ action, ended }) => action !== "forget" || ended);
  if (partial || !latest) return false;
  return !isGood(latest) || latest.ended === true || (latest.action === "rollback" && !latest.manifests);
}

export function isUnfinishedUndo({ history = [] }: AppRecord): boolean {
  const latest = history.at(-1);
  return latest?.undoes !== undefined && latest.outcome !== "succeeded";
}

/** The newest `limit` revisions. The latest, the last good one and the last with writes to undo always stay. */
export function trimHistory(history: readonly Revision[], limit: number): Revision[] {
  const lastWritten = history.findLast(({ journal, wroteNothing }) => journal && !wroteNothing);
  const lasting = [lastGood(history), lastWritten];
  const kept = history.filter(
    (revision, index) => lasting.includes(revision) || history.length - index <= Math.max(limit, 1),
  );
  const restorable = kept
    .filter(({ manifests }) => manifests)
    .reverse()
    .slice(0, Math.min(limit, MOST_RESTORABLE));
  const undoable = [lastWritten, ...kept.filter(({ journal }) => journal).slice(-MOST_RESTORABLE)];
  return kept.map((revision) => ({
    ...revision,
    ...(!restorable.includes(revision) && { manifests: undefined }),
    ...(!undoable.includes(revision) && { journal: undefined, fuller: undefined }),
  }));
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
  return {
    resources: [...resources.values()],
    policy: previous ? withEarlierRules(snapshot.policy, previous.policy) : snapshot.policy,
    partial: !entries.every(isCovered),
    hooks: snapshot.chart ? snapshot.hooks : (snapshot.hooks ?? previous?.hooks),
    chart: snapshot.chart ?? previous?.chart,
  };
}

/** A part often comes without the Config that the rest needs. */
function withEarlierRules(policy: Policy, earlier: Policy): Policy {
  const lacking = Object.entries(earlier).map(([key, rules]: [string, unknown]) => {
    const own = new Set(arrayAt(policy as unknown as Json, [key]).map((rule) => stringifyJson(rule)));
    return [key, isArray(rules) ? rules.filter((rule) => !own.has(stringifyJson(rule))) : rules];
  });
  return joinPolicies([Object.fromEntries(lacking) as Partial<Policy>, policy]);
}
