import { type Problem, refKey } from "@davit/core";
import { mayStoreJournal } from "@davit/inventory/internal";
import type { Cluster } from "@davit/kube";
import {
  type AppId,
  hasChanges,
  irreversible,
  namespaceRef,
  type Observed,
  type Plan,
  uncopiedValues,
} from "@davit/plan/internal";
import type { PlannerOptions } from "./planner.ts";

/** Plans as if the run can be undone. If it turns out that it cannot, plans again, since the gate then holds more. */
export async function withJournal(
  cluster: Cluster,
  decide: (undoable: boolean) => Plan,
  options: PlannerOptions & { readonly observed: () => Observed },
): Promise<Plan> {
  const plan = decide(true);
  const record = plan.apps[0]?.record;
  if (record?.unstored) return plan.action === "delete" ? decide(false) : plan;
  if (!record || !hasChanges(plan)) return plan;
  const observed = options.observed();
  options.onObserved?.(observed);
  const obstacle = await obstacleTo(cluster, plan, record.app, options);
  const final = obstacle ? decide(false) : plan;
  return {
    ...final,
    warnings: [...final.warnings, ...(obstacle ? [obstacle] : uncopiedValues(plan, observed))],
  };
}

async function obstacleTo(
  cluster: Cluster,
  { purge, changes, approximate }: Plan,
  app: AppId,
  { historyLimit, signal }: PlannerOptions,
): Promise<Problem | undefined> {
  if (purge) return irreversible("it purges the app");
  if (historyLimit === 0) return irreversible("the history's limit is 0");
  const key = refKey(namespaceRef(app.namespace));
  if (changes.some(({ op, ref }) => op === "delete" && refKey(ref) === key)) {
    const hint = "To have it otherwise, keep an app's record in a namespace that the app does not deploy.";
    return irreversible(`it deletes namespace ${app.namespace}, where its copies would be`, hint);
  }
  // Whoever carries out an approximate plan has other rights.
  if (approximate || (await mayStoreJournal(cluster, app, { signal }))) return undefined;
  const hint = "That needs the rights to create, get, list and delete Secrets there.";
  return irreversible(`it may not store copies in namespace ${app.namespace}`, hint);
}
