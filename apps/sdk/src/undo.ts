import type { Cluster } from "@davit/kube";
import type { RunOptions } from "./options.ts";
import { type PlanUndoGroupOptions, type PlanUndoOptions, planUndo, planUndoGroup } from "./plan-undo.ts";
import { planAndApply, type RunResult } from "./run.ts";

export type UndoOptions = PlanUndoOptions & Omit<RunOptions, "atomic">;
export type UndoGroupOptions = PlanUndoGroupOptions & Omit<RunOptions, "atomic">;

/** Takes back a run from its journal, as a new revision. What it cannot take back is among the warnings. */
export function undo(cluster: Cluster, options: UndoOptions): Promise<RunResult> {
  return planAndApply(cluster, (context) => planUndo(cluster, { ...options, ...context }), options);
}

/** Takes back the last run that changed any member, in every member that it changed. */
export function undoGroup(cluster: Cluster, options: UndoGroupOptions): Promise<RunResult> {
  return planAndApply(cluster, (context) => planUndoGroup(cluster, { ...options, ...context }), options);
}
