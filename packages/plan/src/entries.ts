import { compareRefs, groupBy, refKey } from "@davit/core";
import type { Candidate } from "./guard/gate.ts";
import { completionOf, jobOutcome } from "./jobs.ts";
import { isRecordedAs } from "./ownership.ts";
import type { Upsert } from "./plan.ts";
import type { AppRecord, Entry } from "./record.ts";
import { uidOf } from "./observed.ts";
import type { DryRun, Rehearsed } from "./writes/decide.ts";
import { adoptionOf, type Present } from "./writes/draft.ts";
import { fingerprintOf } from "./writes/fingerprint.ts";

export type Decided = Rehearsed & { readonly change: Upsert };

/**
 * What each app's record must list before the first write. It gains what will be created or adopted, and loses only
 * what is proven gone or is recorded under another address or member.
 */
export function openingEntries(
  decided: readonly Decided[],
  unwanted: readonly Candidate[],
): Map<string, Entry[]> {
  const listed = unwanted.map(({ app, entry, live }) => {
    const isSettled = entry.pending && isRecordedAs(live, entry, app);
    return { app: app.name, entry: isSettled ? { ...entry, uid: uidOf(live), pending: undefined } : entry };
  });
  for (const item of decided) {
    const { draft, change } = item;
    listed.push({ app: change.app, entry: openingEntry(item) });
    // Until a move is written the object still has the other member's mark, so that member still answers for it.
    if (draft.live && draft.standing.is === "recorded" && draft.standing.app.name !== change.app) {
      listed.push({ app: draft.standing.app.name, entry: draft.standing.entry });
    }
  }
  return new Map(
    [...groupBy(listed, ({ app }) => app)].map(([app, items]) => [app, items.map(({ entry }) => entry)]),
  );
}

export function openingRecord(
  stored: AppRecord,
  entries: readonly Entry[],
  group?: string,
): { record: AppRecord; unsettled: boolean } {
  const byKey = new Map(entries.map((entry) => [refKey(entry.ref), entry]));
  const unsettled =
    stored.revision === undefined ||
    stored.group !== group ||
    stored.entries.length !== byKey.size ||
    stored.entries.some((entry) => !isAsGood(entry, byKey.get(refKey(entry.ref))));
  return {
    record: {
      ...stored,
      group,
      entries: entries.toSorted((left, right) => compareRefs(left.ref, right.ref)),
    },
    unsettled,
  };
}

/** A newer fingerprint only saves a dry run, which is no reason to write. */
function isAsGood(stored: Entry, entry: Entry | undefined): boolean {
  return (["uid", "pending", "adopted", "completed"] as const).every(
    (field) => entry && stored[field] === entry[field],
  );
}

function openingEntry({ draft, dryRun, change }: Decided): Entry {
  const { ref, desired } = draft;
  const { plural } = draft.type;
  if (!draft.live) {
    const { uid, adopted } = draft.entry ?? {};
    if (draft.completed) return { ref, plural, uid, completed: completionOf(desired) };
    // What we create is wholly ours, but an adopted object that is terminating, or whose kind is not served, may remain.
    return {
      ref,
      plural,
      uid,
      pending: true,
      adopted: draft.terminating || !draft.served ? adopted : undefined,
    };
  }
  const uid = uidOf(draft.live);
  const known = draft.standing.is === "recorded" ? draft.standing.entry : undefined;
  const adopted = adoptionOf(draft);
  if (change.op === "recreate") return { ref, plural, uid, adopted, pending: true };
  if (change.op !== "unchanged") return { ref, plural, uid, adopted };
  const completed = jobOutcome(draft.live) === "Complete" ? completionOf(desired) : undefined;
  const fingerprint = draft.asApplied ? known?.fingerprint : rehearsedFingerprint(draft, dryRun);
  return { ref, plural, uid, adopted, completed, fingerprint };
}

/** A dry run that changed no value stands for an apply, if it would not have changed what we own either. */
function rehearsedFingerprint({ rebased, live }: Present, dryRun?: DryRun): string | undefined {
  const applied = dryRun?.outcome === "accepted" ? dryRun.applied : undefined;
  const fingerprint = fingerprintOf(rebased, live);
  return applied && fingerprint === fingerprintOf(rebased, applied) ? fingerprint : undefined;
}
