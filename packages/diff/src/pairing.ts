import { equalJson, type Json, stringifyJson, valueAt } from "@davit/core";

/** An item's index before and after; -1 on the side that lacks it. */
export type Pair = readonly [from: number, to: number];

/** Fields that identify a list item, the likeliest first. Every item must have the first field of a row. */
const NATURAL_KEYS: readonly (readonly [string, ...string[]])[] = [
  ["mountPath"],
  ["name"],
  ["name", "kind", "namespace"],
  ["containerPort", "protocol"],
  ["port", "protocol"],
  ["topologyKey", "whenUnsatisfiable"],
  ["key", "effect"],
  ["host"],
  ["path"],
  ["ip"],
  ["type"],
];

/** Decides which items are the same item. Removed items come first, then the rest in their new order. */
export function pairItems(before: readonly Json[], after: readonly Json[]): Pair[] {
  for (const fields of NATURAL_KEYS) {
    const old = indexBy(before, fields);
    const next = old && indexBy(after, fields);
    if (!old || !next) continue;
    return [
      ...[...old].filter(([key]) => !next.has(key)).map(([, from]): Pair => [from, -1]),
      ...[...next].map(([key, to]): Pair => [old.get(key) ?? -1, to]),
    ];
  }
  return pairByPosition(before, after);
}

/** The items that end both lists stay paired, so that one insertion or removal shifts nothing. */
export function pairByPosition(before: readonly Json[], after: readonly Json[]): Pair[] {
  const shorter = Math.min(before.length, after.length);
  let tail = 0;
  while (tail < shorter && equalJson(before.at(-1 - tail), after.at(-1 - tail))) tail++;
  const [oldHead, newHead] = [before.length - tail, after.length - tail];
  return [
    ...before.slice(newHead, oldHead).map((_, offset): Pair => [newHead + offset, -1]),
    ...after.map((_, to): Pair => [to >= newHead ? to - newHead + oldHead : to < oldHead ? to : -1, to]),
  ];
}

export function keepsOrder(pairs: readonly Pair[]): boolean {
  const kept = pairs.filter(([from, to]) => from >= 0 && to >= 0).map(([from]) => from);
  return kept.every((from, index) => from > (kept[index - 1] ?? -1));
}

function indexBy(
  items: readonly Json[],
  fields: readonly [string, ...string[]],
): Map<string, number> | undefined {
  const indexes = new Map<string, number>();
  for (const [index, item] of items.entries()) {
    const values = fields.map((field) => valueAt(item, [field]));
    if (typeof values[0] !== "string" && typeof values[0] !== "number") return undefined;
    indexes.set(stringifyJson(values), index);
  }
  return indexes.size === items.length ? indexes : undefined;
}
