import { type Policy, treatmentOf } from "@davit/config";
import { kindOf, type Resource, valueAt } from "@davit/core";
import { type ReadinessOptions, runsOnce } from "@davit/status";
import { JOB } from "../model/kinds.ts";

/** How the object of this manifest is judged ready. */
export function readinessRulesOf(desired: Resource, { waitRules, hooks }: Policy): ReadinessOptions {
  const { minimumAvailable, hook, deleteAfter } = treatmentOf(desired, { hooks });
  // A hook of another kind may be meant to go on running, unless it asks to be deleted once it has succeeded.
  const isTask = hook !== undefined && (runsOnce(desired) || deleteAfter?.includes("succeeded") === true);
  // A queue suspends a Job until there is room for it.
  const mustRun =
    (kindOf(desired) === JOB || (kindOf(desired) !== "Pod" && runsOnce(desired))) &&
    valueAt(desired, ["spec", "suspend"]) !== true;
  return { waitRules, minimumAvailable, toCompletion: isTask || mustRun };
}
