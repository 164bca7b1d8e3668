import { ApplyError, type ApplyResult, applyPlan } from "@davit/apply";
import { DavitError, formatRef, type Problem } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { type AppInput, hasChanges, massDeleteProblem, type Plan, reasonsOf } from "@davit/plan";
import { locateProblems } from "./input.ts";
import type { RunOptions } from "./options.ts";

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
  const result = await applyPlan(cluster, plan, { ...options, replan });
  return { ...result, plan };
}

async function withConsent(plan: Plan, { onEvent, confirm, confirmMassDelete }: RunOptions): Promise<Plan> {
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
