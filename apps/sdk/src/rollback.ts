import { treatmentOf } from "@davit/config";
import { DavitError, type Problem, refKey, refOf } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { type AppRecord, isGood, markOn, type Plan, type Revision } from "@davit/plan/internal";
import type { RebaseRule } from "@davit/rebase";
import { existingRecord } from "./app-id.ts";
import type { AppOptions, PlanningOptions, RunOptions } from "./options.ts";
import { inputFrom, planRestoring } from "./revisions.ts";
import { planAndApply, type RunResult } from "./run.ts";

type Consents =
  "allowDelete" | "allowEmpty" | "allowMassDelete" | "recreate" | "takeOwnership" | "forceConflicts";

export interface PlanRollbackOptions
  extends AppOptions,
    Pick<PlanningOptions, Consents | "validate" | "wait" | "preflight" | "env"> {
  /** By default, the last good revision before the latest. */
  readonly to?: number;
}
export type RollbackOptions = PlanRollbackOptions & RunOptions;

/** What `rollback` would do. It writes nothing. */
export async function planRollback(cluster: Cluster, options: PlanRollbackOptions): Promise<Plan> {
  const { signal } = options;
  const [served, record] = await Promise.all([
    cluster.discover({ refresh: true, signal }),
    existingRecord(cluster, options),
  ]);
  const revision = revisionOf(record, options.to);
  const { partial, ...input } = await inputFrom(cluster, record.app, revision, signal);
  const why = reasonNotToPrune(record, revision, partial);
  const warnings: Problem[] = why ? [{ code: "NO_REVISION", message: `${why}, so nothing is pruned.` }] : [];
  const scope = { records: [record], inputs: [{ ...input, warnings }], served };
  const treat = treatmentSince(record, revision, options);
  return planRestoring(cluster, scope, { ...options, treat, prune: !why }, revision.number);
}

/** Deploys an earlier revision's manifests, as a new revision. */
export function rollback(cluster: Cluster, options: RollbackOptions): Promise<RunResult> {
  return planAndApply(cluster, (context) => planRollback(cluster, { ...options, ...context }), options);
}

/** What people have done for an object's safety since a revision stays: marking it, and taking it out of the app. */
function treatmentSince(
  { entries, history = [] }: AppRecord,
  { number }: Revision,
  { takeOwnership }: PlanRollbackOptions,
): PlanningOptions["treat"] {
  const listed = new Set(entries.map(({ ref }) => refKey(ref)));
  const forgotten = new Set(history.flatMap((later) => (later.number > number && later.forgot) || []));
  return (desired, live) => {
    const key = refKey(refOf(desired));
    const { keep, deletion } = live ? treatmentOf(live) : {};
    const hasLeft = forgotten.has(key) || (live !== undefined && markOn(live) === undefined && !keep);
    const marks = [keep, deletion === "precious" && "davit.dev/deletion"].filter(
      (mark) => typeof mark === "string",
    );
    const rebaseRules = marks.flatMap((mark) =>
      ["annotations", "labels"].map(
        (place): RebaseRule => ({
          type: "copy",
          match: { type: "is" },
          path: ["metadata", place, mark],
          sources: ["live"],
        }),
      ),
    );
    const ignore = hasLeft && !listed.has(key) && !takeOwnership;
    return { ignore, rebaseRules: rebaseRules.length > 0 ? rebaseRules : undefined };
  };
}

function reasonNotToPrune(
  { history = [] }: AppRecord,
  { number }: Revision,
  partial: boolean,
): string | undefined {
  if (partial) return `Revision ${number} was about a part of the app`;
  const since = history.filter((later) => later.number > number);
  const move = since.find(({ received }) => received);
  if (move) return `Revision ${move.number} received objects from another member of the group`;
  const adoption = since.find(({ action }) => action === "adopt");
  return adoption && `No stored manifest could bring back what revision ${adoption.number} adopted`;
}

function revisionOf({ app, history = [] }: AppRecord, to: number | undefined): Revision {
  const revision =
    to === undefined
      ? history
          .filter(({ action }) => action !== "forget")
          .slice(0, -1)
          .findLast(isGood)
      : history.find(({ number }) => number === to);
  if (revision?.manifests) return revision;
  const restorable = history
    .slice(0, -1)
    .filter(({ manifests }) => manifests)
    .map(({ number }) => number);
  const why = revision?.outcome === "succeeded" ? "has no stored manifests" : "did not succeed";
  throw new DavitError({
    code: "NO_REVISION",
    message: revision
      ? `Revision ${revision.number} of app ${app.name} ${why}.`
      : `App ${app.name} has no ${to === undefined ? "earlier revision that succeeded" : `revision ${to}`}.`,
    hint:
      restorable.length > 0
        ? `Choose one of ${restorable.join(", ")} with --to.`
        : "A revision is stored by each deploy that succeeds, given rights to Secrets.",
  });
}
