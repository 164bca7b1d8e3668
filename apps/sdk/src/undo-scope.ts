// Nobody is asked before an undo, so it may do no more than take back what failed runs did.
import { treatmentOf } from "@davit/config";
import { type Manifest, type Problem, type Ref, type Resource, refKey, refOf } from "@davit/core";
import {
  type AppRecord,
  baseKeyOf,
  type Change,
  isRecordedAs,
  isWrite,
  lastGood,
  markOf,
  markOn,
  mayHaveDeleted,
  type ObjectOptions,
  type Plan,
  type Revision,
  runsOnce,
  selectorFor,
  selectorOf,
} from "@davit/plan/internal";

/** Whether it changes or deletes an object that exists. */
const alters = (change: Change) => change.op === "delete" || (isWrite(change) && change.op !== "create");

/** A manifest may stand for an object of its own name, or for a version. */
const manifestKeys = (items: readonly { readonly ref: Ref }[]) =>
  new Set(items.flatMap(({ ref }) => [refKey(ref), baseKeyOf(ref) ?? ""]));

const keysOf = (changes: readonly Change[], op: Change["op"]) =>
  manifestKeys(changes.filter((change) => change.op === op));

function earlierFailures({ history = [] }: AppRecord): readonly Revision[] {
  return history.filter(({ number }) => number > (lastGood(history)?.number ?? 0));
}

const knownTo = ({ apps, changes }: Plan) =>
  manifestKeys([...apps.flatMap(({ record }) => record.entries), ...changes]);

/** A plan without the writes that were never sent. A delete may have been sent and not have ended. */
export function asFarAsBegun(plan: Plan, begun: ReadonlySet<string>): Plan {
  return {
    ...plan,
    changes: plan.changes.filter((change) => !isWrite(change) || begun.has(refKey(change.ref))),
  };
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
  const failures = earlierFailures(member);
  const pruning = failures.filter(({ counts }) => counts.delete);
  // Versions are listed under names of their own.
  const wasPruned = (resource: Resource) =>
    pruning.some((failure) => treatmentOf(resource).versioned || mayHaveDeleted(failure, refOf(resource)));
  const own = failed.changes.filter(({ app }) => app === member.app.name);
  // An earlier failure may have moved an object to another member.
  const known = failures.length > 0 ? knownTo(failed) : manifestKeys([...member.entries, ...own]);
  const created = keysOf(own, "create");
  return ({ resource }) => {
    const key = refKey(refOf(resource));
    if (treatmentOf(resource).hook) return true;
    // Its earlier form has had its run.
    if (runsOnce(resource) && created.has(key)) return false;
    return known.has(key) || (wasPruned(resource) && !runsOnce(resource));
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
  const { apps, changes } = failed;
  const madeAnew = new Set([...keysOf(changes, "recreate"), ...keysOf(changes, "create")]);
  const written = manifestKeys(changes.filter(isWrite));
  const pruned = keysOf(changes, "delete");
  const known = knownTo(failed);
  const isOwned = ownedByAny(records);
  const hadFailed = apps
    .flatMap(({ record }) => earlierFailures(record))
    .some(({ counts }) => Object.keys(counts).length > 0);
  return (desired, live) => {
    const ref = refOf(desired);
    if (treatmentOf(desired).hook) return undefined;
    const isGone = !live || live.metadata.deletionTimestamp !== undefined;
    if (!isGone && !isOwned(live)) return { ignore: true };
    const isIn = (keys: ReadonlySet<string>) =>
      keys.has(refKey(ref)) || keys.has(baseKeyOf(ref) ?? refKey(ref));
    if (isIn(madeAnew))
      return treatmentOf(desired).update === "never" ? undefined : { update: "recreate-if-immutable" };
    const isTouched = isIn(written) || (isGone && isIn(pruned));
    const isSuspect = hadFailed && !runsOnce(desired) && (isGone || isIn(known));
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
