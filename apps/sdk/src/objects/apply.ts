import { isConfigDocument, joinPolicies, treatmentOf } from "@davit/config";
import { type GroupKind, refKey, refOf, type Resource, type StringMap, withValue } from "@davit/core";
import type { Diff } from "@davit/diff";
import type { Cluster } from "@davit/kube";
import {
  type Entry,
  isWrite,
  type ObjectOptions,
  type Plan,
  type Planned,
  type Skip,
  type Unchanged,
  type Write,
} from "@davit/plan";
import { readInput } from "../input/input.ts";
import { deployIntent } from "../options/intent.ts";
import type { ApplyOptions, PlanningOptions } from "../options/options.ts";
import { planIntent } from "../run/run.ts";
import {
  type ChangeSet,
  type ChangeSetEntry,
  executeForChangeSet,
  expiryOf,
  knownOf,
  type ListedObject,
  type Outcome,
} from "./change-set.ts";
import { type Cleanup, handoverFor } from "./cleanup.ts";
import { driftIgnorer, type DriftRule } from "./drift.ts";
import { type Declared, listOf, resourceOf } from "./listed.ts";
import { type Owner, ownerIdOf } from "./owner.ts";
import { type ObjectSelector, selects } from "./selectors.ts";
import { isAwaitedStage, stagePolicy } from "./stages.ts";

export interface DiffObjectsOptions
  extends Pick<PlanningOptions, "allowDelete" | "env" | "forceConflicts" | "policy" | "validate"> {
  readonly owner: Owner;
  /** The last change set. It carries on what the cluster cannot tell: which objects were adopted. Nothing is pruned. */
  readonly inventory?: readonly ListedObject[];
  /** Set on every object, at its top level only. */
  readonly labels?: StringMap;
  readonly annotations?: StringMap;
  /** Recreate an object whose immutable fields changed, once its replacement is proved valid. Sees both objects. */
  readonly force?: boolean | ObjectSelector;
  /** Neither created nor updated. Sees the manifest and the live object. */
  readonly exclusions?: ObjectSelector;
  /** Created, and never updated. Sees the manifest. */
  readonly ifNotPresent?: ObjectSelector;
  /** Make an object that exists fully the owner's, even if it is another's. Sees the live object. */
  readonly takeOwnership?: boolean | ObjectSelector;
  readonly cleanup?: Cleanup;
  readonly ignoreDrift?: readonly DriftRule[];
  /** Relabel every managedFields entry with the manifest's API version. */
  readonly migrateApiVersion?: boolean;
  /** Kinds that are written after definitions and classes, and before the rest. With false, there are no stages. */
  readonly stages?: boolean | readonly GroupKind[];
  /** Whether every object is waited for, and not only those of the first two stages. The default is false. */
  readonly wait?: boolean;
  readonly signal?: AbortSignal;
}

/** Plans the objects as an app whose record lists just them, and is stored nowhere. */
async function planApply(
  cluster: Cluster,
  resources: readonly Declared[],
  options: DiffObjectsOptions,
): Promise<Planned> {
  const { allowDelete, env, forceConflicts, policy, validate, signal, stages = true, wait = false } = options;
  const app = ownerIdOf(cluster, options.owner);
  const settings: PlanningOptions = {
    allowDelete,
    env,
    forceConflicts,
    policy,
    validate,
    wait,
    allowEmpty: true,
    treat: treatmentBy(options),
    edit: (objects) => objects.map(({ desired }) => withMetadata(desired, options)),
  };
  const inventory = listOf(options.inventory ?? []);
  const inputs = (await readInput(cluster, [{ app, resources }], { ...settings, signal })).map((input) => {
    const kinds = input.manifests.map(({ resource }) => refOf(resource));
    const order = stages ? stagePolicy(kinds, stages === true ? [] : stages) : {};
    return { ...input, policy: joinPolicies([order, input.policy]) };
  });
  return planIntent(cluster, { ...deployIntent(inputs, settings), inventory }, { env, signal });
}

function treatmentBy(options: DiffObjectsOptions): NonNullable<PlanningOptions["treat"]> {
  const { force, exclusions, ifNotPresent, takeOwnership, ignoreDrift = [], stages = true } = options;
  const ignoring = driftIgnorer(ignoreDrift);
  return (desired, live): ObjectOptions => {
    const annotated = treatmentOf(desired);
    const forced = selects(force, desired, live) ? "recreate-if-immutable" : undefined;
    const handover = live && handoverFor(desired, live, options);
    return {
      ignore: selects(exclusions, desired, live),
      update: selects(ifNotPresent, desired) ? "never" : (annotated.update ?? forced),
      takeOwnership: selects(takeOwnership, live),
      handover,
      rebaseRules: live && ignoring(desired, live, handover),
      wait: annotated.wait ?? ((stages && isAwaitedStage(refOf(desired))) || undefined),
      // Only a record could remember that a hook has run.
      ordinary: true,
    };
  };
}

function withMetadata(desired: Resource, options: DiffObjectsOptions): Resource {
  return (["labels", "annotations"] as const)
    .flatMap((place) => Object.entries(options[place] ?? {}).map(([key, value]) => ({ place, key, value })))
    .reduce((result, { place, key, value }) => withValue(result, ["metadata", place, key], value), desired);
}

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
