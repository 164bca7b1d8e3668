import { treatmentOf } from "@davit/config";
import { compareRefs, firstFew, formatRef, refKey, type Resource } from "@davit/core";
import type { Hold } from "../model/change.ts";
import type { Candidate } from "./gate.ts";
import type { Affected, View } from "./view.ts";

/** One way in which deleting an object loses something. For a recreate, the candidate has its `next` form. */
export type DeleteCheck = (candidate: Candidate, view: View) => Hold | undefined;

/** An object that is written in place, as it is and as it will be. */
export interface Overwrite extends Candidate {
  readonly next: Resource;
}

/** One way in which an update loses something. */
export type UpdateCheck = (update: Overwrite, view: View) => Hold | undefined;

export function hold(reason: Hold["reason"], message: string): Hold {
  return { reason, message, protects: [] };
}

/** A hold for the sake of other objects, if there are any. Its message ends in their names. */
export function holdFor(
  reason: Hold["reason"],
  lead: (count: number) => string,
  others: readonly Affected[],
): Hold | undefined {
  if (others.length === 0) return undefined;
  const protects = [...new Map(others.map(({ ref }) => [refKey(ref), ref])).values()].sort(compareRefs);
  return { reason, message: `${lead(protects.length)} ${firstFew(protects.map(formatRef))}`, protects };
}

/** A hold for objects that would be deleted too. No flag makes a run destroy what it deploys, or what says keep. */
export function holdForLost(
  reason: Hold["reason"],
  lead: (count: number) => string,
  lost: readonly Affected[],
  view: View,
): Hold | undefined {
  const found = holdFor(reason, lead, lost);
  const isUntouchable = ({ ref, live }: Affected) =>
    view.isWanted(ref) || (live && treatmentOf(live).keep !== undefined);
  return found && lost.some(isUntouchable) ? { ...found, binding: true } : found;
}

export function isTerminating({ metadata }: Resource): boolean {
  return metadata.deletionTimestamp !== undefined;
}
