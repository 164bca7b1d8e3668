import type { ApplyResult } from "@davit/apply";
import { refKey, type Resource, type StringMap } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { type Change, type Plan, reasonsOf } from "@davit/plan";
import { deleteIntent } from "../options/intent.ts";
import type { ApplyOptions, RemovalOptions } from "../options/options.ts";
import { planIntent } from "../run/run.ts";
import { type ChangeSet, executeForChangeSet, knownOf, type Outcome } from "./change-set.ts";
import { listOf, locate, type Located, type Objects } from "./listed.ts";
import { type Owner, ownerIdOf } from "./owner.ts";
import { type ObjectSelector, selects } from "./selectors.ts";

export interface DeleteObjectsOptions
  extends Pick<RemovalOptions, "allowDelete">,
    Pick<ApplyOptions, "concurrency" | "onEvent" | "propagation" | "signal" | "timeoutMs"> {
  readonly owner: Owner;
  /** An object with no mark is the owner's too if it has all of these labels, of which there must be some. */
  readonly inclusions?: StringMap;
  /** Live objects that stay. */
  readonly exclusions?: ObjectSelector;
  /** Whether each step of the deletion is waited for. The default is false. */
  readonly wait?: boolean;
}

/** Deletes, in reverse order, those of the objects that the gate passes. One that is absent counts as deleted. */
export async function deleteObjects(
  cluster: Cluster,
  objects: Objects,
  options: DeleteObjectsOptions,
): Promise<ChangeSet> {
  const { allowDelete, exclusions, inclusions = {}, signal, wait = false } = options;
  const app = ownerIdOf(cluster, options.owner);
  const given = listOf(objects);
  const served = await cluster.discover({ refresh: true, signal });
  const listed = await locate(cluster, given, { served, namespace: app.namespace, signal });

  const filter = exclusions && ((object: Resource) => !selects(exclusions, object));
  const entries = listed.map(({ ref, plural, uid, adopted, kept }) => ({ ref, plural, uid, adopted, kept }));
  const intent = {
    ...deleteIntent({ app }, { allowDelete, filter, wait }),
    inventory: { entries, labels: inclusions },
  };
  const planned = await planIntent(cluster, intent, { signal });
  return executeForChangeSet(cluster, planned, {
    ...options,
    wait,
    continueAfter: ["write", "wait"],
    changeSetOf: (result) => changeSetOf(listed, planned.plan, result),
  });
}

function changeSetOf(
  listed: readonly Located[],
  plan: Plan,
  { held, released, notDone }: ApplyResult,
): ChangeSet {
  // The recheck's verdicts come last, and so replace the plan's.
  const verdicts = new Map(
    [...plan.changes, ...held, ...released].map((change) => [refKey(change.ref), change]),
  );
  const undone = new Set(notDone.map(refKey));
  return listed.flatMap(({ ref, uid: known, adopted, kept }) => {
    const change = verdicts.get(refKey(ref));
    if (change?.op === "delete" && undone.has(refKey(ref))) return [];
    const uid = change?.op === "delete" ? change.seen.uid : known;
    return { ref, ...outcomeOf(change, uid), ...knownOf({ uid, adopted, kept }) };
  });
}

function outcomeOf(change: Change | undefined, uid?: string): Outcome {
  const action = "skipped";
  if (!change || change.op === "delete") return { action: "deleted" };
  if (change.op === "hold")
    return { action, reason: "held", message: reasonsOf(change), allowDelete: change.allowDelete };
  if (change.op !== "release") return { action, reason: "excluded", message: "a selector excludes it" };
  if (change.reason === "kept" || change.reason === "system")
    return { action, reason: "kept", message: change.message };
  const message = change.reason === "replaced" && !uid ? "this owner did not apply it" : change.message;
  return { action, reason: "not-owned", message };
}
