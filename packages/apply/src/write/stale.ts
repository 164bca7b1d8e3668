import { DavitError, formatRef, type Ref } from "@davit/core";
import { isStale } from "@davit/plan/internal";

/** What is applied is what was shown, or the run stops. */
export function changedSincePlan(ref: Ref, how: string): DavitError {
  const message = `${formatRef(ref)} ${how} since the plan was made.`;
  return new DavitError({ code: "STALE_PLAN", message, hint: "Run the command again.", ref });
}

/** A precondition can fail again and again on an object that a controller is busy with. */
const MOST_ATTEMPTS = 20;

/** Repeats a guarded write while its precondition fails. On a retry, the attempt must read the object anew. */
export async function untilFresh<T>(ref: Ref, attempt: (isRetry: boolean) => Promise<T>): Promise<T> {
  for (let count = 0; count < MOST_ATTEMPTS; count++) {
    try {
      return await attempt(count > 0);
    } catch (error) {
      if (!isStale(error)) throw error;
    }
  }
  throw changedSincePlan(ref, "has not stopped changing");
}
