import { formatRef, type Problem, type Ref } from "@davit/core";
import { type Held, type Hold, reasonsOf, type Release } from "../model/change.ts";
import { selectorFor, selectorOf } from "./allow-delete.ts";
import type { Candidate } from "./gate.ts";
import type { Overwrite } from "./hold.ts";
import { lossesByUpdate } from "./losses/index.ts";
import { type GuardOptions, viewOf } from "./view.ts";

// A write that the gate does not pass cannot be skipped as a prune can: the object would stay wrong.

/** `successor` is the object that was to take its place, if that has another name. */
export function refusalToRecreate(verdict: Held | Release, successor?: Ref): Problem {
  const { ref } = verdict;
  const why = verdict.op === "hold" ? reasonsOf(verdict) : verdict.message;
  const hint = verdict.op === "hold" ? verdict.hint : "Undo the change, or give the object a new name.";
  const what = successor ? `replaced by ${formatRef(successor)}` : "recreated";
  return {
    code: "HELD",
    message: `${formatRef(ref)} is not ${what}, because ${why}.`,
    hint,
    ref: successor ?? ref,
  };
}

export interface UpdateVerdict {
  readonly losses: readonly Hold[];
  /** Present unless `--allow-delete` names the object, or all that would be lost. */
  readonly refusal?: Problem;
}

/** The gate for updates. `going` is what the run prunes. The result is in the order of `updates`. */
export function guardUpdates(
  updates: readonly Overwrite[],
  going: readonly Candidate[],
  options: GuardOptions,
): UpdateVerdict[] {
  const view = viewOf(options, going, []);
  const selectors = options.allowDelete.map(selectorOf);
  const isNamed = (ref: Ref) => selectors.some((selects) => selects(ref));
  return updates.map((update) => {
    const { ref } = update.entry;
    const losses = lossesByUpdate(update, view);
    const holds = losses.filter(
      ({ protects }) => !isNamed(ref) && !(protects.length > 0 && protects.every(isNamed)),
    );
    if (holds.length === 0) return { losses };
    const verb = update.entry.uid === undefined ? "created" : "updated";
    const message = `${formatRef(ref)} is not ${verb}, because ${reasonsOf({ holds })}.`;
    const hint = `If that loss is meant, pass --allow-delete ${selectorFor(ref)}`;
    return { losses, refusal: { code: "HELD", message, hint, ref } };
  });
}
