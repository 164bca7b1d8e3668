import { ApplyError, type ApplyEvent, type ApplyResult, applyPlan } from "@davit/apply";
import { formatRef, type Problem, refKey } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { hasChanges, type Plan, reasonsOf } from "@davit/plan/internal";
import { checkWriting } from "./check-options.ts";
import { withConsent } from "./consent.ts";
import { streamDeployLogs } from "./deploy-logs.ts";
import type { ApplyOptions, RunOptions } from "./options.ts";
import { scriptsFor } from "./programs.ts";
import { notUndone, planUndo, undone } from "./undo.ts";
import { asFarAsBegun, irreversible } from "./undo-scope.ts";

export interface RunResult extends ApplyResult {
  /** The plan that was applied. */
  readonly plan: Plan;
}

/** Plans, gets consent and applies; and plans again, with new consent, if another run came first. */
export async function planAndApply(
  cluster: Cluster,
  planner: (signal?: AbortSignal) => Promise<Plan>,
  options: RunOptions,
): Promise<RunResult> {
  const replan = async (signal?: AbortSignal) => (plan = await withConsent(await planner(signal), options));
  let plan: Plan = await withConsent(await planner(options.signal), options);
  const result = await execute(cluster, { current: () => plan, replan }, options);
  return { ...result, plan };
}

/** The one way to the executor. */
export async function execute(
  cluster: Cluster,
  { current, replan }: { current: () => Plan; replan?: (signal: AbortSignal) => Promise<Plan> },
  options: ApplyOptions,
): Promise<ApplyResult> {
  checkWriting(options);
  const { onEvent, logs, signal } = options;
  const scripts = await scriptsFor(current().apps, options);
  const stream = await streamDeployLogs(cluster, current(), {
    logs: onEvent && hasChanges(current()) ? logs : "none",
    onLog: (line) => onEvent?.({ type: "log", ...line }),
    onWarning: (problem) => onEvent?.({ type: "warning", problem }),
    signal,
  });
  // A recreate that failed half way has changed something, and is in no list of what was done.
  const begun = new Set<string>();
  const watch = (event: ApplyEvent) => {
    if (event.type === "applying" || event.type === "deleted") begun.add(refKey(event.ref));
    onEvent?.(event);
  };
  try {
    return await applyPlan(cluster, current(), { ...options, scripts, replan, onEvent: watch }).finally(() =>
      stream.stop(),
    );
  } catch (error) {
    if (!options.atomic || begun.size === 0 || !(error instanceof ApplyError)) throw error;
    // After an interrupt, or without the lock, nothing more may be written.
    if (signal?.aborted || error.code === "LOCK_LOST") throw error;
    const outcome = await undo(cluster, current(), begun, options);
    throw new ApplyError([...error.problems, ...outcome], error.result, { cause: error.cause });
  }
}

/** Resolves to what became of it. The consent for it came with `atomic`. */
async function undo(
  cluster: Cluster,
  plan: Plan,
  begun: ReadonlySet<string>,
  options: ApplyOptions,
): Promise<Problem[]> {
  const obstacle = irreversible(plan);
  if (obstacle) return [obstacle];
  const failed = asFarAsBegun(plan, begun);
  const planner = (signal?: AbortSignal) => planUndo(cluster, failed, { ...options, signal });
  const settings = { ...options, atomic: false, confirm: undefined };
  return planAndApply(cluster, planner, settings).then(undone, notUndone);
}

/** A deploy succeeds with objects held. A delete has not done its job. */
export function failIfHeld(result: RunResult): RunResult {
  const problems = result.held.map(
    (held): Problem => ({
      code: "HELD",
      message: `${formatRef(held.ref)} is held: ${reasonsOf(held)}.`,
      hint: held.hint,
      ref: held.ref,
    }),
  );
  if (problems.length > 0) throw new ApplyError(problems, result);
  return result;
}
