import { type ApplyResult, applyPlan } from "@davit/apply";
import { readRecord } from "@davit/inventory";
import type { Cluster } from "@davit/kube";
import type { AppInput, Plan } from "@davit/plan";
import { appIdOf } from "./app-id.ts";
import { readInput } from "./input.ts";
import type {
  ApplyOptions,
  AppOptions,
  InputOptions,
  PlanningOptions,
  RemovalOptions,
  RunOptions,
} from "./options.ts";
import { planScope } from "./planner.ts";
import { failIfHeld, located, planAndApply, type RunResult } from "./run.ts";

export type PlanOptions = AppOptions & InputOptions & PlanningOptions;
export type DeployOptions = PlanOptions & RunOptions;
export type DeleteOptions = AppOptions & RemovalOptions & RunOptions;

/** What `deploy` would do. It writes nothing. */
export async function plan(cluster: Cluster, options: PlanOptions): Promise<Plan> {
  const inputs = await readInput([{ ...options, app: appIdOf(cluster, options) }], options);
  return located(inputs, planApp(cluster, inputs, options));
}

/** Carries out exactly this plan, or refuses if its app has changed since. */
export function apply(cluster: Cluster, planned: Plan, options: ApplyOptions = {}): Promise<ApplyResult> {
  return applyPlan(cluster, planned, options);
}

/** Makes the cluster match the input: creates and updates, waits, then prunes. */
export async function deploy(cluster: Cluster, options: DeployOptions): Promise<RunResult> {
  const inputs = await readInput([{ ...options, app: appIdOf(cluster, options) }], options);
  return located(
    inputs,
    planAndApply(cluster, (signal) => planApp(cluster, inputs, { ...options, signal }), options),
  );
}

/** Deletes an app's objects, then its record. Rejects if any is held. An app that does not exist gives a plan with no apps. */
export async function deleteApp(cluster: Cluster, options: DeleteOptions): Promise<RunResult> {
  return failIfHeld(
    await planAndApply(cluster, (signal) => planApp(cluster, [], { ...options, signal }), options),
  );
}

async function planApp(
  cluster: Cluster,
  inputs: readonly AppInput[],
  options: AppOptions & PlanningOptions,
): Promise<Plan> {
  const { signal } = options;
  const app = appIdOf(cluster, options);
  const [served, record] = await Promise.all([
    cluster.discover({ refresh: true, signal }),
    readRecord(cluster, app, { signal }),
  ]);
  const records = inputs.length === 0 && record.revision === undefined ? [] : [record];
  return planScope(cluster, { records, inputs, served }, options);
}
