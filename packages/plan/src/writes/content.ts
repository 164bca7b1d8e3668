import { BOOKKEEPING, foreignOwner } from "@davit/config/internal";
import { type FieldPath, objectAt, type Resource, withValue } from "@davit/core";
import { diff } from "@davit/diff";
import { markKeysOf } from "../model/mark.ts";
import type { Tried } from "./decide.ts";

/**
 * Whether a write would change more than whose the object is. A takeover or a move alone makes no new version,
 * replaces nothing and runs no hook.
 */
export function changesContent({ draft, dryRun }: Tried): boolean {
  if (draft.skip) return false;
  if (!draft.live) return !draft.completed;
  if (!dryRun) return false;
  if (dryRun.outcome !== "accepted") return true;
  const marks: FieldPath[] = [
    ...BOOKKEEPING,
    ...markKeysOf(draft.labelling).map((key) => ["metadata", "labels", key]),
    // A run that was killed after its handover has left these among our own fields.
    ...(foreignOwner(draft.live)?.marks ?? []),
    ...(draft.handover?.fields ?? []),
  ];
  return diff(without(draft.live, marks), without(dryRun.preview, marks)).fields.length > 0;
}

function without(resource: Resource, marks: readonly FieldPath[]): Resource {
  const bare = marks.reduce((result, path) => withValue(result, path, undefined), resource);
  // An empty map and none are the same.
  return ["labels", "annotations"].reduce(
    (result, place) => withValue(result, ["metadata", place], objectAt(bare, ["metadata", place])),
    bare,
  );
}
