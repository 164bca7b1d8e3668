import { DavitError } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { type AppRecord, type Plan, type Revision } from "@davit/plan";
import { existingRecord } from "./app-id.ts";
import type { AppOptions, PlanningOptions, RunOptions } from "./options.ts";
import { planScope } from "./planner.ts";
import { inputFrom } from "./revisions.ts";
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
  const input = await inputFrom(cluster, record.app, revision, signal);
  const settings = {
    ...options,
    action: "rollback",
    restores: revision.number,
    prune: !input.partial,
  } as const;
  return planScope(cluster, { records: [record], inputs: [input], served }, settings);
}

/** Deploys an earlier revision's manifests, as a new revision. */
export function rollback(cluster: Cluster, options: RollbackOptions): Promise<RunResult> {
  return planAndApply(cluster, (signal) => planRollback(cluster, { ...options, signal }), options);
}

function revisionOf({ app, history = [] }: AppRecord, to: number | undefined): Revision {
  const revision =
    to === undefined
      ? history.slice(0, -1).findLast(({ outcome }) => outcome === "succeeded")
      : history.find(({ number }) => number === to);
  if (revision?.manifests) return revision;
  const restorable = history.filter(({ manifests }) => manifests).map(({ number }) => number);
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
