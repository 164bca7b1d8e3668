import type { Cluster } from "@davit/kube";
import type { Plan } from "@davit/plan";
import { appIdOf } from "./app-id.ts";
import { withConsent } from "./consent.ts";
import { checkFresh } from "./freshness.ts";
import { readInput } from "./input.ts";
import { located } from "./located.ts";
import type {
  AppOptions,
  InputOptions,
  PlanningOptions,
  PurgeOptions,
  RemovalOptions,
  RunOptions,
} from "./options.ts";
import { planApp } from "./planner.ts";
import { execute, failIfHeld, planAndApply, type RunResult } from "./run.ts";

export type PlanOptions = AppOptions & InputOptions & PlanningOptions;
export type DeployOptions = PlanOptions & RunOptions;
export type DeleteAppOptions = AppOptions & RemovalOptions & PurgeOptions & Omit<RunOptions, "atomic">;

/** What `deploy` would do. It writes nothing. */
export async function plan(cluster: Cluster, options: PlanOptions): Promise<Plan> {
  const app = appIdOf(cluster, options);
  const inputs = await readInput([{ ...options, app }], options);
  return located(inputs, planApp(cluster, app, inputs, options));
}

/** Carries out exactly this plan, or refuses if its record or an object that it touches has changed since. */
export async function apply(cluster: Cluster, planned: Plan, options: RunOptions = {}): Promise<RunResult> {
  const consented = await withConsent(planned, options);
  // A plan for another server is the executor's to refuse.
  const observed =
    planned.server === cluster.server ? await checkFresh(cluster, planned, options) : undefined;
  return { ...(await execute(cluster, { current: () => consented, observed }, options)), plan: consented };
}

/** Makes the cluster match the input: creates and updates, waits, then prunes. */
export async function deploy(cluster: Cluster, options: DeployOptions): Promise<RunResult> {
  const app = appIdOf(cluster, options);
  const inputs = await readInput([{ ...options, app }], options);
  return located(
    inputs,
    planAndApply(cluster, (context) => planApp(cluster, app, inputs, { ...options, ...context }), options),
  );
}

/** What `deleteApp` would do. It writes nothing. */
export async function planDelete(
  cluster: Cluster,
  options: AppOptions & RemovalOptions & PurgeOptions,
): Promise<Plan> {
  return planApp(cluster, appIdOf(cluster, options), [], options);
}

/** Deletes an app's objects, and keeps copies for `undo`. Rejects if any is held. An app that does not exist gives a plan with no apps. */
export async function deleteApp(cluster: Cluster, options: DeleteAppOptions): Promise<RunResult> {
  return failIfHeld(
    await planAndApply(cluster, (context) => planDelete(cluster, { ...options, ...context }), options),
  );
}
