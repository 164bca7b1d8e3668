// Nobody is asked before an undo, so it may do no more than take back what failed runs did.
import { treatmentOf } from "@davit/config";
import { type Manifest, type Problem, type Ref, type Resource, refKey, refOf } from "@davit/core";
import {
  type AppRecord,
  baseKeyOf,
  type Change,
  type Entry,
  isRecordedAs,
  isWrite,
  lastGood,
  markOf,
  markOn,
  type ObjectOptions,
  type Plan,
  runsOnce,
  selectorFor,
  selectorOf,
} from "@davit/plan/internal";
import { earlierFailures } from "./earlier-failures.ts";

/** Whether it changes or deletes an object that exists. */
const alters = (change: Change) => change.op === "delete" || (isWrite(change) && change.op !== "create");

/** A manifest may stand for an object of its own name, or for a version. */
const manifestKeys = (items: readonly { readonly ref: Ref }[]) =>
  new Set(items.flatMap(({ ref }) => [refKey(ref), baseKeyOf(ref) ?? ""]));

const keysOf = (changes: readonly Change[], op: Change["op"]) =>
  manifestKeys(changes.filter((change) => change.op === op));

const recordsOf = ({ apps }: Plan) => apps.map(({ record }) => record);

/** What these apps had before a failed plan, or named in it without writing it. */
function knownTo({ changes }: Plan, records: readonly AppRecord[]): Set<string> {
  const names = new Set(records.map(({ app }) => app.name));
  const unwritten = changes.filter((change) => names.has(change.app) && !isWrite(change));
  return manifestKeys([...records.flatMap(({ entries }) => entries), ...unwritten]);
}

/**
 * A plan without the writes that were never sent, and its records without what they only gained for it to create or
 * adopt. A delete may have been sent and not have ended.
 */
export function asFarAsBegun(plan: Plan, begun: ReadonlySet<string>): Plan {
  return {
    ...plan,
    apps: plan.apps.map((app) => ({ ...app, record: withoutGains(app.record, plan.changes) })),
    changes: plan.changes.filter((change) => !isWrite(change) || begun.has(refKey(change.ref))),
  };
}

function withoutGains(record: AppRecord, changes: readonly Change[]): AppRecord {
  const unasked = new Set(record.entries.filter(({ adopted }) => adopted).map(({ ref }) => refKey(ref)));
  // What has the mark already, and is taken on request, is only being made fully the app's.
  const isNewcomer = (change: Change) =>
    change.op === "adopt" &&
    change.app === record.app.name &&
    (change.seen.mark !== markOf(record.app) || unasked.has(refKey(change.ref)));
  const adopted = new Set(changes.filter(isNewcomer).map(({ ref }) => refKey(ref)));
  const isGained = ({ ref, uid, pending }: Entry) => (pending && !uid) || adopted.has(refKey(ref));
  return { ...record, entries: record.entries.filter((entry) => !isGained(entry)) };
}

/** Why a failure of this plan could not be undone, if it could not. */
export function irreversible(plan: Plan): Problem | undefined {
  return unfinishedTakeover(plan) ?? missingRevision(plan);
}

/** Like any run, an undo would mark what is imported and delete the earlier owner's record. */
function unfinishedTakeover({ apps, changes }: Plan): Problem | undefined {
  const written = manifestKeys(changes.filter(isWrite));
  const taking = apps.find(
    ({ record }) =>
      record.retiring?.length || record.entries.some(({ ref, from }) => from && written.has(refKey(ref))),
  );
  return (
    taking && {
      code: "NO_REVISION",
      message: `App ${taking.record.app.name} is being taken over, so a failure cannot be undone.`,
      hint: "The next deploy goes on with the takeover.",
    }
  );
}

function missingRevision({ apps, changes }: Plan): Problem | undefined {
  const restorable = apps.map(({ record }) => record).filter(({ history }) => lastGood(history)?.manifests);
  // An object that moves within a group returns with the member that had it.
  const covered = manifestKeys(restorable.flatMap(({ entries }) => entries));
  const stranded = changes.find((change) => alters(change) && !covered.has(refKey(change.ref)));
  return (
    stranded && {
      code: "NO_REVISION",
      message: `App ${stranded.app} has no stored revision to return to, so a failure cannot be undone.`,
      hint: "A revision is stored by each deploy that succeeds, given rights to Secrets.",
    }
  );
}

/** Which of a member's stored manifests still count. An object can leave an app with no revision, as by a forget. */
export function restorableIn(failed: Plan, member: AppRecord): (manifest: Manifest) => boolean {
  // An earlier failure may have moved an object to another member, and a later one may have pruned it there.
  const holders = member.history?.at(-1)?.outcome === "succeeded" ? [member] : recordsOf(failed);
  const known = knownTo(failed, holders);
  const { mayHavePruned } = earlierFailures(holders);
  const created = keysOf(
    failed.changes.filter(({ app }) => app === member.app.name),
    "create",
  );
  return ({ resource }) => {
    const key = refKey(refOf(resource));
    if (treatmentOf(resource).hook) return true;
    // Its earlier form has had its run.
    if (runsOnce(resource) && created.has(key)) return false;
    return known.has(key) || (mayHavePruned(resource) && !runsOnce(resource));
  };
}

function ownedByAny(records: readonly AppRecord[]): (live: Resource) => boolean {
  const apps = records.map(({ app, entries }) => ({
    app,
    entries: new Map(entries.map((entry) => [refKey(entry.ref), entry])),
  }));
  return (live) =>
    apps.some(({ app, entries }) => {
      const entry = entries.get(refKey(refOf(live)));
      return entry !== undefined && markOn(live) === markOf(app) && isRecordedAs(live, entry, app);
    });
}

/**
 * What the failed run left alone stays as it is, unless an earlier failure may have changed it and it is no Job.
 * Nothing is adopted. `records` are as the failed run left them.
 */
export function treatmentAfter(
  failed: Plan,
  records: readonly AppRecord[],
): (desired: Resource, live?: Resource) => ObjectOptions | undefined {
  const { changes } = failed;
  const madeAnew = new Set([...keysOf(changes, "recreate"), ...keysOf(changes, "create")]);
  const written = manifestKeys(changes.filter(isWrite));
  const pruned = keysOf(changes, "delete");
  const known = knownTo(failed, recordsOf(failed));
  const isOwned = ownedByAny(records);
  const { mayHaveChanged } = earlierFailures(recordsOf(failed));
  return (desired, live) => {
    const ref = refOf(desired);
    const isGone = !live || live.metadata.deletionTimestamp !== undefined;
    if (!isGone && !isOwned(live)) return { ignore: true };
    if (treatmentOf(desired).hook) return undefined;
    const isIn = (keys: ReadonlySet<string>) =>
      keys.has(refKey(ref)) || keys.has(baseKeyOf(ref) ?? refKey(ref));
    if (isIn(madeAnew))
      return treatmentOf(desired).update === "never" ? undefined : { update: "recreate-if-immutable" };
    const isTouched = isIn(written) || (isGone && isIn(pruned));
    const isSuspect = mayHaveChanged && !runsOnce(desired) && (isGone || isIn(known));
    return isTouched || isSuspect ? undefined : { ignore: true };
  };
}

/** Consent was given for what the plan showed, and so never for a claim that it created. */
export function consentsToRecreate({ allowDelete, changes }: Plan): string[] {
  const selectors = allowDelete.map(selectorOf);
  return changes
    .filter(({ op, ref }) => op === "recreate" && selectors.some((selects) => selects(ref)))
    .map(({ ref }) => selectorFor(ref));
}
