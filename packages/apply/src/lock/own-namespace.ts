import { kindKey } from "@davit/core";
import type { Change, Delete, Plan } from "@davit/plan";
import { deleteThroughGate } from "../prune/delete.ts";
import { settle } from "../prune/prune.ts";
import { recheck } from "../prune/recheck.ts";
import { releaseObjects } from "../prune/release.ts";
import { getLive, type Run, servedType } from "../run.ts";

// The Namespace of the record and the lock may be part of the app. It is then created before them, and deleted last.

export function ownNamespaceChange<Op extends "create" | "delete">({ apps, changes }: Plan, op: Op) {
  const own = apps.find(({ record }) => !record.unstored)?.record.app.namespace;
  return changes.find(
    (change): change is Extract<Change, { op: Op }> =>
      change.op === op && kindKey(change.ref) === "Namespace" && change.ref.name === own,
  );
}

/** `onGone` is called once the Namespace is taking the record and the lock with it, before the wait for that. */
export async function deleteOwnNamespace(run: Run, change: Delete, onGone: () => void): Promise<void> {
  const deletion = await deleteThroughGate(
    run,
    change,
    await recheck(run, { op: "prune", subjects: [change] }),
  );
  if (deletion.outcome !== "spared") {
    onGone();
    await run.control.releaseLocks();
  }
  await releaseObjects(run, await settle(run, change, deletion));
}

/**
 * Finishes a delete that was stopped after its last step had begun. No lock can be taken in a terminating Namespace,
 * and nothing is left to write. Returns whether the plan was such a one.
 */
export async function finishNamespaceDelete(run: Run): Promise<boolean> {
  const change = ownNamespaceChange(run.plan, "delete");
  const isLast = run.plan.changes.every(
    (other) => other === change || other.ref.namespace === change?.ref.name,
  );
  const type = change && isLast && (await servedType(run, change.ref, run.control.stop));
  if (!type) return false;
  const live = await getLive(run, { type, ref: change.ref }, run.control.stop);
  if (live && live.metadata.deletionTimestamp === undefined) return false;
  await settle(run, change, live ? { outcome: "terminating", type, live } : { outcome: "gone" });
  return true;
}
