import { DavitError, formatRef, kindKey, type Problem, refKey, refOf } from "@davit/core";
import { readSnapshot } from "@davit/inventory";
import type { Cluster } from "@davit/kube";
import { type AppId, type AppInput, isNeverRecreated, type Plan, type Revision } from "@davit/plan/internal";
import { type PlannerOptions, planScope, type Purpose } from "./planner.ts";

/** A stored revision as an input. One that is `partial` says nothing of what it lacks, so that must not be pruned. */
export async function inputFrom(
  cluster: Cluster,
  app: AppId,
  revision: Revision,
  signal?: AbortSignal,
): Promise<AppInput & { partial: boolean }> {
  const { resources, policy, partial } = await readSnapshot(cluster, app, revision, { signal });
  const source = { file: `revision ${revision.number}` };
  return {
    app,
    manifests: resources.map((resource) => ({ resource, source })),
    policy,
    partial,
  };
}

/**
 * Plans stored manifests. Nobody can edit those, so an object that can neither change back nor be recreated, such as
 * a claim that has grown, is left as it is, with a warning.
 */
export async function planRestoring(
  cluster: Cluster,
  scope: Parameters<typeof planScope>[1],
  options: PlannerOptions,
  purpose: Omit<Purpose, "action">,
): Promise<Plan> {
  const planWith = (settings: PlannerOptions) =>
    planScope(cluster, scope, settings, { ...purpose, action: "rollback" });
  try {
    return await planWith(options);
  } catch (error) {
    const problems = error instanceof DavitError ? error.problems : [];
    const refs = problems.flatMap(({ code, ref }) =>
      code === "IMMUTABLE" && ref && isNeverRecreated(kindKey(ref)) ? ref : [],
    );
    if (refs.length === 0) throw error;
    const stuck = new Map(refs.map((ref) => [refKey(ref), ref]));
    const plan = await planWith({
      ...options,
      treat: (desired, live) =>
        stuck.has(refKey(refOf(desired))) ? { ignore: true } : options.treat?.(desired, live),
    });
    const warnings = [...stuck.values()].map(
      (ref): Problem => ({
        code: "IMMUTABLE",
        message: `${formatRef(ref)} cannot be changed back, and is left as it is.`,
        ref,
      }),
    );
    return { ...plan, warnings: [...plan.warnings, ...warnings] };
  }
}
