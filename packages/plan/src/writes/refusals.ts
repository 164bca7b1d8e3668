import { formatRef, kindKey, type Problem, type Refusal } from "@davit/core";
import { isNeverRecreated } from "../kinds.ts";
import type { Draft } from "./draft.ts";
import { immutableFields } from "./immutable.ts";
import { rejectionOf } from "./rejection.ts";

export function ownedElsewhere({ ref, source }: Draft, owner: string): Problem {
  return {
    code: "OWNED_ELSEWHERE",
    message: `${formatRef(ref)} belongs to ${owner}.`,
    hint: "Pass --take-ownership to make it this app's, or remove it from the input.",
    source,
    ref,
  };
}

export function refused(draft: Draft, refusal: Refusal): Problem[] {
  const problems = rejectionOf(draft, refusal);
  if (!draft.live || !immutableFields(draft.ref, refusal)) return problems;
  const hint = isNeverRecreated(kindKey(draft.ref))
    ? `It is held: even --recreate never deletes a ${draft.ref.kind}. Undo the change, or use a new name.`
    : 'Pass --recreate, or annotate it davit.dev/recreate: "true", to delete it and create it anew.';
  return problems.map((problem) => ({ ...problem, code: "IMMUTABLE", hint }));
}

export function irreplaceable(draft: Draft, refusal: Refusal): Problem[] {
  const hint = "It was not recreated, because its replacement could not be proved valid.";
  return rejectionOf(draft, refusal).map((problem) => ({ ...problem, hint }));
}
