import { groupBy, type Problem, type Ref, type Resource, refKey, refOf } from "@davit/core";
import type { AppInput } from "../input/wanted.ts";
import { jobOutcome } from "../jobs.ts";
import type { MassDelete } from "../plan.ts";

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

/** A wanted object, and when it was made if it exists. */
export interface Successor {
  readonly ref: Ref;
  readonly live?: Resource;
}

/** Whether the prunes look like lost input rather than an edit. */
export function massDeleteOf(
  pruned: readonly Resource[],
  { wanted, recorded }: { wanted: readonly Successor[]; recorded: number },
): MassDelete | undefined {
  const isMass = (count: number) => count >= FEWEST_FOR_MASS_DELETE && count * 2 > recorded;
  if (!isMass(pruned.length)) return undefined;
  const successors = groupBy(wanted, ({ ref }) => stemOf(ref));
  const count = pruned.filter((live) => !jobOutcome(live) && !claimSuccessor(live, successors)).length;
  return isMass(count) ? { count, recorded } : undefined;
}

export function massDeleteProblem({ count, recorded }: MassDelete): Problem {
  return {
    code: "MASS_DELETE",
    message: `This would prune ${count} of the ${recorded} recorded objects, which looks like incomplete input.`,
    hint: "If the input is whole, pass --allow-mass-delete. --yes is not enough.",
  };
}

/** `-ver-3`, `-v2`, kustomize's `-7g2hk9t4bf`, or any other hash of letters and digits. */
const SUFFIX =
  /[-.](ver-\d+|v\d+|[bcdfghkmt2456789]{10}|[a-f0-9]{7,64}|(?=[a-z]*\d)(?=\d*[a-z])[a-z0-9]{5,64})$/;

function stemOf(ref: Ref): string | undefined {
  return SUFFIX.test(ref.name) ? refKey({ ...ref, name: ref.name.replace(SUFFIX, "") }) : undefined;
}

/** Each newer object excuses one older, so twenty names that merely look like hashes still count as twenty. */
function claimSuccessor(old: Resource, successors: Map<string | undefined, Successor[]>): boolean {
  const stem = stemOf(refOf(old));
  const siblings = stem === undefined ? [] : (successors.get(stem) ?? []);
  const madeAt = ({ metadata }: Resource) => metadata.creationTimestamp ?? "";
  const index = siblings.findIndex(({ live }) => !live || madeAt(live) > madeAt(old));
  if (index >= 0) siblings.splice(index, 1);
  return index >= 0;
}
