import { DavitError, type Ref } from "@davit/core";

/** What is applied is what was shown, or the run stops. `what` is a clause, such as "Secret/token was deleted". */
export function stalePlan(what: string, ref?: Ref): DavitError {
  return new DavitError({
    code: "STALE_PLAN",
    message: `${what} since the plan was made.`,
    hint: "Run the command again, with a new plan if this one was saved.",
    ref,
  });
}
