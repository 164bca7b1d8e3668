import type { Cluster } from "@davit/kube";
import type { Intent, Plan } from "@davit/plan";
import { appIdOf } from "../options/app-id.ts";
import { settingsOf, writesOf } from "../options/intent.ts";
import type { AppOptions, PlanningOptions, RunOptions } from "../options/options.ts";
import { planOnly, runIntent, type RunResult } from "../run/run.ts";

type Consents =
  "allowDelete" | "allowEmpty" | "allowMassDelete" | "recreate" | "takeOwnership" | "forceConflicts";

export interface PlanRollbackOptions
  extends AppOptions,
    Pick<PlanningOptions, Consents | "validate" | "wait" | "preflight" | "env"> {
  /** By default, the last good revision before the latest. */
  readonly to?: number;
}
export type RollbackOptions = PlanRollbackOptions & RunOptions;

function intentFor(cluster: Cluster, options: PlanRollbackOptions): Intent {
  const own = { app: appIdOf(cluster, options), to: options.to, writes: writesOf(options) };
  return { action: "rollback", ...settingsOf(options), ...own };
}

/** What `rollback` would do. It writes nothing. */
export async function planRollback(cluster: Cluster, options: PlanRollbackOptions): Promise<Plan> {
  return planOnly(cluster, intentFor(cluster, options), options);
}

/** Deploys an earlier revision's manifests, as a new revision. */
export async function rollback(cluster: Cluster, options: RollbackOptions): Promise<RunResult> {
  return runIntent(cluster, intentFor(cluster, options), options);
}
