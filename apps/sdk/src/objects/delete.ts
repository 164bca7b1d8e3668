import type { ApplyResult } from "@davit/apply";
import { type Resource, refKey, type StringMap, stringAt, valueAt } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { readObjects } from "@davit/observe";
import {
  type AppId,
  type Change,
  type Entry,
  liveAt,
  markOf,
  markOn,
  otherTool,
  type Plan,
  reasonsOf,
  uidOf,
} from "@davit/plan/internal";
import type { ApplyOptions, RemovalOptions } from "../options.ts";
import { planScope } from "../planner.ts";
import { type ChangeSet, executeForChangeSet, type Outcome } from "./change-set.ts";
import { type Located, listOf, locate, type Objects } from "./listed.ts";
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

  const queries = Object.keys(inclusions).length > 0 ? listed.map((one) => ({ ...one, recorded: true })) : [];
  const live = await readObjects(cluster, queries, { served, marks: [markOf(app)], signal });
  const entries = listed.map((one) => {
    const object = queries.length > 0 ? liveAt(live, one.ref) : undefined;
    const included =
      object && !selects(exclusions, object) && includedEntry(one, object, { app, inclusions });
    return included || entryOf(one);
  });
  const filter = exclusions && ((object: Resource) => !selects(exclusions, object));
  const scope = { records: [{ app, entries, unstored: true } as const], inputs: [], served };
  const plan = withoutIdleImports(await planScope(cluster, scope, { allowDelete, filter, signal, wait }));
  return executeForChangeSet(cluster, plan, {
    ...options,
    wait,
    continueAfter: ["write", "wait"],
    changeSetOf: (result) => changeSetOf(listed, plan, result),
  });
}

/** Without a uid, only the server's word that davit applied the owner's mark makes an object the one listed. */
function entryOf({ ref, plural, uid, adopted, kept }: Located): Entry {
  return uid ? { ref, plural, uid, adopted, kept } : { ref, plural, adopted, kept, pending: true };
}

function includedEntry(
  listed: Located,
  live: Resource,
  { app, inclusions }: { app: AppId; inclusions: StringMap },
): Entry | undefined {
  const hasAll = Object.entries(inclusions).every(
    ([key, value]) => stringAt(live.metadata.labels, [key]) === value,
  );
  // A delete that failed after marking the object may have removed those labels.
  const isMarked = markOn(live) === markOf(app);
  if (!(hasAll || isMarked) || (listed.uid && listed.uid !== uidOf(live))) return undefined;
  // Labels such as `app: web` say nothing of whose an object is, if another tool claims it.
  const tool = otherTool(live);
  if (tool && !tool.marks.some(([, place, key = ""]) => place === "labels" && Object.hasOwn(inclusions, key)))
    return undefined;
  // Whoever wrote the labels wrote the object from a manifest.
  const deployers = (live.metadata.managedFields ?? [])
    .filter(({ fieldsV1 }) =>
      Object.keys(inclusions).some((key) => valueAt(fieldsV1, ["f:metadata", "f:labels", `f:${key}`])),
    )
    .map(({ manager = "" }) => manager);
  const entry = { ...entryOf({ ...listed, uid: uidOf(live) }), deployers };
  return isMarked && !tool ? entry : { ...entry, from: tool?.tool ?? "its labels" };
}

/** An included object is marked for the gate to pass it. One that stays must stay as it is. */
function withoutIdleImports(plan: Plan): Plan {
  const going = new Set(plan.changes.filter(({ op }) => op === "delete").map(({ ref }) => refKey(ref)));
  const apps = plan.apps.map((app) => {
    const entries = app.record.entries.map((entry) =>
      going.has(refKey(entry.ref)) ? entry : { ...entry, from: undefined },
    );
    return { ...app, record: { ...app.record, entries } };
  });
  return { ...plan, apps };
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
    return {
      ref,
      ...outcomeOf(change, uid),
      ...(uid && { uid }),
      ...(adopted && { adopted }),
      ...(kept && { kept }),
    };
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
