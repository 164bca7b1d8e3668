import { type FieldPath, type Json, valueAt } from "@davit/core";

/** For each map the offsets of its keys, and for each list those of its items. */
export type Places = Map<Json, Map<string, number> | number[]>;

/** A document's value, and where in its text each part was written. */
export interface Tree {
  readonly root: Json;
  readonly start: number;
  readonly places: Places;
}

/** The offset of a field, or else of its nearest ancestor. Inside an alias, that is in the anchored value. */
export function offsetOf({ root, start, places }: Tree, path: FieldPath): number {
  let offset = start;
  let value = root;
  for (const step of path) {
    const child = valueAt(value, [step]);
    if (child === undefined) break;
    const children = places.get(value);
    offset = (Array.isArray(children) ? children[Number(step)] : children?.get(String(step))) ?? offset;
    value = child;
  }
  return offset;
}
