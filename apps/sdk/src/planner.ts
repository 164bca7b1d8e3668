import { checkOutOfReach, readRecord } from "@davit/inventory/internal";
import type { Cluster } from "@davit/kube";
import { type ObserveOptions, preflight, type Scope } from "@davit/observe";
import {
  type AppId,
  type AppInput,
  exists,
  hasChanges,
  type Intent,
  type Observed,
  observedIn,
  makePlan,
  type Plan,
  withPredecessor,
} from "@davit/plan/internal";
import { checkPlanning } from "./check-options.ts";
import { withJournal } from "./journal.ts";
import type { PlanningOptions, PurgeOptions } from "./options.ts";
import { scriptsFor } from "./programs.ts";
import { observeWhatCanBe } from "./read-only.ts";
import { asNew, predecessorsOf, withOwnedForDeletion, withSettings } from "./records.ts";

export type PlannerOptions = PlanningOptions &
  PurgeOptions &
  Pick<ObserveOptions, "signal"> & { readonly onObserved?: (observed: Observed) => void };

/** Every command that changes objects plans through here. An app with no record, input or predecessor is left out. */
export async function planScope(
  cluster: Cluster,
  scope: Scope & { readonly group?: AppId },
  options: PlannerOptions,
  intent: Intent = scope.inputs.length > 0
    ? { action: "deploy" }
    : { action: "delete", purge: options.purge },
): Promise<Plan> {
  const { inputs, served, group } = scope;
  const deletes = intent.action === "delete";
  checkPlanning(options, { deletes });
  const apps = await Promise.all(
    scope.records.map(async (found) => {
      if (intent.action === "undo") return { record: found, predecessors: [], warnings: [] };
      const isWanted = inputs.some(({ app }) => app.name === found.app.name);
      const stored = isWanted ? asNew(found) : found;
      const asked = intent.action === "adopt" ? intent.action : isWanted ? "deploy" : "delete";
      const { predecessors, warnings } = await predecessorsOf(cluster, stored, options, asked);
      const record = predecessors.reduce(withPredecessor, stored);
      if (isWanted) return { record: withSettings(record, options), predecessors, warnings };
      const isThere = deletes && intent.purge ? stored.revision !== undefined : exists(stored);
      if (!isThere && !stored.unstored && predecessors.length === 0) return [];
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
  const settings = { ...options, intent, scripts, nowMs: Date.now() };
  const { world, unread } = await observeWhatCanBe(cluster, { records, inputs, served }, settings);
  const observed = () => observedIn(world);
  const made = await withJournal(
    cluster,
    (undoable) => makePlan(world, { ...settings, group, predecessors, undoable }),
    { ...options, observed },
  );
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
  intent?: Intent,
): Promise<Plan> {
  const { signal } = options;
  const [served, record] = await Promise.all([
    cluster.discover({ refresh: true, signal }),
    readRecord(cluster, app, { signal }),
  ]);
  return planScope(cluster, { records: [record], inputs, served }, options, intent);
}
