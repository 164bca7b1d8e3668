import { isArray, isObject, type PathPattern, valueAt } from "@davit/core";
import { isMapStep, type ListStep, pickKeys, pickPositions, type Value, withEntries } from "./steps.ts";

/**
 * Walks the target and the sources together, and gives each field that the path picks the value of the first
 * source that has one. A container is made only to hold a copied value, and one of another shape is left alone.
 */
export function copy(target: Value, path: PathPattern, sources: readonly Value[]): Value {
  const [step, ...rest] = path;
  if (step === undefined) {
    const value = sources.find((source) => source !== undefined);
    return value === undefined ? target : value;
  }
  if (!isMapStep(step)) return copyItems(target, { step, rest, sources });

  const map = target ?? {};
  if (!isObject(map)) return target;
  const keys = new Set(sources.flatMap((source) => pickKeys(source, step)));
  const changes = [...keys].flatMap((key) => {
    const before = valueAt(map, [key]);
    const offers = sources.map((source) => valueAt(source, [key]));
    const after = copy(before, rest, offers);
    return after === before ? [] : [[key, after] as const];
  });
  return changes.length === 0 ? target : withEntries(map, changes);
}

/** Pairs the first item that the step picks in the target with the first in each source, and so on. */
function copyItems(
  target: Value,
  { step, rest, sources }: { step: ListStep; rest: PathPattern; sources: readonly Value[] },
): Value {
  const list = target ?? [];
  if (!isArray(list)) return target;
  const positions = pickPositions(list, step);
  // A null item would be a hole in the result, so it counts as missing.
  const picked = sources.map((source) =>
    pickPositions(source, step).map((position) => valueAt(source, [position]) ?? undefined),
  );
  const mayAppend = rest.length === 0 && (!("index" in step) || step.index === list.length);
  const pairs = Math.max(positions.length, ...(mayAppend ? picked.map((items) => items.length) : []));

  const items = [...list];
  for (let pair = 0; pair < pairs; pair++) {
    const position = positions[pair] ?? items.length;
    const offers = picked.map((offered) => offered[pair]);
    const item = copy(items[position], rest, offers);
    if (item !== undefined) items[position] = item;
  }
  return items.every((item, position) => item === list[position]) ? target : items;
}
