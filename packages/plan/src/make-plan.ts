import { defaultPolicy } from "@davit/config";
import { compareRefs, groupBy, type Scripts, throwIfAny } from "@davit/core";
import { type Decided, openingEntries, openingRecord } from "./entries.ts";
import { type Undeclared, undeclaredObjects } from "./guard/candidates.ts";
import { type Consent, checkShrinking, emptyInputProblems } from "./guard/consent.ts";
import { isRemoved, verdictsOn } from "./guard/verdicts.ts";
import { isUnproven } from "./history.ts";
import { seenClosely } from "./observed.ts";
import { type AppPlan, type Change, type Plan, reasonsOf } from "./plan.ts";
import type { AppId, AppRecord, Predecessor, Snapshot } from "./record.ts";
import { scheduleApplies, scheduleDeletes } from "./schedule.ts";
import { formerOwnerOf } from "./takeover.ts";
import { warningsAbout } from "./warnings.ts";
import { faultsIn, type World } from "./world.ts";
import { decideWrites } from "./writes/decide.ts";
import type { Draft } from "./writes/draft.ts";

export interface PlanOptions extends Consent, Partial<Pick<Plan, "action" | "restores">> {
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
  readonly now?: number;
}

/** Decides everything. Throws with every problem, or returns a plan that the server has validated as far as it can. */
export function makePlan(world: World, options: PlanOptions = {}): Plan {
  const { records, inputs } = world;
  const { group, restores, forceConflicts = true, validate = true, allowDelete = [], predecessors } = options;
  if (!options.allowEmpty) throwIfAny(emptyInputProblems(inputs));

  const decided = decideAll(world, { ...options, forceConflicts });
  const undeclared = undeclaredObjects(world);
  const unwanted = undeclared.filter(({ retained }) => !retained);
  const retained = undeclared.filter((object) => object.retained);
  const removals = verdictsOn(undeclared, world, allowDelete);
  const doomed = unwanted.filter((_, index) => removals[index]?.op === "delete");
  const massDelete = checkShrinking(world, { undeclared, doomed }, options);

  const judged = unwanted.map((candidate, index) => {
    const verdict = removals[index];
    return {
      ...candidate,
      entry: { ...candidate.entry, held: verdict?.op === "hold" ? reasonsOf(verdict) : undefined },
    };
  });
  const entries = openingEntries(decided, [...judged, ...retained]);
  const draftsByApp = groupBy(
    decided.map(({ draft }) => draft),
    ({ app }) => app.name,
  );
  const partial = world.outOfScope !== undefined;
  const apps = records.map((stored): AppPlan => {
    const { name } = stored.app;
    const input = inputs.find(({ app }) => app.name === name);
    const policy = input?.policy ?? defaultPolicy;
    const unproven = input !== undefined && isUnproven(stored, partial);
    return {
      ...openingRecord(
        input && options.action !== "adopt" ? { ...stored, waitRules: policy.waitRules } : stored,
        entries.get(name) ?? [],
        { group: group?.name ?? stored.group, partial, unproven },
      ),
      remove: isRemoved(name, world, undeclared),
      policy,
      takeovers: predecessors?.get(name)?.map(({ description }) => description) ?? [],
      snapshot: input && { resources: declaredIn(draftsByApp.get(name) ?? []), policy, partial },
    };
  });

  const changes = [...decided.map(({ change }) => change), ...removals, ...retained.map(retentionOf)].sort(
    byAppThenRef(records),
  );
  const doomedByApp = groupBy(doomed, ({ app }) => app.name);
  const members = apps.map(({ record: { app }, policy }) => ({
    name: app.name,
    policy,
    drafts: draftsByApp.get(app.name) ?? [],
  }));
  return {
    server: world.server,
    action: options.action ?? (inputs.length > 0 ? "deploy" : "delete"),
    restores,
    group,
    apps,
    changes,
    steps: scheduleApplies(
      members.map(({ drafts, ...member }) => ({
        ...member,
        resources: drafts.map(({ desired }) => desired),
        phases: new Map(drafts.flatMap(({ desired, phase }) => (phase ? [[desired, phase] as const] : []))),
      })),
    ),
    waves: scheduleDeletes(
      members.map(({ name, policy }) => ({
        name,
        policy,
        resources: (doomedByApp.get(name) ?? []).map(({ live }) => live),
      })),
    ),
    forceConflicts,
    validate,
    allowDelete,
    massDelete,
    approximate: decided.some(({ dryRun }) => dryRun?.outcome === "accepted" && dryRun.local) || undefined,
    warnings: [
      ...[...inputs, ...[...(predecessors?.values() ?? [])].flat()].flatMap(({ warnings = [] }) => warnings),
      ...warningsAbout({ apps, changes, allowDelete }),
    ],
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

/** A version and its original come from one manifest. */
function declaredIn(drafts: readonly Draft[]): Snapshot["resources"] {
  const inOrder = drafts
    .filter(({ skip }) => skip !== "filtered")
    .sort((left, right) => compareRefs(left.ref, right.ref));
  return [...new Set(inOrder.map(({ desired, declared = desired }) => declared))];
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
