import type { Problem, Resource } from "@davit/core";
import type { AppInput } from "../input/wanted.ts";
import { jobOutcome } from "../jobs.ts";
import type { MassDelete } from "../plan.ts";
import { countSuperseded } from "./superseded.ts";
import type { Bystander } from "./view.ts";

/** Input with no objects. A run is refused for it whether or not anything would be pruned. */
export function emptyInputProblems(inputs: readonly AppInput[]): Problem[] {
  return inputs
    .filter(({ manifests }) => manifests.length === 0)
    .map(({ app, blank = [] }) => ({
      code: "EMPTY_INPUT",
      message: `The input of app ${app.name} has no objects${blank.length > 0 ? `: ${blank.join(", ")}` : ""}.`,
      hint: "If a render step failed, mend it. To really make the app empty, pass --allow-empty.",
    }));
}

/** A blank file may be one that a failed step truncated, and what is pruned may be what was in it. */
export function blankFileProblems({ blank = [] }: AppInput, pruned: number): Problem[] {
  if (pruned === 0) return [];
  return blank.map((file) => ({
    code: "EMPTY_INPUT",
    message: `This has no objects, and the run would prune ${pruned} that may have been in it.`,
    hint: "Restore it or remove it. If it is meant to be blank, pass --allow-empty.",
    source: { file },
  }));
}

const FEWEST_FOR_MASS_DELETE = 3;

/** Whether the prunes look like lost input rather than an edit. */
export function massDeleteOf(
  pruned: readonly Resource[],
  { wanted, recorded }: { wanted: readonly Bystander[]; recorded: number },
): MassDelete | undefined {
  const isMass = (count: number) => count >= FEWEST_FOR_MASS_DELETE && count * 2 > recorded;
  if (!isMass(pruned.length)) return undefined;
  const counted = pruned.filter((live) => !jobOutcome(live));
  const count = counted.length - countSuperseded(counted, wanted);
  return isMass(count) ? { count, recorded } : undefined;
}

export function massDeleteProblem({ count, recorded }: MassDelete): Problem {
  return {
    code: "MASS_DELETE",
    message: `This would prune ${count} of the ${recorded} recorded objects, which looks like incomplete input.`,
    hint: "If the input is whole, pass --allow-mass-delete. --yes is not enough.",
  };
}
