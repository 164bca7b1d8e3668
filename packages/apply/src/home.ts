import { refKey } from "@davit/core";
import { type Change, type Delete, namespaceRef, type Plan } from "@davit/plan";
import { deleteThroughGate } from "./delete.ts";
import { settle } from "./prune.ts";
import { recheck } from "./recheck.ts";
import { releaseObjects } from "./release.ts";
import type { Run } from "./run.ts";

// The Namespace of the record and the lock may be part of the app. It is then created before them, and deleted last.

export function homeChange<Op extends "create" | "delete">({ apps, changes }: Plan, op: Op) {
  const key = refKey(namespaceRef(apps[0]?.record.app.namespace ?? ""));
  return changes.find(
    (change): change is Extract<Change, { op: Op }> => change.op === op && refKey(change.ref) === key,
  );
}

/** `onGone` is called once the Namespace is taking the record and the lock with it, before the wait for that. */
export async function deleteHome(run: Run, change: Delete, onGone: () => void): Promise<void> {
  const deletion = await deleteThroughGate(run, change, await recheck(run, [change], "prune"));
  if (deletion.outcome !== "spared") {
    onGone();
    await run.control.releaseLocks();
  }
  await releaseObjects(run, await settle(run, change, deletion));
}
