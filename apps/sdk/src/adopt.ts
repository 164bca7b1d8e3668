import { defaultPolicy } from "@davit/config";
import type { TakeoverSource } from "@davit/inventory";
import { noPredecessor } from "@davit/inventory/internal";
import type { Cluster } from "@davit/kube";
import type { Plan } from "@davit/plan";
import { appIdOf } from "./app-id.ts";
import type { AppOptions, RunOptions } from "./options.ts";
import { type PlannerOptions, planApp } from "./planner.ts";
import { planAndApply, type RunResult } from "./run.ts";

export interface PlanAdoptOptions extends AppOptions {
  readonly from: TakeoverSource;
}
export type AdoptOptions = PlanAdoptOptions & Omit<RunOptions, "atomic" | "confirmMassDelete">;

/** What `adopt` would do. It writes nothing. */
export async function planAdopt(cluster: Cluster, options: PlanAdoptOptions): Promise<Plan> {
  const { from, historyLimit, onObserved, signal }: PlanAdoptOptions & PlannerOptions = options;
  const app = appIdOf(cluster, options);
  const input = { app, manifests: [], policy: defaultPolicy };
  const settings = { takeOver: [from], prune: false, allowEmpty: true, historyLimit, onObserved, signal };
  const planned = await planApp(cluster, app, [input], settings, { action: "adopt" });
  // A run that was cut short may have removed the part by which the owner is found, and not noted that.
  if (planned.apps.some(({ takeovers, record }) => takeovers.length > 0 || record.retiring?.length))
    return planned;
  throw noPredecessor(from, app);
}

/**
 * Makes another tool's app this one's, and retires that tool's record. Only metadata changes, so no pod restarts.
 * From another davit app, this is a rename.
 */
export function adopt(cluster: Cluster, options: AdoptOptions): Promise<RunResult> {
  return planAndApply(cluster, (context) => planAdopt(cluster, { ...options, ...context }), options);
}
