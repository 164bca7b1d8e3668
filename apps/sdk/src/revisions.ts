import { treatmentOf } from "@davit/config";
import {
  DavitError,
  formatRef,
  kindKey,
  type Problem,
  type Ref,
  refKey,
  refOf,
  splitApiVersion,
} from "@davit/core";
import { readSnapshot } from "@davit/inventory";
import type { Cluster } from "@davit/kube";
import {
  type AppId,
  type AppInput,
  CRD,
  crdRef,
  dropsConverter,
  dropsStoredVersion,
  isNeverRecreated,
  type Plan,
  type Revision,
  typeLookup,
} from "@davit/plan/internal";
import { type PlannerOptions, planScope } from "./planner.ts";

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
 * a claim that has grown, is left as it is, with a warning. A CRD that stays keeps those instances from going back that
 * no longer fit it. If it needs a newer conversion webhook, nothing is pruned, since any newer object may be serving that.
 */
export async function planRestoring(
  cluster: Cluster,
  scope: Parameters<typeof planScope>[1],
  options: PlannerOptions,
  restores: number,
): Promise<Plan> {
  const stuck = new Map<string, Ref>();
  const converting = new Set<string>();
  const typeOf = typeLookup(scope.served);
  const hasStayingCrd = (ref: Ref) => {
    const type = typeOf(ref);
    return type !== undefined && stuck.has(refKey(crdRef(type)));
  };
  const treat: PlannerOptions["treat"] = (desired, live) => {
    const [ref, wish] = [refOf(desired), options.treat?.(desired, live)];
    const key = refKey(ref);
    if (treatmentOf(desired).untouched || wish?.ignore) return wish;
    if (live && kindKey(ref) === CRD) {
      if (dropsStoredVersion(desired, live)) stuck.set(key, ref);
      if (dropsConverter(desired, live)) converting.add(key);
    } else if (hasStayingCrd(ref) && !typeOf(ref, splitApiVersion(desired.apiVersion).version)) {
      stuck.set(key, ref);
    }
    return stuck.has(key) ? { ignore: true } : wish;
  };
  const isFinal = ({ code }: Problem, ref: Ref) =>
    code === "REJECTED" ? hasStayingCrd(ref) : code === "IMMUTABLE" && isNeverRecreated(kindKey(ref));
  for (;;) {
    const { size } = stuck;
    const warnings = [...stuck].map(([key, ref]) => leftAsItIs(ref, { converts: converting.has(key) }));
    const prune = [...converting].some((key) => stuck.has(key)) ? false : options.prune;
    try {
      const plan = await planScope(
        cluster,
        scope,
        { ...options, treat, prune },
        { action: "rollback", restores },
      );
      if (stuck.size === size) return { ...plan, warnings: [...plan.warnings, ...warnings] };
    } catch (error) {
      for (const problem of error instanceof DavitError ? error.problems : [])
        if (problem.ref && isFinal(problem, problem.ref)) stuck.set(refKey(problem.ref), problem.ref);
      if (stuck.size === size) throw error;
    }
  }
}

function leftAsItIs(ref: Ref, { converts }: { converts: boolean }): Problem {
  const more = converts ? " It still needs its conversion webhook, so nothing is pruned." : "";
  const message = `${formatRef(ref)} cannot safely be changed back, and is left as it is.${more}`;
  return { code: "IMMUTABLE", message, ref };
}
