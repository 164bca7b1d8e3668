import { compareRefs, equalJson, type Json, refKey } from "@davit/core";
import type { Candidate } from "./guard/gate.ts";
import { completionOf, jobOutcome } from "./jobs.ts";
import { isRecordedAs } from "./ownership.ts";
import type { Upsert } from "./plan.ts";
import type { AppRecord, Entry } from "./record.ts";
import { uidOf } from "./world.ts";
import type { Rehearsed } from "./writes/decide.ts";
import { fingerprintOf } from "./writes/fingerprint.ts";

export type Decided = Rehearsed & { readonly change: Upsert };

/**
 * The record as it must stand before the first write. It gains what will be created or adopted, and loses only
 * what is proven gone or is recorded under another address or member.
 */
export function openingRecord(
  stored: AppRecord,
  {
    decided,
    unwanted,
    group,
  }: { decided: readonly Decided[]; unwanted: readonly Candidate[]; group?: string },
): { record: AppRecord; unsettled: boolean } {
  const { name } = stored.app;
  const entries = new Map<string, Entry>();
  const keep = (entry: Entry) => entries.set(refKey(entry.ref), entry);
  for (const { app, entry, live } of unwanted) {
    if (app.name !== name) continue;
    keep(
      entry.pending && isRecordedAs(live, entry, app)
        ? { ...entry, uid: uidOf(live), pending: undefined }
        : entry,
    );
  }
  for (const item of decided) {
    const { draft, change } = item;
    if (change.app === name) keep(openingEntry(item));
    // Until the move is written the object still has this member's mark, so this member still answers for it.
    else if (draft.live && draft.standing.is === "recorded" && draft.standing.app.name === name)
      keep(draft.standing.entry);
  }
  const record = {
    ...stored,
    group,
    entries: [...entries.values()].sort((left, right) => compareRefs(left.ref, right.ref)),
  };
  const unsettled =
    stored.revision === undefined ||
    stored.group !== group ||
    stored.entries.length !== entries.size ||
    stored.entries.some((entry) => !equalJson(essenceOf(entry), essenceOf(entries.get(refKey(entry.ref)))));
  return { record, unsettled };
}

/** A newer fingerprint only saves a dry run, which is no reason to write. */
function essenceOf(entry: Entry | undefined): Json {
  return { uid: entry?.uid, pending: entry?.pending, adopted: entry?.adopted, completed: entry?.completed };
}

function openingEntry({ draft, dryRun, change }: Decided): Entry {
  const { ref, type, desired } = draft;
  const identity = { ref, plural: type.plural };
  if (!draft.live) {
    const { uid, adopted } = draft.entry ?? {};
    if (draft.completed) return { ...identity, uid, completed: completionOf(desired) };
    // What we create is wholly ours, but a terminating object that was adopted is still there.
    return { ...identity, uid, pending: true, adopted: draft.terminating && adopted };
  }
  const known = draft.standing.is === "recorded" ? draft.standing.entry : undefined;
  const adopted = !draft.taken && (!known || known.adopted) ? true : undefined;
  const entry: Entry = { ...identity, uid: uidOf(draft.live), adopted };
  if (change.op === "recreate") return { ...entry, pending: true };
  if (change.op !== "unchanged") return entry;
  const completed = jobOutcome(draft.live) === "Complete" ? completionOf(desired) : undefined;
  if (draft.asApplied) return { ...entry, completed, fingerprint: known?.fingerprint };

  // The dry run changed no value. It stands for an apply if it would not have changed what we own, either.
  const applied = dryRun?.outcome === "accepted" ? dryRun.applied : undefined;
  const fingerprint = fingerprintOf(draft.rebased, draft.live);
  const holds = applied && fingerprint === fingerprintOf(draft.rebased, applied);
  return { ...entry, completed, fingerprint: holds ? fingerprint : undefined };
}
