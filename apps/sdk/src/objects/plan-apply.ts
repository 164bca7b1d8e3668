import { joinPolicies, treatmentOf } from "@davit/config";
import {
  formatRef,
  type GroupKind,
  type Problem,
  type Resource,
  refKey,
  refOf,
  type StringMap,
  throwIfAny,
  withValue,
} from "@davit/core";
import type { Cluster } from "@davit/kube";
import { type Entry, type ObjectOptions, type Plan, resolveInput, type Wanted } from "@davit/plan/internal";
import { readInput } from "../input.ts";
import type { PlanningOptions } from "../options.ts";
import { planScope } from "../planner.ts";
import type { ListedObject } from "./change-set.ts";
import { type Cleanup, handoverFor } from "./cleanup.ts";
import { type DriftRule, driftIgnorer } from "./drift.ts";
import { type Declared, listOf } from "./listed.ts";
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
export async function planApply(
  cluster: Cluster,
  resources: readonly Declared[],
  options: DiffObjectsOptions,
): Promise<Plan> {
  const { allowDelete, env, forceConflicts, policy, validate, signal, stages = true, wait = false } = options;
  const app = ownerIdOf(cluster, options.owner);
  const treat = treatmentBy(options);
  const known = new Map(listOf(options.inventory ?? []).map((listed) => [refKey(listed.ref), listed]));
  const settings = { allowDelete, env, forceConflicts, policy, validate, signal, wait, allowEmpty: true };

  const read = await readInput([{ app, resources }], settings);
  const served = await cluster.discover({ refresh: true, signal });
  const wanted = resolveInput(read, served);
  throwIfAny(wanted.filter(({ treatment }) => treatment.versioned).map(needsRecord));
  const entries = wanted.map(({ ref, type: { plural } }): Entry => {
    const { uid, adopted } = known.get(refKey(ref)) ?? {};
    return { ref, plural, uid, adopted, pending: true };
  });
  const refs = wanted.map(({ ref }) => ref);
  const order = stages ? stagePolicy(refs, stages === true ? [] : stages) : {};
  const inputs = read.map((input) => ({ ...input, policy: joinPolicies([order, input.policy]) }));
  return planScope(
    cluster,
    { records: [{ app, entries, unstored: true }], inputs, served },
    { ...settings, treat, edit: (objects) => objects.map(({ desired }) => withMetadata(desired, options)) },
  );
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

function needsRecord({ ref, source }: Wanted): Problem {
  return {
    code: "INVALID_MANIFEST",
    message: `${formatRef(ref)} is versioned, and only an app's record can count its versions.`,
    hint: "Deploy it as part of an app, or drop the annotation.",
    source,
    ref,
  };
}
