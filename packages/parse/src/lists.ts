import {
  type FieldPath,
  isArray,
  isObject,
  type Json,
  type JsonObject,
  stringAt,
  valueAt,
} from "@davit/core";

/** Something that stands where an object belongs, and its path in the document. */
export interface Candidate {
  readonly value: Json;
  readonly path: FieldPath;
}

/** The document itself or, if it is a List, its items, however deeply Lists are nested. */
export function* expandLists(value: Json, path: FieldPath = []): Generator<Candidate, void, void> {
  if (!isObject(value) || !isList(value)) return yield { value, path };
  yield* expandItems(isArray(value.items) ? value.items : [], value, [...path, "items"]);
}

export function* expandItems(
  items: readonly Json[],
  list: JsonObject,
  path: FieldPath,
): Generator<Candidate, void, void> {
  for (const [index, item] of items.entries()) yield* expandLists(withType(item, list), [...path, index]);
}

function itemKind(list: JsonObject): string | undefined {
  const kind = stringAt(list, ["kind"]);
  return kind?.endsWith("List") ? kind.slice(0, -"List".length) : undefined;
}

/**
 * kubectl takes anything with `items` for a List, and so drops an object that merely has such a field.
 * A custom kind may also end in "List". It has a name, though, and its items are not objects.
 */
export function isList(value: JsonObject): boolean {
  const kind = itemKind(value);
  const { items } = value;
  if (kind === undefined || (items !== null && !isArray(items))) return false;
  if (kind === "" || !valueAt(value, ["metadata", "name"])) return true;
  const isItem = (item: Json) => isObject(item) && isObject(item.metadata) && (item.kind ?? kind) === kind;
  return items !== null && items.length > 0 && items.every(isItem);
}

/** The server leaves kind and apiVersion out of the items of a typed List. */
export function withType(item: Json, list: JsonObject): Json {
  const kind = itemKind(list);
  if (!kind || !isObject(item) || item.kind || item.apiVersion) return item;
  return { ...item, apiVersion: list.apiVersion, kind };
}
