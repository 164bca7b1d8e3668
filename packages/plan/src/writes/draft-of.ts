import { type Occasion, type Phase, treatmentOf, type UpdateStrategy } from "@davit/config/internal";
import { kindKey, type Resource, refKey, type Scripts } from "@davit/core";
import type { RebaseRule } from "@davit/rebase";
import { asFiltered, type Wanted } from "../input/wanted.ts";
import { completionOf, FINISHED, runsOnce } from "../jobs.ts";
import { isNeverRecreated } from "../kinds.ts";
import { markOf, markOn } from "../mark.ts";
import type { Ledger } from "../ownership.ts";
import type { Handover, Skip } from "../plan.ts";
import type { Absent, Draft, Present } from "./draft.ts";
import { fingerprintOf, isManifestOf } from "./fingerprint.ts";
import { joinHandovers, takeoverOf, unfinishedUndo } from "./handover.ts";
import { rebaseOnto } from "./rebase-onto.ts";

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

export interface DraftOptions {
  readonly takeOwnership?: boolean;
  readonly recreate?: boolean;
  /** For objects whose annotations do not say. */
  readonly update?: UpdateStrategy;
  /** Whether creates are dry-run. Updates always are, since that is where their diff comes from. */
  readonly validate?: boolean;
  /** What it rejects is neither written nor pruned. It sees manifests, and live objects that have none. */
  readonly filter?: (resource: Resource) => boolean;
  readonly treat?: (desired: Resource, live: Resource | undefined) => ObjectOptions | undefined;
  readonly scripts?: Scripts;
  /** The hooks for this occasion run. Without one, none does. */
  readonly hooks?: Occasion;
}

/** What holds for an object whether or not it exists. */
interface Premises {
  readonly ledger: Ledger;
  readonly options: DraftOptions;
  readonly overrides: ObjectOptions;
  readonly phase?: Phase;
  readonly excused?: Skip["reason"];
}

export function draftOf(
  wanted: Wanted,
  live: Resource | undefined,
  ledger: Ledger,
  options: DraftOptions,
): Draft {
  const overrides = options.treat?.(wanted.desired, live) ?? {};
  const phase = options.hooks && wanted.treatment.hook?.[options.hooks];
  const excused = excuseOf(wanted, overrides, phase, options);
  const premises = { ledger, options, overrides, phase, excused };
  return live && live.metadata.deletionTimestamp === undefined
    ? draftPresent(wanted, live, premises)
    : draftAbsent(wanted, live, premises);
}

function draftAbsent(wanted: Wanted, terminating: Resource | undefined, premises: Premises): Absent {
  const { ledger, options, overrides, phase, excused } = premises;
  const key = refKey(wanted.ref);
  const entry = ledger.entryOf(wanted.app, key);
  const completion = wanted.treatment.hook ? undefined : completionOf(wanted.desired);
  const completed =
    entry?.completed === FINISHED
      ? !wanted.treatment.hook && isManifestOf(entry.fingerprint, wanted.desired)
      : completion !== undefined && ledger.hasCompleted(key, completion);
  const needsDryRun = options.validate !== false && wanted.served && !completed && !excused;
  return {
    entry,
    terminating,
    completed,
    needsDryRun,
    skip: excused,
    phase,
    wait: overrides.wait,
    ...wanted,
  };
}

function draftPresent(wanted: Wanted, live: Resource, premises: Premises): Present {
  const { ledger, options, overrides, phase, excused } = premises;
  const { app, desired, policy, treatment } = wanted;
  const { rebaseRules, wait } = overrides;
  const standing = ledger.standingOf(live, app);
  const recorded = standing.is === "recorded" ? standing.entry : undefined;
  const marked = recorded !== undefined && !recorded.from && markOn(live) === markOf(app);
  const taken =
    (overrides.takeOwnership ?? options.takeOwnership ?? false) && (!recorded || recorded.adopted === true);
  const handover = joinHandovers(
    marked && !taken ? unfinishedUndo(live, recorded) : takeoverOf(live),
    overrides.handover,
  );
  const rebased = excused
    ? desired
    : rebaseOnto(desired, live, { policy, rebaseRules, handover, scripts: options.scripts });

  // A version is never changed: the next one is made instead.
  const update = wanted.basedOn ? "in-place" : (overrides.update ?? treatment.update ?? options.update);
  const skip =
    excused ??
    (isLeftAlone(live, rebased, desired) ? "ignored" : update === "never" ? "create-only" : undefined);
  const recreate =
    skip || wanted.basedOn ? undefined : recreationOf(wanted, { update, phase, allowed: options.recreate });
  const asApplied =
    marked &&
    !taken &&
    !handover &&
    recreate !== "always" &&
    recorded.fingerprint !== undefined &&
    recorded.fingerprint === fingerprintOf(rebased, live);
  const needsDryRun = wanted.served && !skip && !asApplied && (standing.is !== "foreign" || taken);
  // The spread goes last: on Node 20, adding keys after one is 25 times slower.
  return {
    live,
    standing,
    taken,
    rebased,
    rebaseRules,
    handover,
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
function excuseOf(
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

/** The live object may say so, and a rebase rule may. */
function isLeftAlone(live: Resource, rebased: Resource, desired: Resource): boolean {
  return (
    treatmentOf(live).untouched === "frozen" ||
    (rebased !== desired && treatmentOf(rebased, { hooks: false }).untouched !== undefined)
  );
}

function recreationOf(
  { ref, desired }: Wanted,
  { update, phase, allowed }: { update?: UpdateStrategy; phase?: Phase; allowed?: boolean },
): Present["recreate"] {
  if (isNeverRecreated(kindKey(ref))) return undefined;
  if (phase && runsOnce(desired)) return "always";
  if (update === "recreate") return "if-changed";
  return allowed || phase || update === "recreate-if-immutable" ? "if-immutable" : undefined;
}
