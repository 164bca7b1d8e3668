import type { Cluster } from "@davit/kube";
import type { Plan } from "@davit/plan";
import { readInput } from "../input/input.ts";
import { located } from "../input/located.ts";
import { appIdOf } from "../options/app-id.ts";
import { deleteIntent, deployIntent } from "../options/intent.ts";
import type {
  AppOptions,
  DeleteOptions,
  InputOptions,
  PlanningOptions,
  RunOptions,
} from "../options/options.ts";
import { withConsent } from "../run/consent.ts";
import { execute, failIfHeld, planOnly, runIntent, type RunResult } from "../run/run.ts";

export type PlanOptions = AppOptions & InputOptions & PlanningOptions;
export type DeployOptions = PlanOptions & RunOptions;
export type DeleteAppOptions = AppOptions & DeleteOptions & Omit<RunOptions, "atomic">;

/** What `deploy` would do. It writes nothing. */
export async function plan(cluster: Cluster, options: PlanOptions): Promise<Plan> {
  const inputs = await readInput([{ ...options, app: appIdOf(cluster, options) }], options);
  return located(inputs, planOnly(cluster, deployIntent(inputs, options), options));
}

/** Carries out exactly this plan, or refuses if its record or an object that it touches has changed since. */
export async function apply(cluster: Cluster, planned: Plan, options: RunOptions = {}): Promise<RunResult> {
  const consented = await withConsent(planned, options);
  return { ...(await execute(cluster, { current: () => consented }, options)), plan: consented };
}

/** Makes the cluster match the input: creates and updates, waits, then prunes. */
export async function deploy(cluster: Cluster, options: DeployOptions): Promise<RunResult> {
  const inputs = await readInput([{ ...options, app: appIdOf(cluster, options) }], options);
  return located(inputs, runIntent(cluster, deployIntent(inputs, options), options));
}

/** What `deleteApp` would do. It writes nothing. */
export async function planDelete(cluster: Cluster, options: AppOptions & DeleteOptions): Promise<Plan> {
  return planOnly(cluster, deleteIntent({ app: appIdOf(cluster, options) }, options), options);
}

/** Deletes an app's objects, and keeps copies for `undo`. Rejects if any is held. An app that does not exist gives a plan with no apps. */
export async function deleteApp(cluster: Cluster, options: DeleteAppOptions): Promise<RunResult> {
  return failIfHeld(
    await runIntent(cluster, deleteIntent({ app: appIdOf(cluster, options) }, options), options),
  );
}
