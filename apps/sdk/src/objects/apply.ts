import { isConfigDocument, treatmentOf } from "@davit/config";
import { refKey, refOf } from "@davit/core";
import type { Diff } from "@davit/diff";
import type { Cluster } from "@davit/kube";
import { type Entry, isWrite, type Plan, type Skip, type Unchanged, type Write } from "@davit/plan";
import type { ApplyOptions } from "../options/options.ts";
import {
  type ChangeSet,
  type ChangeSetEntry,
  executeForChangeSet,
  expiryOf,
  knownOf,
  type Outcome,
} from "./change-set.ts";
import { type Declared, resourceOf } from "./listed.ts";
import { type DiffObjectsOptions, planApply } from "./plan-apply.ts";

export type ApplyObjectsOptions = DiffObjectsOptions &
  Pick<ApplyOptions, "concurrency" | "graceMs" | "logs" | "objectTimeoutMs" | "onEvent" | "timeoutMs">;

/** The diff is there for what would be created or configured. Secret values are masked. */
export type ObjectDiff = ChangeSetEntry & { readonly diff?: Diff };

/** Validates all the objects, then writes those that differ, in stages. It prunes nothing, and stores nothing. */
export async function applyObjects(
  cluster: Cluster,
  objects: Declared | readonly Declared[],
  options: ApplyObjectsOptions,
): Promise<ChangeSet> {
  const resources = [objects].flat();
  const planned = await planApply(cluster, resources, options);
  return executeForChangeSet(cluster, planned, {
    ...options,
    wait: options.wait ?? false,
    changeSetOf({ entries = [], notDone }) {
      const undone = new Set(notDone.map(refKey));
      return outcomesOf(planned.plan, resources, entries)
        .filter(({ ref }) => !undone.has(refKey(ref)))
        .map(({ diff: _diff, ...entry }) => entry);
    },
  });
}

/** What `applyObjects` would do, by the server's dry runs. It writes nothing. */
export async function diffObjects(
  cluster: Cluster,
  objects: Declared | readonly Declared[],
  options: DiffObjectsOptions,
): Promise<ObjectDiff[]> {
  const resources = [objects].flat();
  const { plan } = await planApply(cluster, resources, options);
  const entries = plan.apps.flatMap(({ record }) => record.entries);
  return outcomesOf(plan, resources, entries);
}

/** In the order of applying. `entries` lists the owner's objects. */
function outcomesOf(plan: Plan, resources: readonly Declared[], entries: readonly Entry[]): ObjectDiff[] {
  const { apps, changes, steps } = plan;
  const byKey = new Map(
    changes.filter((change) => "desired" in change).map((change) => [refKey(change.ref), change]),
  );
  const owned = new Map(entries.map((entry) => [refKey(entry.ref), entry]));
  const planned = steps
    .flatMap(({ id }) => byKey.get(id) ?? [])
    .map((change): ObjectDiff => {
      const { ref, desired } = change;
      return {
        ref,
        ...outcomeOf(change),
        ...knownOf(owned.get(refKey(ref)) ?? {}),
        ...expiryOf(ref, desired),
        ...(isWrite(change) && { diff: change.diff }),
      };
    });
  const leftOut = resources
    .map(resourceOf)
    .filter(
      (one) => !isConfigDocument(one.apiVersion, one.kind) && treatmentOf(one, apps[0]?.policy).leftOut,
    );
  return [...planned, ...leftOut.map((resource) => ({ ref: refOf(resource), ...EXCLUDED }))];
}

const EXCLUDED: Outcome = {
  action: "skipped",
  reason: "excluded",
  message: "a selector or an annotation excludes it",
};
const ACTIONS = {
  create: "created",
  recreate: "created",
  update: "configured",
  adopt: "configured",
  unchanged: "unchanged",
} as const;

function outcomeOf(change: Write | Unchanged | Skip): Outcome {
  if (change.op !== "skip") return { action: ACTIONS[change.op] };
  if (change.reason !== "create-only") return EXCLUDED;
  return { action: "skipped", reason: "exists", message: "it exists, and is only ever created" };
}
