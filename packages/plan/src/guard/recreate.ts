import { formatRef, type Problem } from "@davit/core";
import { markOf } from "../mark.ts";
import { type Held, type Release, reasonsOf } from "../plan.ts";
import { uidOf } from "../observed.ts";
import type { Rehearsed } from "../writes/decide.ts";
import { adoptionOf } from "../writes/draft.ts";
import { asTaken } from "../takeover.ts";
import type { Candidate } from "./gate.ts";

/** The objects to be recreated, as the gate will find them once the app has marked and recorded them. */
export function replacedObjects(rehearsed: readonly Rehearsed[]): Candidate[] {
  return rehearsed.flatMap(({ draft, dryRun }) => {
    if (!draft.live || dryRun?.outcome !== "replaceable") return [];
    const { app, ref, type, live, treatment } = draft;
    // A keep that arrives together with the change counts too.
    const kept = treatment.keep;
    const entry = { ref, plural: type.plural, uid: uidOf(live), adopted: adoptionOf(draft), kept };
    return [{ app, entry, live: asTaken(live, markOf(app)) }];
  });
}

/** A recreate that the gate does not pass cannot be skipped as a prune can: the object would stay wrong. */
export function refusalToRecreate(verdict: Held | Release): Problem {
  const { ref } = verdict;
  const why = verdict.op === "hold" ? `it is held: ${reasonsOf(verdict)}` : verdict.message;
  const hint = verdict.op === "hold" ? verdict.hint : "Undo the change, or give the object a new name.";
  return { code: "HELD", message: `${formatRef(ref)} is not recreated, because ${why}.`, hint, ref };
}
