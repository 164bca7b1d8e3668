import { DavitError, type Resource, refKey } from "@davit/core";
import { ApiError } from "@davit/kube";
import { targetOf } from "@davit/observe";
import {
  type Create,
  completionOf,
  fingerprintOf,
  isUpsert,
  jobOutcome,
  rejectionOf,
  type Unchanged,
  type Upsert,
  uidOf,
} from "@davit/plan";
import { hasReadiness } from "@davit/status";
import { recreate } from "./recreate.ts";
import { allOrStop, inSlot, policyOf, type Run } from "./run.ts";
import { changedSincePlan } from "./stale.ts";
import { deferredCreates, validateNow } from "./validate.ts";
import { isAwaited, untilGone, untilReady } from "./wait.ts";
import { create, update, type Written } from "./create-update.ts";

/** Writes each wanted object once all that it comes after is ready. Throws if anything failed. */
export async function applySteps(run: Run): Promise<void> {
  const { plan, control, tally } = run;
  const changes = new Map(plan.changes.filter(isUpsert).map((change) => [refKey(change.ref), change]));
  for (const { ref } of tally.applied) changes.delete(refKey(ref));
  const deferred = deferredCreates(plan);
  const unblocked = new Map<string, Promise<void>>();

  const tasks = plan.steps.map(({ id, after }) => {
    const before = Promise.all(after.flatMap((other) => unblocked.get(other) ?? []));
    let unblock = () => {};
    unblocked.set(id, new Promise((resolve) => (unblock = resolve)));
    const step = async () => {
      const change = changes.get(id);
      if (change) await upsert(run, change, unblock);
      const waiting = deferred.get(id);
      if (waiting) await validateNow(run, waiting);
    };
    return (
      before
        .then(() => (control.stop.aborted ? undefined : step()))
        // The failure must be known before the dependants are let go, so that they find the run stopped.
        .catch((error: unknown) => control.fail(error))
        .then(unblock)
    );
  });
  await allOrStop(run, tasks);
}

async function upsert(run: Run, change: Upsert, unblock: () => void): Promise<void> {
  const live = change.op === "unchanged" ? await unreadyObject(run, change) : await write(run, change);
  if (!live) return;
  const ready = isAwaited(run, change) ? await untilReady(run, change, live, unblock) : live;
  const completed = jobOutcome(ready) === "Complete" ? completionOf(change.desired) : undefined;
  const entry = run.books.entryOf(change);
  if (entry && completed) run.books.set(change.app, { ...entry, completed });
}

/** Whether the run will wait for a Job that removes itself, and so must record its success. */
export function owesCompletion(run: Run, change: Unchanged): boolean {
  return (
    change.readiness.state === "progressing" &&
    completionOf(change.desired) !== undefined &&
    isAwaited(run, change)
  );
}

async function unreadyObject(run: Run, change: Unchanged): Promise<Resource | undefined> {
  if (change.readiness.state === "ready" || !isAwaited(run, change)) return undefined;
  const uid = change.seen?.uid ?? "";
  const feed = await run.feeds.open(change.type, change.ref.namespace);
  const live =
    feed.sightingOf(uid)?.object ?? (await run.cluster.get(targetOf(change), { signal: run.control.stop }));
  if (!live || uidOf(live) !== uid) throw changedSincePlan(change.ref, "was deleted");
  return live;
}

export async function write(run: Run, change: Exclude<Upsert, Unchanged>): Promise<Resource> {
  const { app, op, ref, type } = change;
  if (op === "create") await untilNameIsFree(run, change);
  // Watching first means that nothing is missed, not even a Job that finishes and removes itself at once.
  if (isAwaited(run, change) && hasReadiness(change.desired, policyOf(run, change).waitRules)) {
    await run.feeds.open(type, ref.namespace);
  }
  const { sent, live } = await inSlot(run, () => dispatch(run, change)).catch((error: unknown) => {
    if (!(error instanceof ApiError) || error.refusal.status === 401) throw error;
    throw new DavitError(rejectionOf(change, error.refusal), { cause: error });
  });
  const adopted = op === "create" || op === "recreate" ? undefined : run.books.entryOf(change)?.adopted;
  run.books.set(app, {
    ref,
    plural: type.plural,
    uid: uidOf(live),
    adopted,
    fingerprint: fingerprintOf(sent, live),
  });
  run.tally.applied.push({ op, ref });
  run.emit({ type: "applied", op, ref });
  return live;
}

function dispatch(run: Run, change: Exclude<Upsert, Unchanged>): Promise<Written> {
  if (change.op === "create") return create(run, change, change.desired);
  return change.op === "recreate" ? recreate(run, change) : update(run, change);
}

async function untilNameIsFree(run: Run, change: Create): Promise<void> {
  if (change.replaces === undefined) return;
  const old = await run.cluster.get(targetOf(change), { signal: run.control.stop });
  if (old && uidOf(old) === change.replaces) await untilGone(run, change, old);
}
