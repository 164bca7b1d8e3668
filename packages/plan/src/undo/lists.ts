import { isArray, isObject, type Json, stringAt, stringifyJson, valueAt } from "@davit/core";
import { keyFields, picks } from "../writes/field-set.ts";

/** A list's items in their order, by their step in managedFields. */
type Items = ReadonlyMap<string, Json>;

/** The items of each form of a list, unless it has no keys. `shape` is its place in managedFields. */
export function itemsOf(forms: readonly (Json | undefined)[], shape: Json | undefined): Items[] | undefined {
  const lists = forms.map((form) => form ?? []);
  if (!lists.every(isArray)) return undefined;
  const steps = Object.keys(isObject(shape) ? shape : {}).filter((step) => step !== ".");
  const [first] = steps;
  if (first === undefined && !lists.flat().every((item) => stringAt(item, ["name"]))) return undefined;
  const keys = first === undefined ? ["name"] : first.startsWith("k:") && Object.keys(keyFields(first));
  const stepFor = (item: Json) =>
    keys
      ? `k:${stringifyJson(Object.fromEntries(keys.map((key) => [key, valueAt(item, [key])])))}`
      : `v:${stringifyJson(item)}`;
  const indexed = lists.map(
    (list) => new Map(list.map((item) => [steps.find((step) => picks(step, item)) ?? stepFor(item), item])),
  );
  return indexed.every((items, index) => items.size === lists[index]?.length) ? indexed : undefined;
}

/** An item that comes back follows the one that it followed, and what the run reordered has its old order again. */
export function reordered(
  merged: Items,
  { before, after, live }: Record<"before" | "after" | "live", Items>,
) {
  const among = (items: Items, others: Items) => [...items.keys()].filter((step) => others.has(step));
  const order = among(live, merged);
  const old = among(before, merged);
  for (const [index, step] of old.entries())
    if (!live.has(step)) order.splice(order.indexOf(old[index - 1] ?? "") + 1, 0, step);
  const wasReordered = among(before, after).join() !== among(after, before).join();
  return order.flatMap((step): Json[] => [
    merged.get((wasReordered && before.has(step) && old.shift()) || step) ?? null,
  ]);
}
