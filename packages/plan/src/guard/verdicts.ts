import { throwIfAny } from "@davit/core";
import { uidOf } from "../observed.ts";
import { reasonsOf, type Removal } from "../plan.ts";
import type { World } from "../world.ts";
import { type Undeclared, undeclaredObjects } from "./candidates.ts";
import { guard } from "./guard.ts";
import { refusalToRecreate, replacedObjects } from "./recreate.ts";

/** Whether the app's record goes, once it lists nothing. */
export function isRemoved(name: string, { inputs }: World, undeclared: readonly Undeclared[]): boolean {
  return (
    !inputs.some(({ app }) => app.name === name) &&
    !undeclared.some(({ app, retained }) => retained && app.name === name)
  );
}

interface Judged {
  /** The entry of each that is held says why. */
  readonly undeclared: readonly Undeclared[];
  /** One for each that is not retained. */
  readonly removals: readonly Removal[];
  /** Those that are deleted. */
  readonly doomed: readonly Undeclared[];
}

/** Decides what becomes of the recorded objects that the input lacks. Throws if the gate refuses a recreate. */
export function judgeUndeclared(world: World, allowDelete: readonly string[]): Judged {
  const undeclared = undeclaredObjects(world);
  const removals = verdictsOn(undeclared, world, allowDelete);
  const unwanted = undeclared
    .filter(({ retained }) => !retained)
    .map((candidate, index) => {
      const verdict = removals[index];
      const held = verdict?.op === "hold" ? reasonsOf(verdict) : undefined;
      return { ...candidate, entry: { ...candidate.entry, held } };
    });
  return {
    undeclared: [...unwanted, ...undeclared.filter(({ retained }) => retained)],
    removals,
    doomed: unwanted.filter((_, index) => removals[index]?.op === "delete"),
  };
}

/** Puts prunes and recreates through the gate. Returns the verdicts on what is not retained, in its order. */
function verdictsOn(
  undeclared: readonly Undeclared[],
  world: World,
  allowDelete: readonly string[],
): Removal[] {
  const { rehearsed } = world;
  const retained = undeclared.filter((object) => object.retained);
  const unwanted = undeclared.filter((object) => !object.retained);
  const wanted = [...rehearsed.map(({ draft }) => draft.ref), ...retained.map(({ entry }) => entry.ref)];
  const staying = [
    ...rehearsed.flatMap(({ draft }) => draft.live ?? []),
    ...retained.map(({ live }) => live),
  ];
  const apps = world.records
    .filter(({ unstored }) => !unstored)
    .map(({ app, retiring }) => ({ app, retiring, remove: isRemoved(app.name, world, undeclared) }));
  const options = { wanted, apps, surroundings: world.surroundings, allowDelete };

  // A recreate comes before any prune, so for it the unwanted objects are still there.
  const replaced = replacedObjects(rehearsed);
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
