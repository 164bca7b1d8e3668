import { compareRefs, groupBy, type Scripts, throwIfAny } from "@davit/core";
import { appPlanOf } from "./app-plan.ts";
import { type Decided, openingEntries } from "./entries.ts";
import type { Undeclared } from "./guard/candidates.ts";
import { type Consent, checkShrinking, emptyInputProblems } from "./guard/consent.ts";
import { judgeLosses } from "./guard/verdicts.ts";
import type { Intent } from "./intent.ts";
import { seenClosely } from "./observed.ts";
import type { Change, Plan } from "./plan.ts";
import type { AppId, AppRecord, Predecessor } from "./record.ts";
import { scheduleApplies, scheduleDeletes } from "./schedule.ts";
import { withStuckPods } from "./stuck-pods.ts";
import { formerOwnerOf } from "./takeover.ts";
import { fullerCopies } from "./undo/warnings.ts";
import { warningsAbout } from "./warnings.ts";
import { faultsIn, type World } from "./world.ts";
import { decideWrites } from "./writes/decide.ts";

export interface MakePlanOptions extends Consent, Pick<Plan, "undoable"> {
  /** By default a deploy or, without an input, a delete. */
  readonly intent?: Intent;
  /** The group that the apps are members of. */
  readonly group?: AppId;
  /** Whether declared fields override other managers' values, instead of being refused. The default is true. */
  readonly forceConflicts?: boolean;
  /** As it was for the drafts. The default is true. */
  readonly validate?: boolean;
  /** `KIND` or `KIND/NAME`: held objects that may be deleted all the same. */
  readonly allowDelete?: readonly string[];
  /** By the name of an app, those whose objects its record has just gained. */
  readonly predecessors?: ReadonlyMap<string, readonly Predecessor[]>;
  /** For wait rules that are scripts. */
  readonly scripts?: Scripts;
  readonly nowMs?: number;
}

/** Decides everything. Throws with every problem, or returns a plan that the server has validated as far as it can. */
export function makePlan(world: World, options: MakePlanOptions = {}): Plan {
  const { records, inputs } = world;
  const { group, undoable, forceConflicts = true, validate = true, allowDelete = [], predecessors } = options;
  const intent: Intent = options.intent ?? { action: inputs.length > 0 ? "deploy" : "delete" };
  const action = intent.action === "undo" && intent.atomic ? "rollback" : intent.action;
  if (!options.allowEmpty) throwIfAny(emptyInputProblems(inputs));

  const decided = decideAll(world, { ...options, forceConflicts });
  const { upserts, undeclared, doomed, removals } = judgeLosses(world, decided, {
    action,
    allowDelete,
    undoable,
  });
  const massDelete = checkShrinking(world, { undeclared, doomed }, options);

  const drafts = groupBy(
    decided.map(({ draft }) => draft),
    ({ app }) => app.name,
  );
  const entries = openingEntries(decided, undeclared, world, intent);
  const apps = records.map((stored) =>
    appPlanOf(stored, { world, undeclared, drafts, entries }, { ...options, intent }),
  );
  const retentions = undeclared.filter(({ retained }) => retained).map(retentionOf);
  const changes = [...upserts.map((change) => withStuckPods(change, world)), ...removals, ...retentions].sort(
    byAppThenRef(records),
  );
  const origins = [...inputs, ...[...(predecessors?.values() ?? [])].flat()];
  return {
    server: world.server,
    action,
    restores: intent.action === "rollback" ? intent.restores : group ? undefined : apps[0]?.undo?.returnsTo,
    undoable,
    purge: (intent.action === "delete" && intent.purge) || undefined,
    group,
    apps,
    changes,
    steps: scheduleApplies(apps, drafts),
    waves: scheduleDeletes(apps, doomed),
    forceConflicts,
    validate,
    allowDelete,
    massDelete,
    approximate: decided.some(({ dryRun }) => dryRun?.outcome === "accepted" && dryRun.local) || undefined,
    warnings: [
      ...origins.flatMap(({ warnings = [] }) => warnings),
      ...(world.undoing?.warnings ?? []),
      ...fullerCopies({ apps, changes }),
      ...warningsAbout({ apps, changes, allowDelete }),
    ],
    finished: world.undoing?.finished,
    skipped: inputs.flatMap(({ skipped = [] }) => skipped),
  };
}

function decideAll(world: World, options: Parameters<typeof decideWrites>[1]): Decided[] {
  const byApp = groupBy(world.rehearsed, ({ draft }) => draft.app.name);
  const decisions = decideWrites(
    world.records.map(({ app }) => byApp.get(app.name) ?? []),
    options,
  );
  const refusals = decisions.flatMap((decision) => ("problems" in decision ? decision.problems : []));
  // One missing namespace refuses every object in it.
  const distinct = [...groupBy(refusals, ({ message }) => message).values()].map(([first]) => first);
  throwIfAny([...faultsIn(world), ...distinct]);
  return decisions.filter((decision) => "change" in decision);
}

function retentionOf({
  app,
  entry: { ref, from = "" },
  retained = "out-of-scope",
  original,
}: Undeclared): Change {
  return original === undefined
    ? { op: "retain", app: app.name, ref, reason: retained }
    : { op: "import", app: app.name, ref, from: formerOwnerOf(original, from), seen: seenClosely(original) };
}

function byAppThenRef(records: readonly AppRecord[]) {
  const position = new Map(records.map(({ app }, index) => [app.name, index]));
  type Item = Pick<Change, "app" | "ref">;
  return (left: Item, right: Item) =>
    (position.get(left.app) ?? 0) - (position.get(right.app) ?? 0) || compareRefs(left.ref, right.ref);
}
