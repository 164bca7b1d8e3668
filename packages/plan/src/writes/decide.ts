import {
  formatRef,
  type JsonObject,
  kindKey,
  type Problem,
  type Ref,
  type Refusal,
  type Resource,
  type Scripts,
  uidOf,
  withValue,
} from "@davit/core";
import { diff } from "@davit/diff";
import { assess } from "@davit/status";
import { hookOf } from "../lifecycle/hooks.ts";
import { readinessRulesOf } from "../lifecycle/readiness.ts";
import {
  type FieldOverride,
  type Handover,
  isWrite,
  type Reset,
  type Skip,
  type Upsert,
} from "../model/change.ts";
import { crdRef, NAMESPACE } from "../model/kinds.ts";
import { seenClosely, seenOf } from "../model/live.ts";
import { isOurs } from "../model/mark.ts";
import { otherTool } from "../records/ownership.ts";
import { formerOwnerOf } from "../records/takeover.ts";
import { deferralOf, Written } from "./deferral.ts";
import type { Absent, Draft, Present } from "./draft.ts";
import { additionsTo, catchesUp } from "./dropped.ts";
import { isManifestOf } from "./fingerprint.ts";
import { overridesOf, withHandover, withResets } from "./handover.ts";
import { type Holder, problemsWith } from "./holders.ts";
import { mergeLocally } from "./merge.ts";
import { withLiveReplicas } from "./rebase-onto.ts";
import { CONFLICT_HINT, irreplaceable, ownedElsewhere, refused } from "./rejection.ts";
import { leftToOthers } from "./shared.ts";
import { withoutUnknown } from "./unknown-fields.ts";

/** What the server said to a draft. */
export type DryRun =
  | {
      readonly outcome: "accepted";
      /** The result of the write, with its owners. A handover has not happened in it yet. */
      readonly applied?: Resource;
      /** The object as it will be. */
      readonly preview: Resource;
      readonly handover?: Handover;
      readonly resets?: readonly Reset[];
      /** The dry run was forbidden, so this is a guess. */
      readonly local?: true;
    }
  /** `binding` is the spec of the admission policy binding that refused it. */
  | { readonly outcome: "refused"; readonly refusal: Refusal; readonly binding?: JsonObject }
  /** It is to be recreated, and the replacement was proved valid. */
  | { readonly outcome: "replaceable"; readonly immutable: readonly string[]; readonly preview?: Resource }
  /** It is to be recreated, but the replacement would or might fail. */
  | { readonly outcome: "irreplaceable"; readonly refusal: Refusal };

export interface Tried {
  readonly draft: Draft;
  readonly dryRun?: DryRun;
  readonly holders?: readonly Holder[];
}

export type Decision = Tried & ({ readonly change: Upsert } | { readonly problems: readonly Problem[] });

interface DecideOptions {
  readonly forceConflicts: (app: string) => boolean;
  readonly scripts?: Scripts;
  readonly nowMs?: number;
}

/** Decides each wanted object. `members` holds one list for each app, in the order in which they are applied. */
export function decideWrites(members: readonly (readonly Tried[])[], options: DecideOptions): Decision[] {
  const decisionOn = (item: Tried, written: Written): Decision => ({
    draft: item.draft,
    dryRun: item.dryRun,
    holders: item.holders,
    ...decide(item, written, options),
  });
  // The Namespace of a record is created before all else.
  const homes = new Set(members.map((member) => member[0]?.draft.app.namespace));
  const early = (members.length > 1 ? members.flat() : [])
    .filter(({ draft }) => !draft.live && kindKey(draft.ref) === NAMESPACE && homes.has(draft.ref.name))
    .map((item) => decisionOn(item, NOTHING_WRITTEN));
  const written = new Written();
  const note = (decision: Decision) =>
    written.note(decision.draft, !("change" in decision) || changesBehaviour(decision.change));
  early.forEach(note);
  return members.flatMap((member) => {
    // A refusal can only be explained by a write, so whatever needs no explanation is decided first.
    const first = member.map((item) => decisionOn(item, NOTHING_WRITTEN));
    first.forEach(note);
    const decisions = first.map((one) => ("problems" in one ? decisionOn(one, written) : one));
    decisions.filter((decision, index) => decision !== first[index]).forEach(note);
    return decisions;
  });
}

