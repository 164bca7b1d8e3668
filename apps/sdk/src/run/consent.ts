import { DavitError, type Problem } from "@davit/core";
import { hasChanges, massDeleteProblem, type Plan } from "@davit/plan/internal";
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
