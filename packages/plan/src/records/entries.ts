import { treatmentOf } from "@davit/config";
import { compareRefs, equalJson, groupBy, refKey, uidOf } from "@davit/core";
import { runsOnce } from "@davit/status";
import type { Undeclared } from "../guard/candidates.ts";
import { marksOn } from "../guard/deletion.ts";
import { completionOf, FINISHED, jobOutcome } from "../lifecycle/jobs.ts";
import { type Change, isUpsert, type Upsert } from "../model/change.ts";
import { groupOf, isSameGroup } from "../model/group.ts";
import { appliedFields, markOf, markOn } from "../model/mark.ts";
import type { AppRecord, Entry } from "../model/record.ts";
import type { PlanRequest } from "../model/request.ts";
import type { World } from "../model/world.ts";
import type { DryRun, Tried } from "../writes/decide.ts";
import { adoptionOf, type Draft, type Present } from "../writes/draft.ts";
import { fingerprintOf } from "../writes/fingerprint.ts";
import { sharedValuesOf } from "../writes/shared.ts";
import { isRecordedAs, otherTool } from "./ownership.ts";

export type Decided = Tried & { readonly change: Upsert };

/**
 * What each app's record must list before the first write. It gains what will be created or adopted, and loses only
 * what is proven gone or is recorded under another address or member.
 */
export function openingEntries(
  decided: readonly Decided[],
  undeclared: readonly Undeclared[],
  { records, outOfScope }: World,
  { action }: Pick<PlanRequest, "action">,
): Map<string, Entry[]> {
  const listed = undeclared.map(({ app, entry, live }) => {
    const isSettled = entry.pending && isRecordedAs(live, entry, app);
    return { app: app.name, entry: isSettled ? { ...entry, uid: uidOf(live), pending: undefined } : entry };
  });
  // Until an object has its new app's mark, the old one still answers for it.
  for (const { movedFrom, entry } of undeclared)
    if (movedFrom) listed.push({ app: movedFrom.name, entry: { ...entry, from: undefined } });
  for (const item of decided) {
    const { draft, change } = item;
    const declared = () => {
      const entry = draft.skip ? skippedEntry(draft) : openingEntry(item);
      return entry && withMarks(entry, draft, outOfScope !== undefined || action === "rollback");
    };
    const entry = draft.restore ? restoredEntry(item) : declared();
    if (entry) listed.push({ app: change.app, entry });
    if (!draft.live || draft.ownership.is !== "recorded" || draft.ownership.entry.from) continue;
    // Until a move is written the object still has the other member's mark, so that member still answers for it.
    if (draft.ownership.app.name !== change.app)
      listed.push({ app: draft.ownership.app.name, entry: draft.ownership.entry });
  }
  // While its kind is not served, an object that another member wants may well exist, so its old member keeps it.
  const unseen = decided.filter(({ draft }) => !draft.live && !draft.served).map(({ change }) => change);
  for (const { from, entry } of movesIn(records, unseen)) listed.push({ app: from, entry });
  return new Map(
    [...groupBy(listed, ({ app }) => app)].map(([app, items]) => [app, items.map(({ entry }) => entry)]),
  );
}

/** A rollback, or a run about a part of the app, may come without the Config, and so takes no mark away. */
function withMarks(entry: Entry, draft: Draft, partial: boolean): Entry {
  const known = draft.live && draft.ownership.is === "recorded" ? draft.ownership.entry : undefined;
  const { deletion = partial ? known?.deletion : undefined, rebased } = marksOn(draft);
  const { keep } = draft.treatment;
  const kept = keep && !treatmentOf(draft.desired).keep ? keep : entry.kept;
  return deletion || rebased || kept ? { ...entry, deletion, rebased, kept } : entry;
}

/**
 * `partial` says that the run is about a part of the app, and so cannot tell which finished Jobs to forget. `needsRevision`
 * says that the history must record its success even if no object changes.
 */
export function openingRecord(
  stored: AppRecord,
  listed: readonly Entry[],
  {
    membership,
    partial,
    needsRevision,
  }: { membership?: Pick<AppRecord, "group" | "project">; partial: boolean; needsRevision: boolean },
): { record: AppRecord; unsettled: boolean } {
  const finished = partial ? stored.entries.filter(({ completed }) => completed) : [];
  const byKey = new Map([...finished, ...listed].map((entry) => [refKey(entry.ref), entry]));
  const unsettled =
    !stored.unstored &&
    (stored.revision === undefined ||
      stored.amended === true ||
      needsRevision ||
      !isSameGroup(groupOf(stored), groupOf({ ...stored, ...membership })) ||
      stored.entries.length !== byKey.size ||
      stored.entries.some((entry) => !isAsGood(entry, byKey.get(refKey(entry.ref)))));
  const entries = [...byKey.values()].sort((left, right) => compareRefs(left.ref, right.ref));
  return { record: { ...stored, ...membership, entries }, unsettled };
}

