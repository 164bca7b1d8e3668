import type { Cluster } from "@davit/kube";
import { observe, type Scope } from "@davit/observe";
import { type AppId, makePlan, type Plan } from "@davit/plan";
import type { PlanningOptions } from "./options.ts";

/** Every command that changes objects plans through here. */
export async function planScope(
  cluster: Cluster,
  scope: Scope & { readonly group?: AppId },
  options: PlanningOptions & { readonly signal?: AbortSignal },
): Promise<Plan> {
  return makePlan(await observe(cluster, scope, options), { ...options, group: scope.group });
}
