import type { Policy } from "@davit/config";
import { refusalOf, type Resource, type Scripts, uidOf, withValue } from "@davit/core";
import { portOf } from "@davit/observe";
import {
  applyManifest,
  dryRunUpdate,
  type Handover,
  handOver,
  isUnreadable,
  markOn,
  mergeLocally,
  otherTool,
  rebaseOnto,
  type Recreate,
  REPLACE_MANAGER,
  replacementFor,
  runScripts,
  type Update,
  withHandover,
  withoutUnknown,
  withOwners,
  type Write,
} from "@davit/plan/internal";
import { checkUpdate } from "../prune/recheck.ts";
import { getLive, policyOf, type Run } from "../run.ts";
import { changedSincePlan, despiteLag, send, senderFor, sendEdit, untilFresh, type Written } from "./send.ts";

/** Writes over the very object that was planned, rebasing and asking the gate anew whenever it has changed. */
export async function update(run: Run, change: Update): Promise<Written> {
  try {
    return await writeOver(run, change, change.deferred !== undefined);
  } catch (error) {
    // This very run may have removed a version that the object's managedFields name.
    const refusal = refusalOf(error);
    if (!refusal || !isUnreadable(refusal)) throw error;
    return writeOver(run, change, true);
  }
}

/** With `asksAgain`, the plan's dry run is repeated, since the server can now say what the write takes. */
async function writeOver(run: Run, change: Update, asksAgain: boolean): Promise<Written> {
  const { dryRun } = portOf(run.cluster, { signal: run.control.halt });
  const isAsSeen = !asksAgain && !change.handover && !change.resets && change.safe;
  const written = await untilFresh(change.ref, async (isRetry) => {
    if (isAsSeen && !isRetry) {
      await run.journal.before(run, change);
      return { sent: change.rebased, live: await send(run, change, change.rebased, change.seen) };
    }
    const found = await reread(run, change);
    const live = change.handover ? await withOwners({ ...change, live: found }, dryRun) : found;
    const rebased = await rebasedNow(run, change, live);
    const answer = asksAgain ? await dryRunUpdate({ ...change, live, rebased }, dryRun) : undefined;
    const how = answer?.outcome === "accepted" ? answer : change;
    const next = mergeLocally(rebased, live, how);
    await checkUpdate(run, change, withHandover(live, how.handover), next);
    await run.journal.before(run, change, { live: found, next });
    if (how.resets) {
      const { type, ref } = change;
      const request = {
        type,
        ref,
        live,
        body: replacementFor(rebased, live, how),
        fieldManager: REPLACE_MANAGER,
      };
      return { live: await senderFor(run, change)({ verb: "overwrite", ...request }) };
    }
    const owned = how.handover ? await takeFields(run, change, live, how.handover) : live;
    return { sent: rebased, live: await send(run, change, rebased, owned) };
  });
  return written.sent ? written : ownAgain(run, change, written.live);
}

/** After a replace, an apply makes the declared fields ours, and no others. It changes no value. */
async function ownAgain(run: Run, change: Update, replaced: Resource): Promise<Written> {
  const applied = await untilFresh(change.ref, async (isRetry) => {
    const live = isRetry ? await reread(run, change) : replaced;
    const sent = await rebasedNow(run, change, live);
    return {
      sent,
      live: await applyManifest(senderFor(run, change, { force: true }), change, sent, live),
    };
  });
  return untilFresh(change.ref, async (isRetry) => {
    const live = isRetry ? await reread(run, change) : applied.live;
    const owners = (live.metadata.managedFields ?? []).filter(({ manager }) => manager !== REPLACE_MANAGER);
    return { sent: applied.sent, live: await setOwners(run, change, live, owners) };
  });
}

function takeFields(run: Run, change: Update, live: Resource, handover: Handover): Promise<Resource> {
  return setOwners(run, change, live, handOver(live, handover));
}

function setOwners(run: Run, change: Update, live: Resource, value: Resource["metadata"]["managedFields"]) {
  return sendEdit(run, change, { live, next: withValue(live, ["metadata", "managedFields"], value) });
}

export function rebasedNow(run: Run, change: Write, live: Resource): Promise<Resource> {
  return rebasedWith(change, live, { policy: policyOf(run, change), scripts: run.options.scripts });
}

export function rebasedWith(
  change: Write,
  live: Resource,
  using: { policy: Policy; scripts?: Scripts },
): Promise<Resource> {
  const rules = {
    policy: using.policy,
    ...("rebased" in change && {
      rebaseRules: change.rebaseRules,
      handover: change.handover,
      shared: change.shared,
    }),
  };
  return runScripts(using.scripts, (scripts) =>
    rebaseOnto(withoutUnknown(change.desired, change.unknown), live, { ...rules, scripts }),
  );
}

/** The object afresh, provided that it is still the planned one and has not changed hands. */
export async function reread(run: Run, change: Update | Recreate): Promise<Resource> {
  const { ref, seen, desired } = change;
  const live = await despiteLag(run, change, () => getLive(run, change));
  if (!live || uidOf(live) !== seen.uid || live.metadata.deletionTimestamp)
    throw changedSincePlan(ref, "was deleted");
  const mark = markOn(live);
  const tool = otherTool(live)?.description;
  const changedHands =
    (mark !== seen.mark && mark !== markOn(desired)) ||
    (tool !== undefined &&
      tool !== seen.tool &&
      !(change.restore && tool === otherTool(desired)?.description));
  if (changedHands) throw changedSincePlan(ref, "has changed its owner");
  return live;
}
