import { isArray, isObject, type PathPattern } from "@davit/core";
import { isMapStep, pickKeys, pickPositions, type Value, withEntries } from "./steps.ts";

/** The target without the fields that the path picks. Later items of a list move up. */
export function remove(target: Value, path: PathPattern): Value {
  const [step, ...rest] = path;
  if (step === undefined) return undefined;

  if (isMapStep(step)) {
    if (!isObject(target)) return target;
    const changes = pickKeys(target, step)
      .map((key) => [key, remove(target[key], rest)] as const)
      .filter(([key, value]) => value !== target[key]);
    return changes.length === 0 ? target : withEntries(target, changes);
  }

  if (!isArray(target)) return target;
  const picked = new Set(pickPositions(target, step));
  const items = target.map((item, position) => (picked.has(position) ? remove(item, rest) : item));
  if (items.every((item, position) => item === target[position])) return target;
  return items.filter((item) => item !== undefined);
}
