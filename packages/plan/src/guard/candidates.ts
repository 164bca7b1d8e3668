import { refKey } from "@davit/core";
import type { AppRecord } from "../record.ts";
import { type LiveObjects, liveAt, uidOf } from "../observed.ts";
import type { Draft } from "../writes/draft.ts";
import type { Candidate } from "./gate.ts";

/** The recorded objects that exist and that no app of the plan wants, under this address or another. */
export function unwantedObjects(
  records: readonly AppRecord[],
  drafts: readonly Draft[],
  live: LiveObjects,
): Candidate[] {
  const wantedKeys = new Set(drafts.map(({ ref }) => refKey(ref)));
  const wantedUids = new Set(drafts.flatMap((draft) => (draft.live ? uidOf(draft.live) : [])));
  return records.flatMap(({ app, entries }) =>
    entries.flatMap((entry) => {
      if (wantedKeys.has(refKey(entry.ref))) return [];
      const object = liveAt(live, entry.ref);
      return object && !wantedUids.has(uidOf(object)) ? [{ app, entry, live: object }] : [];
    }),
  );
}
