import { treatmentOf, type Treatment, type UpdateStrategy } from "@davit/config";
import { kindOf, refKey, type Resource, type Scripts } from "@davit/core";
import type { RebaseRule } from "@davit/rebase";
import { asFiltered, type Wanted } from "../input/wanted.ts";
import { recreationOfHook } from "../lifecycle/hooks.ts";
import { completionOf, FINISHED } from "../lifecycle/jobs.ts";
import type { Handover, HookEvent, Phase, Shared, Skip } from "../model/change.ts";
import type { Selection, WriteOptions } from "../model/intent.ts";
import { CHART_CRDS, isNeverRecreated } from "../model/kinds.ts";
import { markOf, markOn } from "../model/mark.ts";
import type { RecordIndex } from "../records/ownership.ts";
import type { Absent, Draft, Present } from "./draft.ts";
import { droppedFields } from "./dropped.ts";
import { fingerprintOf, isManifestOf } from "./fingerprint.ts";
import { joinHandovers, strayFieldsOf, takeoverOf, unfinishedUndo } from "./handover.ts";
import { changesEmptiness } from "./merge.ts";
import { rebaseOnto } from "./rebase-onto.ts";
import { withoutUnknown } from "./unknown-fields.ts";

/** What a program decides for one object, over its annotations and the run's options. */
export interface ObjectOptions {
  readonly update?: UpdateStrategy;
  readonly ignore?: boolean;
  readonly takeOwnership?: boolean;
  /** Field managers and fields that become ours, and so go unless the manifest declares them. */
  readonly handover?: Handover;
  readonly rebaseRules?: readonly RebaseRule[];
  /** Whether the run waits until it is ready. */
  readonly wait?: boolean;
  /** It is no hook, whatever its annotations say. */
  readonly ordinary?: boolean;
}

export interface DraftOptions extends WriteOptions, Pick<Selection, "filter"> {
  readonly scripts?: Scripts;
  /** The hooks for this event run. Without one, none does. */
  readonly hooks?: HookEvent;
  /** Only looked up for an object that seems to have changed. */
  readonly past?: Past;
}

export interface Past {
  readonly shared: Shared;
  /** Its manifest in the last good revision. */
  readonly previous?: Resource;
}

/** What holds for an object whether or not it exists. */
interface Given {
  readonly index: RecordIndex;
  readonly options: DraftOptions;
  readonly overrides: ObjectOptions;
  readonly phase?: Phase;
  readonly skipped?: Skip["reason"];
}

export function draftOf(
  wanted: Wanted,
  live: Resource | undefined,
  index: RecordIndex,
  options: DraftOptions,
): Draft {
  const overrides = options.treat?.(wanted.desired, live) ?? {};
  const phase = options.hooks && wanted.treatment.hook?.[options.hooks];
  const skipped =
    reasonToSkip(wanted, overrides, phase, options) ??
    (live && isSharedCrd(wanted, live, index, options) ? "ignored" : undefined);
  const facts = { index, options, overrides, phase, skipped };
  return live && live.metadata.deletionTimestamp === undefined
    ? draftPresent(wanted, live, facts)
    : draftAbsent(wanted, live, facts);
}

function draftAbsent(wanted: Wanted, terminating: Resource | undefined, facts: Given): Absent {
  const { index, options, overrides, phase, skipped } = facts;
  const key = refKey(wanted.ref);
  const entry = index.entryOf(wanted.app, key);
  const completion = wanted.treatment.hook ? undefined : completionOf(wanted.desired);
  const completed =
    entry?.completed === FINISHED
      ? !wanted.treatment.hook && isManifestOf(entry.fingerprint, wanted.desired)
      : completion !== undefined && index.hasCompleted(key, completion);
  const needsDryRun = options.validate !== false && wanted.served && !completed && !skipped;
  return {
    entry,
    terminating,
    completed,
    needsDryRun,
    skip: skipped,
    phase,
    wait: overrides.wait,
    ...wanted,
  };
}

