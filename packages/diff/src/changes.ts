import { compareText, equalJson, type FieldPath, isArray, isObject, type Json, valueAt } from "@davit/core";
import { keepsOrder, pairItems } from "./pairing.ts";

export interface FieldChange {
  /** List indexes are those of `after`, except that a removed item has the index that it had in `before`. */
  readonly path: FieldPath;
  readonly op: "add" | "remove" | "change";
  readonly before?: Json;
  readonly after?: Json;
}

export function changesBetween(
  before: Json | undefined,
  after: Json | undefined,
  path: FieldPath = [],
): FieldChange[] {
  if (equalJson(before, after)) return [];
  if (before === undefined) return [{ path, op: "add", after }];
  if (after === undefined) return [{ path, op: "remove", before }];

  if (isObject(before) && isObject(after)) {
    return [...new Set([...Object.keys(before), ...Object.keys(after)])]
      .sort(compareText)
      .flatMap((key) => changesBetween(valueAt(before, [key]), valueAt(after, [key]), [...path, key]));
  }
  if (isArray(before) && isArray(after)) {
    const pairs = pairItems(before, after);
    // Order has meaning (env, init containers), but belongs to no one item: then the list changes as a whole.
    if (keepsOrder(pairs)) {
      return pairs.flatMap(([from, to]) =>
        changesBetween(before[from], after[to], [...path, to < 0 ? from : to]),
      );
    }
  }
  return [{ path, op: "change", before, after }];
}
