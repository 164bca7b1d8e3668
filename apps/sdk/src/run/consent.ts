import { DavitError, type Problem } from "@davit/core";
import { hasChanges, obstacleIn, type Plan } from "@davit/plan";
import type { RunOptions } from "../options/options.ts";

const UNWATCHED: Problem = {
  code: "INVALID_OPTION",
  message: "Without waiting, a rollout that fails is not seen, and so not undone.",
};

/** Shows a plan and asks what must be asked. Resolves to the plan that may be applied, or rejects. */
export async function withConsent(
  made: Plan,
  { onEvent, confirm, confirmMassDelete, atomic, wait }: RunOptions,
): Promise<Plan> {
  const plan = atomic && wait === false ? { ...made, warnings: [...made.warnings, UNWATCHED] } : made;
  onEvent?.({ type: "planned", plan });
  const { massDelete } = plan;
  if (massDelete && !(await confirmMassDelete?.(massDelete))) refuseMassDelete(plan);
  if (confirm && hasChanges(plan) && !(await confirm(plan))) {
    throw new DavitError({
      code: "NOT_CONFIRMED",
      message: "The plan was declined, and nothing was changed.",
    });
  }
  return { ...plan, massDelete: undefined };
}

/** Throws the `MASS_DELETE` with which a run would refuse this plan, so that a preview can fail in the same way. */
export function refuseMassDelete(plan: Plan): void {
  const obstacle = obstacleIn(plan);
  if (obstacle?.code === "MASS_DELETE") throw new DavitError(obstacle);
}
