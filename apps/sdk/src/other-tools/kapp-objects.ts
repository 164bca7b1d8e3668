// What kapp's tables say of a single object.
import { treatmentOf } from "@davit/config";
import type { Resource } from "@davit/core";
import { type Readiness, readiness } from "@davit/status";

/** The state in kapp's table of changes, which no wait rule affects. */
export function kappReadiness(live: Resource): Readiness {
  return readiness(live);
}

/** Whether a run waits for the object, given whether it waits in general. */
export function kappWaitsFor(resource: Resource, wait: boolean): boolean {
  return treatmentOf(resource).wait ?? wait;
}
