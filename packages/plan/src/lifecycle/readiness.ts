import { type Policy, treatmentOf } from "@davit/config";
import type { Resource } from "@davit/core";
import type { ReadinessOptions } from "@davit/status";

/** How the object of this manifest is judged ready. */
export function readinessRulesOf(desired: Resource, { waitRules, hooks }: Policy): ReadinessOptions {
  const { minimumAvailable, hook } = treatmentOf(desired, { hooks });
  return { waitRules, minimumAvailable, toCompletion: hook !== undefined };
}
