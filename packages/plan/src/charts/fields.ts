import {
  equalJson,
  type FieldPath,
  isArray,
  isObject,
  isSecret,
  type Json,
  type Resource,
  stringAt,
  stringifyJson,
  valueAt,
} from "@davit/core";
import { type Pattern, type Patterns, wordsOf } from "./pattern.ts";

/** A field that differs between two renders. */
export interface Field {
  readonly path: FieldPath;
  /** There is none if only the order differs, as it does when a template ranges over `keys`. */
  readonly pattern?: Pattern;
  /** It is not even of the same shape, so nothing can be kept. */
  readonly isErratic?: true;
}

export function differences(first: Resource, second: Resource, patterns: Patterns): Field[] {
  function walk(left: Json | undefined, right: Json | undefined, path: FieldPath): Field[] {
    if (equalJson(left, right)) return [];
    if (isReordered(left, right)) return [{ path }];
    if (isArray(left) && isArray(right) && left.length === right.length)
      return left.flatMap((item, index) =>
        walk(item, (isObject(item) && counterpart(left, index, right)) || right[index], [...path, index]),
      );
    if (isObject(left) && isObject(right) && equalJson(Object.keys(left).sort(), Object.keys(right).sort()))
      return Object.keys(left).flatMap((key) => walk(left[key], right[key], [...path, key]));
    const [one, other] = [textOf(left), textOf(right)];
    if (one === undefined || other === undefined) return [{ path, isErratic: true }];
    return [{ path, pattern: patterns.of(one, other, isSecret(first) && path[0] === "data") }];
  }
  return walk(first, second, []);
}

export const textOf = (value: Json | undefined) =>
  typeof value === "string" || typeof value === "number" ? String(value) : undefined;

export function isReordered(left: Json | undefined, right: Json | undefined): boolean {
  const sorted = (value: Json | undefined) =>
    (typeof value === "string"
      ? wordsOf(value)
      : isArray(value)
        ? value.map((item) => stringifyJson(item))
        : undefined
    )?.sort();
  const items = sorted(left);
  return items !== undefined && equalJson(items, sorted(right));
}

/** An item with a name is found by that, since others may have come or gone. */
function counterpart(list: readonly Json[], index: number, other: readonly Json[]): Json | undefined {
  const name = stringAt(list[index], ["name"]);
  if (name !== undefined) return other.find((item) => stringAt(item, ["name"]) === name);
  // An argument such as `--token=…` has its name in its text.
  const flag = /^[\w.-]+=/.exec(stringAt(list, [index]) ?? "")?.[0];
  if (flag) return other.find((item) => typeof item === "string" && item.startsWith(flag));
  const own = list[index];
  if (typeof own !== "string") return other[index];
  // Any other is what follows the same item. With nothing to go by, the lists must be alike.
  const after = (items: readonly Json[]) => items.filter((_, at) => items[at - 1] === list[index - 1]);
  const found =
    after(other)[after(list).indexOf(own)] ?? (list.length === other.length ? other[index] : undefined);
  return found === own || !list.includes(found ?? null) ? found : undefined;
}

/** What another version of an object has where the manifest has this path. */
export function sameField(
  manifest: Resource,
  path: FieldPath,
  other: Resource | undefined,
): Json | undefined {
  return path.reduce<Json | undefined>((found, step, depth) => {
    const list = valueAt(manifest, path.slice(0, depth));
    return typeof step === "number" && isArray(list) && isArray(found)
      ? counterpart(list, step, found)
      : valueAt(found, [step]);
  }, other);
}
