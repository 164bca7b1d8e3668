import { ApplyError, type ApplyEvent, type ApplyResult, applyPlan } from "@davit/apply";
import { DavitError, formatRef, type Problem } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { type AppInput, hasChanges, massDeleteProblem, type Plan, reasonsOf } from "@davit/plan/internal";
import { streamDeployLogs } from "./deploy-logs.ts";
import { locateProblems } from "./input.ts";
import type { ApplyOptions, RunOptions } from "./options.ts";
import { scriptsFor } from "./programs.ts";
import { irreversible, planUndo } from "./revisions.ts";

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
  const { onEvent, logs, signal } = options;
  const scripts = await scriptsFor(current().apps, options);
  const stream = await streamDeployLogs(cluster, current(), {
    logs: onEvent && hasChanges(current()) ? logs : "none",
    onLog: (line) => onEvent?.({ type: "log", ...line }),
    onWarning: (problem) => onEvent?.({ type: "warning", problem }),
    signal,
  });
  // A recreate that failed half way has changed something, and is in no list of what was done.
  let hasBegun = false;
  const watch = (event: ApplyEvent) => {
    hasBegun ||= event.type === "applying" || event.type === "deleted";
    onEvent?.(event);
  };
  try {
    return await applyPlan(cluster, current(), { ...options, scripts, replan, onEvent: watch }).finally(() =>
      stream.stop(),
    );
  } catch (error) {
    if (
      !options.atomic ||
      !hasBegun ||
      !(error instanceof ApplyError) ||
      signal?.aborted ||
      error.code === "LOCK_LOST"
    )
      throw error;
    throw new ApplyError([...error.problems, ...(await undo(cluster, current(), options))], error.result, {
      cause: error.cause,
    });
  }
}

/** Resolves to what became of it. The consent for it came with `atomic`. */
async function undo(cluster: Cluster, failed: Plan, options: ApplyOptions): Promise<Problem[]> {
  const obstacle = irreversible(failed);
  if (obstacle) return [obstacle];
  try {
    const settings = { ...options, atomic: false, confirm: undefined };
    const { plan, held } = await planAndApply(
      cluster,
      (signal) => planUndo(cluster, failed, { ...options, signal }),
      settings,
    );
    const to = plan.restores === undefined ? "" : `, back to revision ${plan.restores}`;
    const left =
      held.length > 0 ? ` Held, and still there: ${held.map(({ ref }) => formatRef(ref)).join(", ")}.` : "";
    return [{ code: "ROLLED_BACK", message: `The run was undone${to}.${left}` }];
  } catch (error) {
    if (!(error instanceof DavitError)) throw error;
    return error.problems.map((problem) => ({
      ...problem,
      message: `Undoing it failed too: ${problem.message}`,
    }));
  }
}

async function withConsent(
  made: Plan,
  { onEvent, confirm, confirmMassDelete, atomic }: RunOptions,
): Promise<Plan> {
  const obstacle = atomic ? irreversible(made) : undefined;
  const plan = obstacle ? { ...made, warnings: [...made.warnings, obstacle] } : made;
  onEvent?.({ type: "planned", plan });
  const { massDelete } = plan;
  if (massDelete && !(await confirmMassDelete?.(massDelete)))
    throw new DavitError(massDeleteProblem(massDelete));
  if (confirm && hasChanges(plan) && !(await confirm(plan))) {
    throw new DavitError({
      code: "NOT_CONFIRMED",
      message: "The plan was declined, and nothing was changed.",
    });
  }
  return { ...plan, massDelete: undefined };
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

/** Runs a task, and traces the fields that its failure names to their lines in the input. */
export async function located<T>(inputs: readonly AppInput[], task: Promise<T>): Promise<T> {
  try {
    return await task;
  } catch (error) {
    if (!(error instanceof DavitError) || !error.problems.some(({ field }) => field)) throw error;
    const problems = locateProblems(inputs, error.problems);
    const options = { cause: error.cause };
    throw error instanceof ApplyError
      ? new ApplyError(problems, error.result, options)
      : new DavitError(problems, options);
  }
}