const NOTHING_WRITTEN = new Written();

/** A new chart version relabels every CRD and Role, which explains no refusal. A Namespace's labels are policy. */
function changesBehaviour(change: Upsert): boolean {
  if (!isWrite(change)) return change.op === "skip" && change.reason === "external" && !change.seen;
  return kindKey(change.ref) === NAMESPACE || change.diff.fields.some(({ path }) => path[0] !== "metadata");
}

type Verdict = { readonly change: Upsert } | { readonly problems: readonly Problem[] };

function decide({ draft, dryRun, holders = [] }: Tried, written: Written, options: DecideOptions): Verdict {
  if (draft.skip) return { change: skipOf(draft, draft.skip, options) };
  if (draft.live && draft.ownership.is === "foreign" && !draft.taken) {
    return { problems: [ownedElsewhere(draft, draft.ownership.owner)] };
  }
  if (dryRun?.outcome === "irreplaceable") return { problems: irreplaceable(draft, dryRun.refusal) };
  const problems = problemsWith(holders, draft);
  if (problems.length > 0) return { problems };
  let deferred = draft.served ? holders.find(({ fate }) => fate === "lets go")?.ref : crdRef(draft.type);
  if (dryRun?.outcome === "refused") {
    deferred = deferralOf(draft, { ...dryRun.refusal, binding: dryRun.binding }, written);
    if (deferred === undefined) return { problems: refused(draft, dryRun.refusal) };
  }
  return draft.live ? decidePresent(draft, dryRun, { deferred, ...options }) : decideAbsent(draft, deferred);
}

function subjectOf(draft: Draft) {
  const { app, ref, type, source, desired, basedOn, wait, restore, unknown } = draft;
  return { app: app.name, ref, type, source, desired, basedOn, hook: hookOf(draft), wait, restore, unknown };
}

function readinessOf({ live, desired, policy }: Present, { scripts, nowMs }: DecideOptions) {
  return assess(live, { scripts, nowMs, ...readinessRulesOf(desired, policy) });
}

function skipOf(draft: Draft, reason: Skip["reason"], options: DecideOptions): Skip {
  const subject = {
    op: "skip",
    reason,
    seen: draft.live && seenOf(draft.live),
    ...subjectOf(draft),
  } as const;
  if (reason !== "external" && reason !== "create-only")
    return { readiness: { state: "ready", message: "not waited for" }, ...subject };
  return {
    readiness: draft.live
      ? readinessOf(draft, options)
      : { state: "progressing", message: "it does not exist yet" },
    ...subject,
  };
}

function decideAbsent(draft: Absent, deferred: Ref | undefined): Verdict {
  if (draft.completed) {
    const done = { state: "ready", message: "succeeded earlier, and has been removed" } as const;
    return { change: { op: "unchanged", ...subjectOf(draft), readiness: done } };
  }
  const [{ policy, terminating }, desired] = [draft, withoutUnknown(draft.desired, draft.unknown)];
  const replaces = terminating && uidOf(terminating);
  return {
    change: { op: "create", ...subjectOf(draft), diff: diff(undefined, desired, policy), deferred, replaces },
  };
}

