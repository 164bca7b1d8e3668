import { throwIfAny } from "@davit/core";
import { uidOf } from "../observed.ts";
import type { Removal } from "../plan.ts";
import type { World } from "../world.ts";
import type { Undeclared } from "./candidates.ts";
import { guard } from "./guard.ts";
import { refusalToRecreate, replacedObjects } from "./recreate.ts";

/** Whether the app's record goes, once it lists nothing. */
export function isRemoved(name: string, { inputs }: World, undeclared: readonly Undeclared[]): boolean {
  return (
    !inputs.some(({ app }) => app.name === name) &&
    !undeclared.some(({ app, retained }) => retained && app.name === name)
  );
}

/** Puts prunes and recreates through the gate. Returns the verdicts on what is not retained, in its order. */
export function verdictsOn(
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