function draftPresent(wanted: Wanted, live: Resource, facts: Given): Present {
  const { index, options, overrides, phase, skipped } = facts;
  const { app, desired, policy, treatment } = wanted;
  const { rebaseRules, wait } = overrides;
  const ownership = index.ownershipOf(live, app);
  const recorded = ownership.is === "recorded" ? ownership.entry : undefined;
  const marked = recorded !== undefined && !recorded.from && markOn(live) === markOf(app);
  const taken =
    (overrides.takeOwnership ?? options.takeOwnership ?? false) && (!recorded || recorded.adopted === true);
  const hasChanged = () => !isManifestOf(recorded?.fingerprint, desired);
  const handover = joinHandovers(
    marked && !taken
      ? joinHandovers(strayFieldsOf(live, hasChanged), unfinishedUndo(live, recorded))
      : takeoverOf(live),
    overrides.handover,
  );
  const { past, scripts } = options;
  const shared = past?.shared;
  const rebased = skipped
    ? desired
    : rebaseOnto(withoutUnknown(desired, wanted.unknown), live, {
        policy,
        rebaseRules,
        handover,
        shared,
        scripts,
      });
  const dropped = past && droppedFields({ rebased, live, handover }, past.previous);
  const resets =
    dropped && (dropped.length > 0 || changesEmptiness(rebased, live, handover)) ? dropped : undefined;

  // A version is never changed: the next one is made instead.
  const update = wanted.basedOn ? "in-place" : (overrides.update ?? treatment.update ?? options.update);
  const skip =
    skipped ??
    (isLeftAlone(live, rebased, desired) ? "ignored" : update === "never" ? "create-only" : undefined);
  const recreate =
    skip || wanted.basedOn
      ? undefined
      : recreationOf(live, { treatment, update, phase, allowed: options.recreate });
  const asApplied =
    marked &&
    !taken &&
    !handover &&
    recreate !== "always" &&
    recorded.fingerprint !== undefined &&
    recorded.fingerprint === fingerprintOf(rebased, live, desired);
  const needsDryRun = wanted.served && !skip && !asApplied && (ownership.is !== "foreign" || taken);
  // The spread goes last: on Node 20, adding keys after one is 25 times slower.
  return {
    live,
    ownership,
    taken,
    rebased,
    rebaseRules,
    handover,
    resets,
    shared,
    previous: past?.previous,
    recreate,
    asApplied,
    needsDryRun,
    skip,
    phase,
    wait,
    ...wanted,
  };
}

/** Why an object is not written, whatever the cluster holds. */
function reasonToSkip(
  wanted: Wanted,
  overrides: ObjectOptions,
  phase: Phase | undefined,
  { filter }: DraftOptions,
): Skip["reason"] | undefined {
  const { untouched, hook } = wanted.treatment;
  if (filter && !filter(asFiltered(wanted))) return "filtered";
  if (untouched === "external") return "external";
  if (untouched || overrides.ignore) return "ignored";
  return hook && !phase && !overrides.ordinary ? "hook" : undefined;
}

/** Every release of a chart has its `crds/`. They stay with whoever has them. */
function isSharedCrd(
  { app, treatment }: Wanted,
  live: Resource,
  index: RecordIndex,
  { takeOwnership }: DraftOptions,
): boolean {
  return treatment.keep === CHART_CRDS && !takeOwnership && index.ownershipOf(live, app).is === "foreign";
}

/** The live object may say so, and a rebase rule may. */
function isLeftAlone(live: Resource, rebased: Resource, desired: Resource): boolean {
  return (
    treatmentOf(live).untouched === "frozen" ||
    (rebased !== desired && treatmentOf(rebased, { hooks: false }).untouched !== undefined)
  );
}

function recreationOf(
  live: Resource,
  {
    treatment,
    update,
    phase,
    allowed,
  }: { treatment: Treatment; update?: UpdateStrategy; phase?: Phase; allowed?: boolean },
): Present["recreate"] {
  if (isNeverRecreated(kindOf(live))) return undefined;
  if (phase) return recreationOfHook(live, { ...treatment, update });
  if (update === "recreate") return "if-changed";
  return allowed || update === "recreate-if-immutable" ? "if-immutable" : undefined;
}