function decidePresent(
  draft: Present,
  dryRun: DryRun | undefined,
  options: DecideOptions & { deferred?: Ref },
): Verdict {
  const { deferred, forceConflicts } = options;
  const { live, rebased, policy, ownership, restore } = draft;
  const tool = draft.asApplied ? undefined : otherTool(live)?.description;
  const subject = {
    seen: { tool, ...(draft.asApplied ? seenOf(live) : seenClosely(live)) },
    ...subjectOf(draft),
  };
  const unchanged = (): Verdict => ({
    change: {
      op: "unchanged",
      ...subject,
      readiness: readinessOf(draft, options),
      left: leftIn(draft, live),
    },
  });
  if (draft.asApplied) return unchanged();
  if (dryRun?.outcome === "replaceable") {
    // Nothing of the live object survives, so the diff must show others' fields going.
    const { immutable, preview = withLiveReplicas(rebased, live) } = dryRun;
    const changes = diff(withoutBookkeeping(live), preview, policy);
    return { change: { op: "recreate", ...subject, immutable, diff: changes } };
  }

  const accepted = dryRun?.outcome === "accepted" ? dryRun : undefined;
  const { handover, resets } = accepted ?? draft;
  const next = accepted?.preview ?? (restore ? rebased : mergeLocally(rebased, live, draft));
  const changes = diff(withoutBookkeeping(live), restore ? withoutBookkeeping(next) : next, policy);
  const entry = ownership.is === "recorded" ? ownership.entry : undefined;
  const op = entry && !entry.from && !draft.taken ? "update" : "adopt";
  const isAsWanted = accepted && op === "update" && !handover && !restore && changes.fields.length === 0;
  if (isAsWanted && !catchesUp(draft)) return unchanged();

  const overrides = restore?.clashes
    ? [{ manager: "others", fields: restore.clashes }]
    : accepted?.applied
      ? overridesOf(withoutDropped(draft), accepted.applied, handover)
      : [];
  if (overrides.length > 0 && !forceConflicts(draft.app.name)) {
    return {
      problems: overrides.map(({ manager, fields }) => ({
        code: "FIELD_CONFLICT",
        message: `${formatRef(draft.ref)}: ${manager} has set ${fields.join(", ")} to something else.`,
        hint: CONFLICT_HINT,
        source: draft.source,
        ref: draft.ref,
      })),
    };
  }
  return {
    change: {
      op,
      ...subject,
      rebased,
      diff: changes,
      deferred,
      from: previousOwner(draft),
      drift:
        (!restore && [rebased, draft.desired].some((one) => isManifestOf(entry?.fingerprint, one))) ||
        undefined,
      rebaseRules: draft.rebaseRules,
      handover,
      resets,
      shared: draft.shared,
      overrides,
      left: leftIn(draft, next),
    },
  };
}

/** To drop a field from the input is no conflict with a person who set it too. */
function withoutDropped({ live, resets }: Present): Resource {
  return resets ? withHandover(live, withResets({ resets })) : live;
}

function leftIn(draft: Present, next: Resource): FieldOverride[] | undefined {
  const { desired, rebased, live, restore } = draft;
  if (
    live.metadata.managedFields?.every((entry) => entry.subresource === "status" || isOurs(entry)) &&
    rebased === desired
  )
    return undefined;
  const left = restore ? [] : [...additionsTo(draft, next), ...leftToOthers(desired, rebased, live)];
  return left.length > 0 ? left : undefined;
}

/** The annotations in which another tool keeps its records go with it, and one may hold the whole manifest. */
export function withoutBookkeeping(live: Resource): Resource {
  const marks = (otherTool(live)?.marks ?? []).filter(([, place]) => place === "annotations");
  const bare = marks.reduce((result, path) => withValue(result, path, undefined), live);
  const isEmptied = marks.length > 0 && Object.keys(bare.metadata.annotations ?? {}).length === 0;
  return isEmptied ? withValue(bare, ["metadata", "annotations"], undefined) : bare;
}

function previousOwner({ ownership, app, live }: Present): string | undefined {
  if (ownership.is === "foreign") return ownership.owner;
  if (ownership.is === "recorded" && ownership.entry.from) return formerOwnerOf(live, ownership.entry.from);
  return ownership.is === "recorded" && ownership.app.name !== app.name
    ? `app ${ownership.app.name}`
    : undefined;
}
