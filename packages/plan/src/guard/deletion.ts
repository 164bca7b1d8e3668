import { type Policy, treatmentOf } from "@davit/config";
import { matches, type Resource } from "@davit/core";
import type { Entry } from "../model/record.ts";
import type { Draft } from "../writes/draft.ts";
import type { Candidate } from "./gate.ts";
import { hasRebasedData } from "./losses/only-copy.ts";

/** What the last rule that matches an object says of deleting it. */
export function deletionByRule(resource: Resource, rules: Policy["deletionRules"]): Entry["deletion"] {
  return rules.findLast(({ match }) => matches(match, resource))?.deletion;
}

/** What the record notes of a wanted object, for the day on which its manifest and Config are gone. */
export function marksOn(draft: Draft): Pick<Entry, "deletion" | "rebased"> {
  const known = draft.live && draft.ownership.is === "recorded" ? draft.ownership.entry : undefined;
  return {
    deletion: draft.treatment.deletion ?? deletionByRule(draft.desired, draft.policy.deletionRules),
    // davit owns the copied keys until a write leaves them out, and only the next plan sees that.
    rebased:
      (draft.live &&
        (hasRebasedData(draft.desired, draft.rebased) || (!draft.asApplied && known?.rebased))) ||
      undefined,
  };
}

/** An annotation overrides the deletion rules, whose verdict is stored in the entry. */
export function deletionOf({ live, next = live, entry }: Candidate): Entry["deletion"] {
  return treatmentOf(next).deletion ?? entry.deletion ?? treatmentOf(live).deletion;
}
