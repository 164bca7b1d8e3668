import type { Resource } from "@davit/core";
import { isStale, targetOf } from "@davit/observe";
import {
  type Create,
  FIELD_MANAGER,
  type Handover,
  handOver,
  isRecordedAs,
  markOn,
  otherTool,
  type Recreate,
  rebaseOnto,
  type Update,
  uidOf,
} from "@davit/plan";
import { changedSincePlan, MOST_ATTEMPTS, policyOf, type Run } from "./run.ts";
import { send } from "./send.ts";

export interface Written {
  readonly sent: Resource;
  readonly live: Resource;
}

/** Creates an object, and never takes over one that someone else made since the plan. */
export async function create(run: Run, change: Create | Recreate, body: Resource): Promise<Written> {
  const entry = { ref: change.ref, plural: change.type.plural, pending: true } as const;
  let ours: Resource | undefined;
  for (let attempt = 1; ; attempt++) {
    try {
      return { sent: body, live: await send(run, change, { body, over: ours?.metadata }) };
    } catch (error) {
      if (!isStale(error) || attempt === MOST_ATTEMPTS) throw error;
    }
    // It may be our own, whose answer was lost. Applying again gives an answer that can be trusted.
    ours = await run.cluster.get(targetOf(change), { signal: run.control.halt });
    if (ours && (!isRecordedAs(ours, entry, run.books.appOf(change)) || ours.metadata.deletionTimestamp)) {
      throw changedSincePlan(change.ref, "was created by someone else");
    }
  }
}

/** Applies over the very object that was planned, rebasing anew whenever it has changed. */
export async function update(run: Run, change: Update): Promise<Written> {
  const { desired, handover } = change;
  const policy = policyOf(run, change);
  let live = handover && (await reread(run, change));
  let pending = handover;
  for (let attempt = 1; ; attempt++) {
    try {
      if (live && pending) live = await takeFields(run, change, live, pending);
      pending = undefined;
      const body = live ? rebaseOnto(desired, live, { policy }) : change.rebased;
      return { sent: body, live: await send(run, change, { body, over: live?.metadata ?? change.seen }) };
    } catch (error) {
      if (!isStale(error) || attempt === MOST_ATTEMPTS) throw error;
    }
    live = await reread(run, change);
  }
}

/** The object afresh, provided that it is still the planned one and has not changed hands. */
export async function reread(run: Run, change: Update | Recreate): Promise<Resource> {
  const { ref, seen, desired } = change;
  const live = await run.cluster.get(targetOf(change), { signal: run.control.halt });
  if (!live || uidOf(live) !== seen.uid || live.metadata.deletionTimestamp)
    throw changedSincePlan(ref, "was deleted");
  const mark = markOn(live);
  const tool = otherTool(live)?.description;
  const changedHands =
    (mark !== seen.mark && mark !== markOn(desired)) || (tool !== undefined && tool !== seen.tool);
  if (changedHands) throw changedSincePlan(ref, "has changed its owner");
  return live;
}

function takeFields(
  { cluster, control }: Run,
  change: Update,
  live: Resource,
  handover: Handover,
): Promise<Resource> {
  const patch = [
    { op: "add", path: "/metadata/managedFields", value: handOver(live, handover) },
    // Replacing the version makes it a precondition that fails with a plain 409, unlike a `test`.
    { op: "replace", path: "/metadata/resourceVersion", value: live.metadata.resourceVersion },
  ];
  return cluster.patch(targetOf(change), patch, {
    type: "json",
    fieldManager: FIELD_MANAGER,
    signal: control.mayWrite(),
  });
}
