import { treatmentOf } from "@davit/config";
import { type Resource, uidOf } from "@davit/core";
import {
  type Create,
  type Handover,
  handOver,
  isNamespaceDefault,
  isRecordedAs,
  markOn,
  mergeLocally,
  otherTool,
  rebaseOnto,
  type Recreate,
  runScripts,
  type Update,
  withHandover,
  type Write,
} from "@davit/plan/internal";
import { checkUpdate } from "../prune/recheck.ts";
import { getLive, policyOf, type Run } from "../run.ts";
import { changedSincePlan, despiteLag, send, sendPatch, untilFresh } from "./send.ts";

export interface Written {
  readonly sent: Resource;
  readonly live: Resource;
  /** Someone else made the object just before we would have. */
  readonly adopted?: true;
}

/** Creates an object, and never takes over one that someone else made since the plan. */
export function create(run: Run, change: Create | Recreate, body: Resource): Promise<Written> {
  const entry = { ref: change.ref, plural: change.type.plural, pending: true } as const;
  // A new Namespace gets its default ServiceAccount from a controller, which may be faster than we are.
  const mayApplyOver = (found: Resource) =>
    (isRecordedAs(found, entry, run.records.appOf(change)) &&
      uidOf(found) !== run.records.entryOf(change)?.uid) ||
    (isNamespaceDefault(change.ref) && markOn(found) === undefined);
  return untilFresh(change.ref, async (isRetry) => {
    await run.journal.before(run, change);
    // It may be our own, whose answer was lost. Applying again gives an answer that can be trusted.
    const found = isRetry ? await getLive(run, change) : undefined;
    if (!found || (mayApplyOver(found) && !found.metadata.deletionTimestamp)) {
      return { sent: body, live: await send(run, change, body, found?.metadata) };
    }
    const isFree = markOn(found) === undefined && !otherTool(found) && !found.metadata.deletionTimestamp;
    if (!isFree || !treatmentOf(body).adoptsLatecomer)
      throw changedSincePlan(change.ref, "was created by someone else");
    const sent = await rebasedNow(run, change, found);
    const live = treatmentOf(sent).untouched ? found : await send(run, change, sent, found.metadata);
    return { sent, live, adopted: true };
  });
}

/** Applies over the very object that was planned, rebasing and asking the gate anew whenever it has changed. */
export function update(run: Run, change: Update): Promise<Written> {
  let { handover } = change;
  return untilFresh(change.ref, async (isRetry) => {
    let live = isRetry || handover || change.deferred || !change.safe ? await reread(run, change) : undefined;
    const next = live && mergeLocally(await rebasedNow(run, change, live), live, handover);
    if (live && next) await checkUpdate(run, change, withHandover(live, handover), next);
    await run.journal.before(run, change, { live, next });
    if (live && handover) live = await takeFields(run, change, live, handover);
    handover = undefined;
    const body = live ? await rebasedNow(run, change, live) : change.rebased;
    return { sent: body, live: await send(run, change, body, live?.metadata ?? change.seen) };
  });
}

export function rebasedNow(run: Run, change: Write, live: Resource): Promise<Resource> {
  const rules = {
    policy: policyOf(run, change),
    rebaseRules: "rebaseRules" in change ? change.rebaseRules : undefined,
  };
  return runScripts(run.options.scripts, (scripts) =>
    rebaseOnto(change.desired, live, { ...rules, scripts }),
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

function takeFields(run: Run, change: Update, live: Resource, handover: Handover): Promise<Resource> {
  const patch = [
    { op: "add", path: "/metadata/managedFields", value: handOver(live, handover) },
    // Replacing the version makes it a precondition that fails with a plain 409, unlike a `test`.
    { op: "replace", path: "/metadata/resourceVersion", value: live.metadata.resourceVersion },
  ];
  return sendPatch(run, change, patch);
}
