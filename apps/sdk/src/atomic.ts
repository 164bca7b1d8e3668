import { DavitError, formatRef, type Problem } from "@davit/core";
import { readRecord } from "@davit/inventory";
import type { Cluster } from "@davit/kube";
import { type Held, type Plan, selectorFor, selectorOf, type UndoneRun } from "@davit/plan/internal";
import { planTakingBack } from "./plan-undo.ts";
import type { PlannerOptions } from "./planner.ts";

/** The undo of a run that has just failed, from the journal that it kept in memory. */
export async function planAtomicUndo(
  cluster: Cluster,
  { failed, runs }: { failed: Plan; runs: readonly UndoneRun[] },
  options: PlannerOptions,
): Promise<Plan> {
  const records = await Promise.all(
    runs.map(async ({ app, revision }) => {
      const record = await readRecord(cluster, app, { signal: options.signal });
      if (record.history?.at(-1)?.number === revision) return record;
      throw new DavitError({ code: "STALE_PLAN", message: `Another run has changed app ${app.name} since.` });
    }),
  );
  const settings = { ...options, allowMassDelete: true, allowDelete: consentsToRecreate(failed) };
  return planTakingBack(
    cluster,
    { group: failed.group, records },
    { action: "undo", runs, atomic: true },
    settings,
  );
}

/** Consent was given for what the plan showed, and so never for a claim that it created. */
function consentsToRecreate({ allowDelete, changes }: Plan): string[] {
  const selectors = allowDelete.map(selectorOf);
  return changes
    .filter(({ op, ref }) => op === "recreate" && selectors.some((selects) => selects(ref)))
    .map(({ ref }) => selectorFor(ref));
}

/** What the failure adds once it has been undone. */
export function undone(
  { plan, held }: { plan: Plan; held: readonly Held[] },
  late: readonly Problem[],
): Problem[] {
  const exceptions = [...plan.warnings, ...late].filter(({ code }) => code === "NOT_UNDONE");
  const to = plan.restores === undefined ? "" : `, back to revision ${plan.restores}`;
  const names = held.map(({ ref }) => formatRef(ref)).join(", ");
  const extent = exceptions.length > 0 ? "Only a part of the run was undone" : `The run was undone${to}`;
  return [
    { code: "ROLLED_BACK", message: `${extent}.${names && ` Held, and still there: ${names}.`}` },
    ...exceptions,
  ];
}

export function notUndone(error: unknown): Problem[] {
  if (!(error instanceof DavitError)) throw error;
  return error.problems.map((problem) => ({
    ...problem,
    message: `Undoing it failed too: ${problem.message}`,
  }));
}
