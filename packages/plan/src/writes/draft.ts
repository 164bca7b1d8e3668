import { type Occasion, type Phase, treatmentOf, type UpdateStrategy } from "@davit/config/internal";
import { kindKey, type Resource, refKey, type Scripts } from "@davit/core";
import type { RebaseRule } from "@davit/rebase";
import type { Wanted } from "../input/wanted.ts";
import { completionOf, runsOnce } from "../jobs.ts";
import { isNeverRecreated } from "../kinds.ts";
import { markOf, markOn } from "../mark.ts";
import type { Ledger, Standing } from "../ownership.ts";
import type { Handover, Skip } from "../plan.ts";
import type { Entry } from "../record.ts";
import { fingerprintOf } from "./fingerprint.ts";
import { joinHandovers, takeoverOf } from "./handover.ts";
import { rebaseOnto } from "./rebase-onto.ts";

/** What a program decides for one object, over its annotations and the run's options. */
export interface Overrides {
  readonly update?: UpdateStrategy;
  readonly ignore?: boolean;
  /** As `takeOwnership`. */
  readonly take?: boolean;
  /** Field managers and fields that become ours, and so go unless the manifest declares them. */
  readonly cleanup?: Handover;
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
  readonly treat?: (desired: Resource, live: Resource | undefined) => Overrides | undefined;
  readonly scripts?: Scripts;
  /** The hooks for this occasion run. Without one, none does. */
  readonly hooks?: Occasion;
}

/** All that can be said about a wanted object before the server has been asked. */
export type Draft = Absent | Present;

interface Common extends Wanted {
  readonly needsDryRun: boolean;
  readonly skip?: Skip["reason"];
  /** For a hook that runs. */
  readonly phase?: Phase;
  readonly wait?: boolean;
}

export interface Absent extends Common {
  readonly live?: undefined;
  /** The app's entry under this name. */
  readonly entry?: Entry;
  /** An object that still has the name, and is on its way out. */
  readonly terminating?: Resource;
  /** A Job that succeeded with this manifest and removed itself. */
  readonly completed: boolean;
}

export interface Present extends Common {
  readonly live: Resource;
  readonly standing: Standing;
  /** It is not fully ours yet, and the user asked for it to be. */
  readonly taken: boolean;
  readonly rebased: Resource;
  readonly rebaseRules?: readonly RebaseRule[];
  readonly handover?: Handover;
  /** When it is deleted and created anew, if ever. */
  readonly recreate?: "if-immutable" | "if-changed" | "always";
  /** Neither the manifest nor our fields of the object have changed since the last apply. */
  readonly asApplied: boolean;
}

export function draftOf(
  wanted: Wanted,
  live: Resource | undefined,
  ledger: Ledger,
  options: DraftOptions,
): Draft {
  const { app, desired, policy, treatment } = wanted;
  const overrides = options.treat?.(desired, live) ?? {};
  const { wait } = overrides;
  const phase = options.hooks && treatment.hook?.[options.hooks];
  const excused = excuseOf(wanted, { overrides, phase, filter: options.filter });

  if (!live || live.metadata.deletionTimestamp !== undefined) {
    const entry = ledger.entryOf(app, refKey(wanted.ref));
    const completion = treatment.hook ? undefined : completionOf(desired);
    const completed = completion !== undefined && ledger.hasCompleted(refKey(wanted.ref), completion);
    const needsDryRun = options.validate !== false && wanted.served && !completed && !excused;
    return { entry, terminating: live, completed, needsDryRun, skip: excused, phase, wait, ...wanted };
  }

  const standing = ledger.standingOf(live, app);
  const recorded = standing.is === "recorded" ? standing.entry : undefined;
  const marked = recorded !== undefined && !recorded.from && markOn(live) === markOf(app);
  const taken =
    (overrides.take ?? options.takeOwnership ?? false) && (!recorded || recorded.adopted === true);
  const handover = joinHandovers(marked && !taken ? undefined : takeoverOf(live), overrides.cleanup);
  const { rebaseRules } = overrides;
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
  { desired, declared = desired, treatment: { untouched, hook } }: Wanted,
  { overrides, phase, filter }: { overrides: Overrides; phase?: Phase; filter: DraftOptions["filter"] },
): Skip["reason"] | undefined {
  if (filter && !filter(declared)) return "filtered";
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

/** Set for an object that existed before the app, unless someone asked for it to be taken. */
export function adoptionOf({ standing, taken }: Present): true | undefined {
  return !taken && (standing.is !== "recorded" || standing.entry.adopted) ? true : undefined;
}
