import { treatmentOf } from "@davit/config";
import { groupBy, type Problem, type Resource, refKey, throwIfAny } from "@davit/core";
import { baseKeyOf } from "../input/versions.ts";
import type { World } from "../world.ts";
import type { Undeclared } from "./candidates.ts";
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

export interface Consent {
  /** `"apps"` covers an app whose whole input is empty, and not a blank file beside others. */
  readonly allowEmpty?: boolean | "apps";
  readonly allowMassDelete?: boolean;
}

/** Throws if a blank file may explain the deletes. Returns the mass delete that still lacks consent, if there is one. */
export function checkShrinking(
  { inputs, rehearsed }: World,
  { undeclared, doomed }: { undeclared: readonly Undeclared[]; doomed: readonly Undeclared[] },
  { allowEmpty = false, allowMassDelete = false }: Consent,
): MassDelete | undefined {
  // An empty input only gets this far with consent of its own.
  const emptied = new Set(
    inputs.filter(({ manifests }) => manifests.length === 0).map(({ app }) => app.name),
  );
  const pruned = oneOfEach(doomed.filter(({ app, superseded }) => !superseded && !emptied.has(app.name)));
  if (allowEmpty !== true) {
    throwIfAny(
      inputs
        .filter(({ app }) => !emptied.has(app.name))
        .flatMap((input) => blankFileProblems(input, pruned.length)),
    );
  }
  if (inputs.length === 0 || allowMassDelete) return undefined;

  const wanted = rehearsed.map(({ draft }) => draft);
  const recorded =
    oneOfEach(undeclared.filter(({ superseded }) => !superseded)).length +
    wanted.filter((draft) => (draft.live ? draft.standing.is === "recorded" : draft.entry?.uid)).length;
  return massDeleteOf(pruned, { wanted, recorded });
}

/** The versions of one manifest count as one object. */
function oneOfEach(objects: readonly Undeclared[]): Resource[] {
  const manifestOf = ({ entry: { ref }, live }: Undeclared) =>
    (treatmentOf(live).versioned && baseKeyOf(ref)) || refKey(ref);
  return [...groupBy(objects, manifestOf).values()].map(([{ live }]) => live);
}

/** A blank file may be one that a failed step truncated, and what is pruned may be what was in it. */
function blankFileProblems({ blank = [] }: AppInput, pruned: number): Problem[] {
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
function massDeleteOf(
  pruned: readonly Resource[],
  { wanted, recorded }: { wanted: readonly Bystander[]; recorded: number },
): MassDelete | undefined {
  const isMass = (count: number) => count >= FEWEST_FOR_MASS_DELETE && count * 2 > recorded;
  if (!isMass(pruned.length)) return undefined;
  const counted = pruned.filter((live) => !jobOutcome(live));
  const count = counted.length - countSuperseded(counted, wanted);
  return isMass(count) ? { count, recorded } : undefined;
}