/** A newer fingerprint only saves a dry run, and new words for a hold change nothing. Neither is a reason to write. */
function isAsGood(stored: Entry, entry: Entry | undefined): boolean {
  return (
    !stored.held === !entry?.held &&
    (!stored.declared || equalJson(stored.declared, entry?.declared)) &&
    (["uid", "pending", "adopted", "completed", "from", "kept", "deletion"] as const).every(
      (field) => entry && stored[field] === entry[field],
    )
  );
}

function openingEntry({ draft, dryRun, change }: Decided): Entry {
  const { ref, desired } = draft;
  const { plural } = draft.type;
  if (!draft.live) {
    const { uid, adopted } = draft.entry ?? {};
    if (draft.completed && draft.entry?.completed === FINISHED) return draft.entry;
    if (draft.completed) return { ref, plural, uid, completed: completionOf(desired) };
    // What we create is wholly ours, but an adopted object that is terminating, or whose kind is not served, may remain.
    const remaining = draft.terminating || !draft.served ? adopted : undefined;
    return { ref, plural, uid, pending: true, adopted: draft.treatment.adoptsLatecomer ?? remaining };
  }

  const uid = uidOf(draft.live);
  const known = draft.ownership.is === "recorded" ? draft.ownership.entry : undefined;
  const adopted = adoptionOf(draft);
  if (change.op === "recreate") return { ref, plural, uid, adopted, from: known?.from, pending: true };
  if (change.op !== "unchanged")
    return {
      ref,
      plural,
      uid,
      adopted,
      from: known?.from,
      restoring: known?.restoring,
      declared: known?.declared,
    };

  const isDone = jobOutcome(draft.live) === "Complete" || (draft.phase !== undefined && !runsOnce(desired));
  const fingerprint = draft.asApplied ? known?.fingerprint : dryRunFingerprint(draft, dryRun);
  return {
    ref,
    plural,
    uid,
    adopted,
    completed: isDone ? completionOf(desired, { isHook: draft.phase !== undefined }) : undefined,
    fingerprint,
    declared: sharedValuesOf(desired),
  };
}

/** An object that leaves the app stays listed until it has lost the mark. */
function restoredEntry({ draft, change }: Decided): Entry | undefined {
  const { restore: { entry } = {}, desired } = draft;
  if (!entry) return draft.live && draft.ownership.is === "recorded" ? draft.ownership.entry : undefined;
  if (change.op === "unchanged") return entry;
  const pending = change.op === "create" || change.op === "recreate" || undefined;
  const uid = draft.live ? entry.uid : draft.terminating && uidOf(draft.terminating);
  return { ...entry, uid, pending, restoring: appliedFields(desired)?.fieldsV1 ?? {} };
}

/** What is not written stays ours if it was, and only becomes ours if that was asked for. */
function skippedEntry(draft: Draft): Entry | undefined {
  const { app, ref, skip } = draft;
  const { plural } = draft.type;
  // A hook for another event must not look overdue when that event comes.
  const completed = skip === "hook" ? completionOf(draft.desired, { isHook: true }) : undefined;
  const bare = completed === undefined ? undefined : { ref, plural, completed };
  if (!draft.live) {
    const mayRemain = draft.terminating !== undefined || !draft.served;
    return draft.entry && (mayRemain || (!bare && draft.entry.completed)) ? draft.entry : bare;
  }

  const { live, ownership, taken } = draft;
  const entry = {
    ref,
    plural,
    uid: uidOf(live),
    adopted: adoptionOf(draft),
    completed,
    kept: treatmentOf(live).keep === undefined ? draft.treatment.keep : undefined,
  };
  if (ownership.is !== "recorded") {
    if (!taken || (skip !== "create-only" && skip !== "hook")) return bare;
    return { ...entry, from: otherTool(live)?.tool ?? markOn(live) ?? "nobody" };
  }
  const {
    fingerprint,
    declared,
    from = ownership.app.name === app.name ? undefined : markOf(ownership.app),
  } = ownership.entry;
  return { ...entry, fingerprint, declared, from, completed: completed ?? ownership.entry.completed };
}

/** A dry run that changed no value stands for an apply, if it would not have changed what we own either. */
function dryRunFingerprint({ desired, rebased, live }: Present, dryRun?: DryRun): string | undefined {
  const applied = dryRun?.outcome === "accepted" ? dryRun.applied : undefined;
  const fingerprint = fingerprintOf(rebased, live, desired);
  return applied && fingerprint === fingerprintOf(rebased, applied, desired) ? fingerprint : undefined;
}

/** Each entry whose object another member of the group wants. Until that has the new mark, both records list it. */
export function movesIn(
  records: readonly AppRecord[],
  changes: readonly Change[],
): { from: string; to: string; entry: Entry }[] {
  if (records.length < 2) return [];
  const taken = changes.filter((change) => isUpsert(change) || change.op === "import");
  const takers = new Map(taken.map(({ app, ref }) => [refKey(ref), app]));
  return records.flatMap(({ app, entries }) =>
    entries.flatMap((entry) => {
      const to = takers.get(refKey(entry.ref)) ?? app.name;
      return to === app.name ? [] : { from: app.name, to, entry };
    }),
  );
}
