import { type Json, type Resource, valueAt } from "@davit/core";
import { progressing, type Readiness } from "./verdict.ts";

/** The `observedGeneration` of a status or a condition. Argo Rollouts, for one, writes it as a string. */
export function observedBy(holder: Json | undefined): number | undefined {
  const observed = valueAt(holder, ["observedGeneration"]);
  if (typeof observed === "string" && /^\d+$/.test(observed)) return Number(observed);
  return typeof observed === "number" ? observed : undefined;
}

/** Whether both are known, and `seen` is the older. */
export function isBehind(seen: number | undefined, generation: number | undefined): boolean {
  return seen !== undefined && generation !== undefined && seen < generation;
}

/** For controllers that always report a generation: silence means that they have yet to see the object. */
export function isUnobserved(live: Resource, generation = live.metadata.generation): boolean {
  return isBehind(observedBy(live.status) ?? 0, generation);
}

export function awaitingController(): Readiness {
  return progressing("waiting for its controller to see the change");
}
