import {
  equalJson,
  type FieldPath,
  groupBy,
  isArray,
  isObject,
  type Json,
  type JsonObject,
  MASK,
  valueAt,
} from "@davit/core";
import { type Pair, pairByPosition, pairItems } from "./pairing.ts";

/** One version of a value, with the fields to mask below it. */
interface Side<T = Json | undefined> {
  readonly value: T;
  readonly paths: readonly FieldPath[];
}

type Masked = [before: Json | undefined, after: Json | undefined];

const ABSENT: Side = { value: undefined, paths: [] };

/**
 * Masks two versions together: what is secret in one is masked in both, and the results are equal exactly when
 * the originals are. A mask says whether the value changed and nothing else about it.
 */
export function mask(before: Side, after: Side): Masked {
  const paths = [...before.paths, ...after.paths];
  if (paths.length === 0) return [before.value, after.value];
  if (paths.some((path) => path.length === 0)) return maskValues(before.value, after.value);

  const [old, next] = [before.value ?? emptyLike(after.value), after.value ?? emptyLike(before.value)];
  let masked: Masked;
  if (isObject(old) && isObject(next))
    masked = maskMaps({ ...before, value: old }, { ...after, value: next });
  else if (isArray(old) && isArray(next)) {
    masked = maskLists({ ...before, value: old }, { ...after, value: next });
  } else masked = [mask(before, ABSENT)[0], mask(ABSENT, after)[1]];
  return [before.value == null ? before.value : masked[0], after.value == null ? after.value : masked[1]];
}

function emptyLike(value: Json | undefined): Json {
  return isArray(value) ? [] : {};
}

function maskValues(before: Json | undefined, after: Json | undefined): Masked {
  if (before === undefined) return [undefined, after === undefined ? undefined : MASK];
  if (after === undefined) return [MASK, undefined];
  return equalJson(before, after) ? [MASK, MASK] : [`${MASK} (before)`, `${MASK} (after)`];
}

function maskMaps(before: Side<JsonObject>, after: Side<JsonObject>): Masked {
  const [oldChild, newChild] = [childrenOf(before), childrenOf(after)];
  const keys = new Set([...Object.keys(before.value), ...Object.keys(after.value)]);
  const entries = [...keys].map((key) => ({ key, masked: mask(oldChild(key), newChild(key)) }));
  const build = (side: 0 | 1): JsonObject =>
    Object.fromEntries(
      entries.flatMap(({ key, masked }) => (masked[side] === undefined ? [] : [[key, masked[side]]])),
    );
  return [build(0), build(1)];
}

function maskLists(before: Side<readonly Json[]>, after: Side<readonly Json[]>): Masked {
  const [oldChild, newChild] = [childrenOf(before), childrenOf(after)];
  const maskPairs = (pairs: readonly Pair[]): Masked => {
    const [old, next] = [[...before.value], [...after.value]];
    for (const [from, to] of pairs) {
      const [oldItem, newItem] = mask(oldChild(from), newChild(to));
      if (oldItem !== undefined) old[from] = oldItem;
      if (newItem !== undefined) next[to] = newItem;
    }
    return [old, next];
  };
  const masked = maskPairs(pairItems(before.value, after.value));
  // Where the keys themselves are masked, a swap or a renaming would vanish.
  const hidesChange = equalJson(...masked) && !equalJson(before.value, after.value);
  return hidesChange ? maskPairs(pairByPosition(before.value, after.value)) : masked;
}

function childrenOf({ value, paths }: Side): (step: string | number) => Side {
  const byStep = groupBy(paths, ([step]) => step);
  return (step) => ({
    value: valueAt(value, [step]),
    paths: byStep.get(step)?.map((path) => path.slice(1)) ?? [],
  });
}
