import { refKey } from "@davit/core";
import { type Change, isUpsert } from "../model/change.ts";
import type { AppRecord, Entry } from "../model/record.ts";

/** Each entry whose object another member of the group wants. Until that has the new mark, both records list it. */
export function movesIn(
  records: readonly AppRecord[],
  changes: readonly Change[],
): { from: string; to: string; entry: Entry }[] {
  if (records.length < 2) return [];
  const takers = new Map(changes.filter(isUpsert).map(({ app, ref }) => [refKey(ref), app]));
  return records.flatMap(({ app, entries }) =>
    entries.flatMap((entry) => {
      const to = takers.get(refKey(entry.ref)) ?? app.name;
      return to === app.name ? [] : { from: app.name, to, entry };
    }),
  );
}
