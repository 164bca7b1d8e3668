import {
  arrayAt,
  DavitError,
  formatRef,
  kindKey,
  type Problem,
  type Ref,
  type Resource,
  refKey,
  refOf,
  splitApiVersion,
  stringAt,
} from "@davit/core";
import { readSnapshot } from "@davit/inventory";
import type { Cluster } from "@davit/kube";
import {
  type AppId,
  type AppInput,
  CRD,
  crdRef,
  isNeverRecreated,
  type Plan,
  type Revision,
  typeLookup,
} from "@davit/plan/internal";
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
 * a claim that has grown, is left as it is, with a warning. In an undo, so is one that a check objects to.
 * A CRD that stays keeps those instances from going back that no longer fit it.
 */
export async function planRestoring(
  cluster: Cluster,
  scope: Parameters<typeof planScope>[1],
  options: PlannerOptions,
  purpose: Omit<Purpose, "action">,
): Promise<Plan> {
  const stuck = new Map<string, Ref>();
  const typeOf = typeLookup(scope.served);
  const isUndo = purpose.discarded !== undefined;
  const hasStuckCrd = (ref: Ref) => {
    const type = typeOf(ref);
    return type !== undefined && stuck.has(refKey(crdRef(type)));
  };
  const treat: PlannerOptions["treat"] = (desired, live) => {
    const [ref, wish] = [refOf(desired), options.treat?.(desired, live)];
    const isUnserved = hasStuckCrd(ref) && !typeOf(ref, splitApiVersion(desired.apiVersion).version);
    if (!wish?.ignore && (isUnserved || (live && dropsVersion(desired, live, { isUndo }))))
      stuck.set(refKey(ref), ref);
    return stuck.has(refKey(ref)) ? { ignore: true } : wish;
  };
  const isFinal = ({ code }: Problem, ref: Ref): boolean => {
    if (code === "REJECTED") return hasStuckCrd(ref);
    return isNeverRecreated(kindKey(ref)) && (code === "IMMUTABLE" || (code === "PREFLIGHT" && isUndo));
  };
  for (;;) {
    const { size } = stuck;
    try {
      const plan = await planScope(cluster, scope, { ...options, treat }, { ...purpose, action: "rollback" });
      if (stuck.size === size)
        return { ...plan, warnings: [...plan.warnings, ...[...stuck.values()].map(leftAsItIs)] };
    } catch (error) {
      for (const problem of error instanceof DavitError ? error.problems : [])
        if (problem.ref && isFinal(problem, problem.ref)) stuck.set(refKey(problem.ref), problem.ref);
      if (stuck.size === size) throw error;
    }
  }
}

/** The server lets no CRD lose a version that was stored. In an undo, instances may have been written in any. */
function dropsVersion(desired: Resource, live: Resource, { isUndo }: { isUndo: boolean }): boolean {
  if (kindKey(refOf(desired)) !== CRD) return false;
  const versionsOf = (crd: Resource) =>
    arrayAt(crd, ["spec", "versions"]).map((one) => stringAt(one, ["name"]));
  const needed = isUndo ? versionsOf(live) : arrayAt(live, ["status", "storedVersions"]);
  return !needed.every((name) => versionsOf(desired).some((kept) => kept === name));
}

function leftAsItIs(ref: Ref): Problem {
  const message = `${formatRef(ref)} cannot safely be changed back, and is left as it is.`;
  return { code: "IMMUTABLE", message, ref };
}
