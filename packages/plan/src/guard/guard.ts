import { refKey } from "@davit/core";
import { markOf, markOn } from "../mark.ts";
import { isRecordedAs } from "../ownership.ts";
import type { Held, Hold, Release, Removal } from "../plan.ts";
import { seenOf } from "../world.ts";
import { selectorFor, selectorOf } from "./allow-delete.ts";
import { type Candidate, type Objection, objectionTo } from "./gate.ts";
import { holdsFor, type Scene } from "./holds.ts";

export interface GuardOptions extends Scene {
  readonly allowDelete: readonly string[];
}

/**
 * The one gate for every delete. Of objects that are unwanted or being replaced, it decides which are deleted,
 * which are held, and which were never ours to delete. The planner calls it, and the executor again on a fresh read.
 * The result is in the order of `candidates`.
 */
export function guard(candidates: readonly Candidate[], options: GuardOptions): Removal[] {
  const objections = new Map(candidates.map((candidate) => [candidate, objectionTo(candidate)]));
  const ours = candidates.filter((candidate) => !objections.get(candidate));
  const ourUids = new Set(ours.map(({ live }) => live.metadata.uid));
  // In a group, one member may still list what another now has. That is not an object that stays.
  const released = candidates.map(({ live }) => live).filter((live) => !ourUids.has(live.metadata.uid));
  const held = findHeld(ours, { ...options, staying: [...options.staying, ...released] });

  return candidates.map((candidate) => {
    const objection = objections.get(candidate);
    if (objection) return releaseOf(candidate, objection);
    const { app, entry, live } = candidate;
    return held.get(candidate) ?? { op: "delete", app: app.name, ref: entry.ref, seen: seenOf(live) };
  });
}

export function releaseOf({ app, entry, live }: Candidate, objection: Objection): Release {
  const marked = isRecordedAs(live, entry, app) && markOn(live) === markOf(app);
  return {
    op: "release",
    app: app.name,
    ref: entry.ref,
    ...objection,
    unmark: marked ? seenOf(live) : undefined,
  };
}

/** Holding one object can be a reason to hold its owner or its Namespace, so this repeats until nothing changes. */
function findHeld(candidates: readonly Candidate[], options: GuardOptions): Map<Candidate, Held> {
  const selectors = options.allowDelete.map(selectorOf);
  const isAllowed = ({ entry }: Candidate) => selectors.some((selects) => selects(entry.ref));
  const held = new Map<string, Candidate>();
  const heldBehind = (hold: Hold) => hold.protects.flatMap((ref) => held.get(refKey(ref)) ?? []);
  // Consent for a container is not consent for what is held inside it.
  const stands = (candidate: Candidate, hold: Hold) =>
    !isAllowed(candidate) || hold.reason === "record" || heldBehind(hold).length > 0;

  for (;;) {
    const going = candidates.filter(({ entry }) => !held.has(refKey(entry.ref)));
    const holdsOf = holdsFor(going, [...held.values()], options);
    const more = going.filter((candidate) => holdsOf(candidate).some((hold) => stands(candidate, hold)));
    for (const candidate of more) held.set(refKey(candidate.entry.ref), candidate);
    if (more.length > 0) continue;

    const holds = new Map([...held.values()].map((candidate) => [candidate, holdsOf(candidate)]));
    return new Map(
      [...holds].map(([candidate, reasons]) => {
        const chain = new Set([candidate]);
        for (const link of chain)
          for (const inner of holds.get(link)?.flatMap(heldBehind) ?? []) chain.add(inner);
        const fixed = reasons.some(({ reason }) => reason === "record");
        const missing = fixed ? [] : [...chain].filter((link) => !isAllowed(link));
        const allowDelete = [...new Set(missing.map(({ entry }) => selectorFor(entry.ref)))];
        return [
          candidate,
          { op: "hold", app: candidate.app.name, ref: candidate.entry.ref, holds: reasons, allowDelete },
        ];
      }),
    );
  }
}
