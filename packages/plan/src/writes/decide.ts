import { diff } from "@davit/diff";
import { formatRef, kindKey, type Problem, type Ref, type Refusal, type Resource } from "@davit/core";
import { readiness } from "@davit/status";
import { crdRef, isNeverRecreated, NAMESPACE } from "../kinds.ts";
import { otherTool } from "../ownership.ts";
import type { Handover, Upsert } from "../plan.ts";
import { seenOf, uidOf } from "../observed.ts";
import { deferralOf, indexWritten, type Written } from "./deferral.ts";
import type { Absent, Draft, Present } from "./draft.ts";
import { immutableFields } from "./immutable.ts";
import { overridesOf } from "./overrides.ts";
import { mergeLocally } from "./preview.ts";
import { withLiveReplicas } from "./rebase-onto.ts";
import { CONFLICT_HINT, rejectionOf } from "./rejection.ts";

/** What the server said to a draft. */
export type DryRun =
  | {
      readonly outcome: "accepted";
      /** The result of the apply, unless only a handover makes it valid. */
      readonly applied?: Resource;
      /** The object as it will be. */
      readonly preview: Resource;
      readonly handover?: Handover;
    }
  | { readonly outcome: "refused"; readonly refusal: Refusal }
  /** Only immutable fields stand in the way, and the replacement was proved valid. */
  | { readonly outcome: "replaceable"; readonly immutable: readonly string[]; readonly preview?: Resource }
  /** Only immutable fields stand in the way, but the replacement would or might fail. */
  | { readonly outcome: "irreplaceable"; readonly refusal: Refusal };

export interface Rehearsed {
  readonly draft: Draft;
  readonly dryRun?: DryRun;
}

export type Decision = Rehearsed & ({ readonly change: Upsert } | { readonly problems: readonly Problem[] });

/** Decides each wanted object. `members` holds one list for each app, in the order in which they are applied. */
export function decideWrites(
  members: readonly (readonly Rehearsed[])[],
  forceConflicts: boolean,
): Decision[] {
  const decisionOn = (item: Rehearsed, written: Written): Decision => ({
    draft: item.draft,
    dryRun: item.dryRun,
    ...decide(item, written, forceConflicts),
  });
  const decisions: Decision[] = [];
  for (const member of members) {
    // A refusal can only be explained by a write, so whatever needs no explanation is decided first.
    const first = member.map((item) => decisionOn(item, NOTHING_WRITTEN));
    const written = first.some((decision) => "problems" in decision)
      ? writesIn([...decisions, ...first])
      : undefined;
    for (const decision of first) {
      decisions.push(written && "problems" in decision ? decisionOn(decision, written) : decision);
    }
  }
  return decisions;
}

const NOTHING_WRITTEN = indexWritten([]);

function writesIn(decisions: readonly Decision[]): Written {
  return indexWritten(
    decisions
      .filter((decision) => !("change" in decision) || changesBehaviour(decision.change))
      .map(({ draft }) => ({ wanted: draft, creates: !draft.live })),
  );
}

/** A new chart version relabels every CRD and Role, which explains no refusal. A Namespace's labels are policy. */
function changesBehaviour(change: Upsert): boolean {
  if (change.op === "unchanged") return false;
  return kindKey(change.ref) === NAMESPACE || change.diff.fields.some(({ path }) => path[0] !== "metadata");
}

type Verdict = { readonly change: Upsert } | { readonly problems: readonly Problem[] };

function decide({ draft, dryRun }: Rehearsed, written: Written, forceConflicts: boolean): Verdict {
  if (draft.live && draft.standing.is === "foreign" && !draft.taken) {
    return { problems: [ownedElsewhere(draft, draft.standing.owner)] };
  }
  if (dryRun?.outcome === "irreplaceable") return { problems: irreplaceable(draft, dryRun.refusal) };
  let deferred = draft.served ? undefined : crdRef(draft.type);
  if (dryRun?.outcome === "refused") {
    deferred = deferralOf(draft, dryRun.refusal, written);
    if (deferred === undefined) return { problems: refused(draft, dryRun.refusal) };
  }
  return draft.live
    ? decidePresent(draft, dryRun, { deferred, forceConflicts })
    : decideAbsent(draft, deferred);
}

