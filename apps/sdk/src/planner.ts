import { checkOutOfReach, readRecord } from "@davit/inventory/internal";
import type { Cluster } from "@davit/kube";
import { type ObserveOptions, preflight, type Scope } from "@davit/observe";
import {
  type AppId,
  type AppInput,
  hasChanges,
  makePlan,
  type Plan,
  withPredecessor,
} from "@davit/plan/internal";
import { checkPlanning } from "./check-options.ts";
import type { PlanningOptions } from "./options.ts";
import { scriptsFor } from "./programs.ts";
import { observeWhatCanBe } from "./read-only.ts";
import { predecessorsOf, withOwnedForDeletion, withSettings } from "./records.ts";

export type PlannerOptions = PlanningOptions & Pick<ObserveOptions, "signal">;

/** What a command is, if it is no plain deploy or delete. It is never among the options, which are the caller's. */
export type Purpose = Partial<Pick<Plan, "action" | "restores">> & Pick<ObserveOptions, "discarded">;

/** Every command that changes objects plans through here. An app with no record, input or predecessor is left out. */
export async function planScope(
  cluster: Cluster,
  scope: Scope & { readonly group?: AppId },
  options: PlannerOptions,
  { action, restores, discarded }: Purpose = {},
): Promise<Plan> {
  const { inputs, served, group } = scope;
  const deletes = inputs.length === 0 && action === undefined;
  checkPlanning(options, { deletes });
  const apps = await Promise.all(
    scope.records.map(async (stored) => {
      const isWanted = inputs.some(({ app }) => app.name === stored.app.name);
      const asked = action === "adopt" ? action : isWanted ? "deploy" : "delete";
      const { predecessors, warnings } = await predecessorsOf(cluster, stored, options, asked);
      const record = predecessors.reduce(withPredecessor, stored);
      if (isWanted) return { record: withSettings(record, options), predecessors, warnings };
      if (stored.revision === undefined && !stored.unstored && predecessors.length === 0) return [];
      return {
        record: deletes ? await withOwnedForDeletion(cluster, record, options) : record,
        predecessors,
        warnings,
      };
    }),
  );
  const records = apps.flat().map(({ record }) => record);
  const predecessors = new Map(apps.flat().map((app) => [app.record.app.name, app.predecessors]));

  const scripts = await scriptsFor(inputs, options);
  const settings = { ...options, action, restores, discarded, scripts, nowMs: Date.now() };
  const { world, unread } = await observeWhatCanBe(cluster, { records, inputs, served }, settings);
  const made = makePlan(world, { ...settings, group, predecessors });
  const unchecked = [
    ...(unread ? [unread] : []),
    ...(await checkOutOfReach(cluster, made, world.live, options)),
  ];
  const plan: Plan = {
    ...made,
    approximate: unchecked.length > 0 || made.approximate,
    warnings: [...made.warnings, ...apps.flat().flatMap(({ warnings }) => warnings), ...unchecked],
  };
  const configured = inputs.flatMap(({ policy }) => policy.preflight);
  const checks =
    options.preflight?.map((name) => configured.find((check) => check.name === name) ?? { name }) ??
    configured;
  if (checks.length > 0 && hasChanges(plan))
    await preflight(cluster, plan, { checks, signal: options.signal });
  return plan;
}

/** For one app. Without an input, it is deleted. */
export async function planApp(
  cluster: Cluster,
  app: AppId,
  inputs: readonly AppInput[],
  options: PlannerOptions,
  purpose?: Purpose,
): Promise<Plan> {
  const { signal } = options;
  const [served, record] = await Promise.all([
    cluster.discover({ refresh: true, signal }),
    readRecord(cluster, app, { signal }),
  ]);
  return planScope(cluster, { records: [record], inputs, served }, options, purpose);
}
