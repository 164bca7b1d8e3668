import type { Labelling } from "@davit/config";
import { type Ref, refKey, type Resource, withValue } from "@davit/core";
import { describeMark, markKeysOf, markOn, withMark } from "../model/mark.ts";
import type { AppRecord, Entry, Predecessor } from "../model/record.ts";
import { takeoverOf, withHandover } from "../writes/handover.ts";
import { otherTool } from "./ownership.ts";

/** The record with an earlier owner's objects in it, and that owner's own record noted for retirement. */
export function withPredecessor(record: AppRecord, predecessor: Predecessor): AppRecord {
  const { members, records, labelling, labels, group, history } = predecessor;
  return {
    ...withMembers(record, members),
    retiring: joined(record.retiring ?? [], records),
    labelling: record.labelling ?? labelling,
    labels: record.labels ?? labels,
    group: record.group ?? group,
    history: record.history ?? history,
  };
}

export function withMembers(record: AppRecord, members: readonly Entry[]): AppRecord {
  return { ...record, amended: true, entries: joined(record.entries, members) };
}

function joined<T extends { ref: Ref }>(earlier: readonly T[], later: readonly T[]): T[] {
  const replaced = new Set(later.map(({ ref }) => refKey(ref)));
  return [...earlier.filter(({ ref }) => !replaced.has(refKey(ref))), ...later];
}

/** An object with our mark, and nothing that makes it another tool's. Some tools leave only their field manager. */
export function asTaken(live: Resource, mark: string, labelling?: Labelling): Resource {
  const handover = takeoverOf(live);
  // Without managedFields it must stay so, or the first apply would take all its fields for nobody's.
  const owned = live.metadata.managedFields ? withHandover(live, handover) : live;
  const kept = new Set<unknown>(markKeysOf(labelling));
  return (handover?.fields ?? [])
    .filter(([, place, key]) => place !== "labels" || !kept.has(key))
    .reduce((result, path) => withValue(result, path, undefined), withMark(owned, mark));
}

/** Whose an imported object is until it is marked, for people. */
export function formerOwnerOf(live: Resource, from: string): string {
  return otherTool(live)?.description ?? (markOn(live) === from ? describeMark(from) : from);
}
