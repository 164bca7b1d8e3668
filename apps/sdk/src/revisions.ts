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
  isNeverRecreated,
  type Plan,
  type Revision,
  typeLookup,
} from "@davit/plan/internal";
import { differsInSchema, dropsConverter, dropsVersion } from "./crd-differences.ts";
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
 * A CRD that stays keeps those instances from going back that no longer fit it. If it needs a newer conversion webhook,
 * nothing is pruned, since any of the newer objects may be serving that.
 */
export async function planRestoring(
  cluster: Cluster,
  scope: Parameters<typeof planScope>[1],
  options: PlannerOptions,
  purpose: Omit<Purpose, "action">,
): Promise<Plan> {
  const stuck = new Map<string, Ref>();
  /** CRDs that an earlier undo left in a newer form, and that this one does not try to change. */
  const ahead = new Set<string>();
  const converting = new Set<string>();
  const typeOf = typeLookup(scope.served);
  const isUndo = purpose.discarded !== undefined;
  const hasStayingCrd = (ref: Ref) => {
    const type = typeOf(ref);
    return type !== undefined && [stuck, ahead].some((keys) => keys.has(refKey(crdRef(type))));
  };
  const treat: PlannerOptions["treat"] = (desired, live) => {
    const [ref, wish] = [refOf(desired), options.treat?.(desired, live)];
    const key = refKey(ref);
    if (treatmentOf(desired).untouched) return wish;
    const isCrd = live && kindKey(ref) === CRD;
    if (wish?.ignore) {
      if (isCrd && differsInSchema(desired, live)) ahead.add(key);
    } else if (isCrd) {
      if (dropsVersion(desired, live, { isUndo })) stuck.set(key, ref);
      if (dropsConverter(desired, live)) converting.add(key);
    } else if (hasStayingCrd(ref) && !typeOf(ref, splitApiVersion(desired.apiVersion).version)) {
      stuck.set(key, ref);
    }
    return stuck.has(key) ? { ignore: true } : wish;
  };
  const isFinal = ({ code }: Problem, ref: Ref): boolean => {
    if (code === "REJECTED") return hasStayingCrd(ref);
    if (code === "HELD") return isUndo;
    return isNeverRecreated(kindKey(ref)) && (code === "IMMUTABLE" || (code === "PREFLIGHT" && isUndo));
  };
  for (;;) {
    const { size } = stuck;
    const warnings = [...stuck].map(([key, ref]) => leftAsItIs(ref, { converts: converting.has(key) }));
    const prune = [...converting].some((key) => stuck.has(key)) ? false : options.prune;
    try {
      const settings = { ...options, treat, prune };
      const plan = await planScope(cluster, scope, settings, { ...purpose, action: "rollback" });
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
