import { defaultPolicy } from "@davit/config";
import { compareRefs, groupBy, throwIfAny } from "@davit/core";
import { type Decided, openingEntries, openingRecord } from "./entries.ts";
import { unwantedObjects } from "./guard/candidates.ts";
import { blankFileProblems, emptyInputProblems, massDeleteOf } from "./guard/consent.ts";
import type { Candidate } from "./guard/gate.ts";
import { guard } from "./guard/guard.ts";
import type { Plan, Removal } from "./plan.ts";
import type { AppId, AppRecord } from "./record.ts";
import { refusalToRecreate, replacedObjects } from "./guard/recreate.ts";
import { scheduleApplies, scheduleDeletes } from "./schedule.ts";
import { warningsAbout } from "./warnings.ts";
import { uidOf } from "./observed.ts";
import { faultsIn, type World } from "./world.ts";
import { decideWrites } from "./writes/decide.ts";

export interface PlanOptions {
  /** The group that the apps are members of. */
  readonly group?: AppId;
  /** Whether declared fields override other managers' values, instead of being refused. The default is true. */
  readonly forceConflicts?: boolean;
  /** As it was for the drafts. The default is true. */
  readonly validate?: boolean;
  readonly allowEmpty?: boolean;
  readonly allowMassDelete?: boolean;
  /** `KIND` or `KIND/NAME`: held objects that may be deleted all the same. */
  readonly allowDelete?: readonly string[];
}

/** Decides everything. Throws with every problem, or returns a plan that the server has validated as far as it can. */
export function makePlan(world: World, options: PlanOptions = {}): Plan {
  const { records, inputs, rehearsed } = world;
  const {
    group,
    forceConflicts = true,
    allowEmpty = false,
    allowMassDelete = false,
    allowDelete = [],
  } = options;
  if (!allowEmpty) throwIfAny(emptyInputProblems(inputs));
  const inputOf = new Map(inputs.map((input) => [input.app.name, input]));
  const byApp = groupBy(rehearsed, ({ draft }) => draft.app.name);
  const decisions = decideWrites(
    records.map(({ app }) => byApp.get(app.name) ?? []),
    forceConflicts,
  );
  const refusals = decisions.flatMap((decision) => ("problems" in decision ? decision.problems : []));
  // One missing namespace refuses every object in it.
  const distinct = [...groupBy(refusals, ({ message }) => message).values()].map(([first]) => first);
  throwIfAny([...faultsIn(world), ...distinct]);
  const decided = decisions.filter((decision) => "change" in decision);

  const drafts = decided.map(({ draft }) => draft);
  const unwanted = unwantedObjects(records, drafts, world.live);
  const entries = openingEntries(decided, unwanted);
  const apps = records.map((stored) => ({
    ...openingRecord(stored, entries.get(stored.app.name) ?? [], group?.name ?? stored.group),
    remove: !inputOf.has(stored.app.name),
    policy: inputOf.get(stored.app.name)?.policy ?? defaultPolicy,
  }));
  const removals = judge(unwanted, decided, world, allowDelete);
  const doomed = unwanted.filter((_, index) => removals[index]?.op === "delete");
  const doomedByApp = groupBy(doomed, ({ app }) => app.name);
  const doomedIn = (app: AppId) => (doomedByApp.get(app.name) ?? []).map(({ live }) => live);
  if (!allowEmpty) throwIfAny(inputs.flatMap((input) => blankFileProblems(input, doomed.length)));

  // An empty input only gets this far with consent of its own.
  const unconsented = doomed
    .filter(({ app }) => inputOf.get(app.name)?.manifests.length !== 0)
    .map(({ live }) => live);
  const recorded =
    unwanted.length +
    drafts.filter((draft) => (draft.live ? draft.standing.is === "recorded" : draft.entry?.uid)).length;
  const needsConsent = inputs.length > 0 && !allowMassDelete;
  const changes = [...decided.map(({ change }) => change), ...removals].sort(byAppThenRef(records));

  return {
    server: world.server,
    group,
    apps,
    changes,
    steps: scheduleApplies(
      apps.map(({ record: { app }, policy }) => ({
        name: app.name,
        policy,
        resources: (byApp.get(app.name) ?? []).map(({ draft }) => draft.desired),
      })),
    ),
    waves: scheduleDeletes(
      apps.map(({ record: { app }, policy }) => ({ name: app.name, policy, resources: doomedIn(app) })),
    ),
    forceConflicts,
    validate: options.validate ?? true,
    allowDelete,
    massDelete: needsConsent ? massDeleteOf(unconsented, { wanted: drafts, recorded }) : undefined,
    warnings: [...inputs.flatMap(({ warnings = [] }) => warnings), ...warningsAbout(changes, allowDelete)],
    skipped: inputs.flatMap(({ skipped = [] }) => skipped),
  };
}

/** Puts prunes and recreates through the gate. Returns the verdicts on `unwanted`, in its order. */
function judge(
  unwanted: readonly Candidate[],
  decided: readonly Decided[],
  world: World,
  allowDelete: readonly string[],
): Removal[] {
  const wanted = decided.map(({ draft }) => draft.ref);
  const staying = decided.flatMap(({ draft }) => draft.live ?? []);
  const living = new Set(world.inputs.map(({ app }) => app.name));
  const apps = world.records.map(({ app }) => ({ app, remove: !living.has(app.name) }));
  const options = { wanted, apps, surroundings: world.surroundings, allowDelete };

  // A recreate comes before any prune, so for it the unwanted objects are still there.
  const replaced = replacedObjects(decided);
  const replacedUids = new Set(replaced.map(({ live }) => uidOf(live)));
  const others = [
    ...staying.filter((live) => !replacedUids.has(uidOf(live))),
    ...unwanted.map(({ live }) => live),
  ];
  const surroundings = {
    ...world.surroundings,
    pods: [],
    forbidden: world.surroundings.forbidden.filter(({ what }) => what !== "pods"),
  };
  const verdicts = replaced.length > 0 ? guard(replaced, { ...options, surroundings, staying: others }) : [];
  throwIfAny(verdicts.flatMap((verdict) => (verdict.op === "delete" ? [] : refusalToRecreate(verdict))));

  return unwanted.length > 0 ? guard(unwanted, { ...options, staying }) : [];
}

function byAppThenRef(records: readonly AppRecord[]) {
  const position = new Map(records.map(({ app }, index) => [app.name, index]));
  type Item = Pick<Removal, "app" | "ref">;
  return (left: Item, right: Item) =>
    (position.get(left.app) ?? 0) - (position.get(right.app) ?? 0) || compareRefs(left.ref, right.ref);
}
