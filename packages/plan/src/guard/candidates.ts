import { groupBy, refKey } from "@davit/core";
import { baseKeyOf, versionOf } from "../input/versions.ts";
import { markOf } from "../mark.ts";
import { liveAt, uidOf } from "../observed.ts";
import { isClaimable } from "../ownership.ts";
import type { Retain } from "../plan.ts";
import { asTaken } from "../takeover.ts";
import type { World } from "../world.ts";
import type { Draft } from "../writes/draft.ts";
import type { Candidate } from "./gate.ts";

/** A recorded object that exists and that no manifest of the plan declares, under this address or another. */
export interface Undeclared extends Candidate {
  /** Why it counts as wanted all the same. */
  readonly retained?: Retain["reason"];
  /** It is an old version of something wanted. */
  readonly superseded: boolean;
}

const VERSIONS_KEPT = 5;

export function undeclaredObjects({
  records,
  rehearsed,
  live,
  outOfScope,
}: Pick<World, "records" | "rehearsed" | "live" | "outOfScope">): Undeclared[] {
  const drafts = rehearsed.map(({ draft }) => draft);
  const wantedKeys = new Set(drafts.map(({ ref }) => refKey(ref)));
  const wantedUids = new Set(drafts.flatMap((draft) => (draft.live ? uidOf(draft.live) : [])));
  const found = records.flatMap(({ app, entries, labelling }) =>
    entries.flatMap((entry) => {
      const object = wantedKeys.has(refKey(entry.ref)) ? undefined : liveAt(live, entry.ref);
      if (!object || wantedUids.has(uidOf(object))) return [];
      if (!isClaimable(object, entry, app))
        return [{ app, entry: entry.from ? { ...entry, from: undefined } : entry, live: object }];
      return [{ app, entry, live: asTaken(object, markOf(app), labelling), original: object }];
    }),
  );
  const versions = oldVersions(found, drafts);
  return found.map((candidate) => ({
    retained: versions.get(candidate)
      ? "version"
      : outOfScope?.has(uidOf(candidate.live))
        ? "out-of-scope"
        : undefined,
    superseded: versions.has(candidate),
    ...candidate,
  }));
}

/** The other versions of the wanted objects, and whether each is among those that are kept. */
function oldVersions(candidates: readonly Candidate[], drafts: readonly Draft[]): Map<Candidate, boolean> {
  const current = drafts.flatMap(({ basedOn, treatment, skip }) =>
    basedOn ? { basedOn, treatment, skip } : [],
  );
  const byBase = groupBy(current.length > 0 ? candidates : [], ({ entry }) => baseKeyOf(entry.ref));
  return new Map(
    current.flatMap(({ basedOn, treatment: { versionsKept = VERSIONS_KEPT }, skip }) =>
      (byBase.get(refKey(basedOn)) ?? [])
        .toSorted((left, right) => versionOf(right.entry.ref) - versionOf(left.entry.ref))
        .map((candidate, newer) => [candidate, skip !== undefined || newer + 1 < versionsKept] as const),
    ),
  );
}