function subjectOf({ app, ref, type, source, desired }: Draft) {
  return { app: app.name, ref, type, source, desired };
}

function decideAbsent(draft: Absent, deferred: Ref | undefined): Verdict {
  if (draft.completed) {
    const done = { state: "ready", message: "succeeded earlier, and was removed by its TTL" } as const;
    return { change: { op: "unchanged", ...subjectOf(draft), readiness: done } };
  }
  const { desired, policy, terminating } = draft;
  const replaces = terminating && uidOf(terminating);
  return {
    change: { op: "create", ...subjectOf(draft), diff: diff(undefined, desired, policy), deferred, replaces },
  };
}

function decidePresent(
  draft: Present,
  dryRun: DryRun | undefined,
  { deferred, forceConflicts }: { deferred?: Ref; forceConflicts: boolean },
): Verdict {
  const { live, rebased, policy, standing } = draft;
  const tool = draft.asApplied ? undefined : otherTool(live)?.description;
  const subject = { seen: { tool, ...seenOf(live) }, ...subjectOf(draft) };
  const unchanged = (): Verdict => ({
    change: { op: "unchanged", ...subject, readiness: readiness(live, policy) },
  });
  if (draft.asApplied) return unchanged();
  if (dryRun?.outcome === "replaceable") {
    // Nothing of the live object survives, so the diff must show others' fields going.
    const { immutable, preview = withLiveReplicas(rebased, live) } = dryRun;
    return {
      change: {
        op: "recreate",
        ...subject,
        immutable,
        diff: diff(live, preview, policy),
      },
    };
  }

  const accepted = dryRun?.outcome === "accepted" ? dryRun : undefined;
  const handover = accepted ? accepted.handover : draft.handover;
  const changes = diff(live, accepted?.preview ?? mergeLocally(rebased, live, handover), policy);
  const op = standing.is === "recorded" && !draft.taken ? "update" : "adopt";
  if (accepted && op === "update" && !handover && changes.fields.length === 0) return unchanged();

  const overrides = overridesOf(live, accepted?.applied, handover);
  if (!forceConflicts && overrides.length > 0) {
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
      handover,
      overrides,
    },
  };
}

function previousOwner({ standing, app }: Present): string | undefined {
  if (standing.is === "foreign") return standing.owner;
  return standing.is === "recorded" && standing.app.name !== app.name
    ? `app ${standing.app.name}`
    : undefined;
}

function ownedElsewhere({ ref, source }: Draft, owner: string): Problem {
  return {
    code: "OWNED_ELSEWHERE",
    message: `${formatRef(ref)} belongs to ${owner}.`,
    hint: "Pass --take-ownership to make it this app's, or remove it from the input.",
    source,
    ref,
  };
}

function refused(draft: Draft, refusal: Refusal): Problem[] {
  const problems = rejectionOf(draft, refusal);
  if (!draft.live || !immutableFields(draft.ref, refusal)) return problems;
  const hint = isNeverRecreated(kindKey(draft.ref))
    ? `It is held: even --recreate never deletes a ${draft.ref.kind}. Undo the change, or use a new name.`
    : 'Pass --recreate, or annotate it davit.dev/recreate: "true", to delete it and create it anew.';
  return problems.map((problem) => ({ ...problem, code: "IMMUTABLE", hint }));
}

function irreplaceable(draft: Draft, refusal: Refusal): Problem[] {
  const hint = "It was not recreated, because its replacement could not be proved valid.";
  return rejectionOf(draft, refusal).map((problem) => ({ ...problem, hint }));
}
