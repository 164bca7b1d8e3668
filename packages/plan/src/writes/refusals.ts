import { adoptionHint } from "@davit/config/internal";
import { formatRef, kindKey, type Problem, type Refusal } from "@davit/core";
import { isNeverRecreated } from "../model/kinds.ts";
import { otherTool } from "../records/ownership.ts";
import type { Draft, Present } from "./draft.ts";
import { immutableFields } from "./immutable.ts";
import { rejectionOf } from "./rejection.ts";

export function ownedElsewhere({ ref, source, live }: Present, owner: string): Problem {
  const tool = otherTool(live);
  const alone = "Pass --take-ownership to make this object the app's, or remove it from the input.";
  return {
    code: "OWNED_ELSEWHERE",
    message: `${formatRef(ref)} belongs to ${owner}.`,
    hint: [tool && adoptionHint(tool), alone].filter(Boolean).join(" "),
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
