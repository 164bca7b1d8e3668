import {
  equalJson,
  type FieldPath,
  isObject,
  type Matcher,
  matches,
  type PathPattern,
  type Resource,
  valueAt,
  withValue,
} from "@davit/core";
import { copy } from "./copy.ts";
import { remove } from "./remove.ts";

/** The manifest, the object in the cluster, or what the earlier rules have made of the manifest. */
export type RebaseSource = "desired" | "live" | "result";

export type RebaseRule = { readonly match: Matcher; readonly path: PathPattern } & (
  | { readonly type: "copy"; readonly sources: readonly RebaseSource[] }
  | { readonly type: "remove" }
);

/** The object's identity, and the one field with which the server refuses every apply. */
const PINNED: readonly FieldPath[] = [
  ["apiVersion"],
  ["kind"],
  ["metadata", "name"],
  ["metadata", "namespace"],
  ["metadata", "managedFields"],
];

/**
 * Runs the rules in order, each matching and editing the result so far. Never throws, and returns `desired`
 * itself when nothing changes.
 */
export function rebase(desired: Resource, live: Resource, rules: readonly RebaseRule[]): Resource {
  let result = desired;
  for (const rule of rules) {
    if (rule.path.length === 0 || !matches(rule.match, result)) continue;
    const objects = { desired, live, result };
    const edited =
      rule.type === "remove"
        ? remove(result, rule.path)
        : copy(
            result,
            rule.path,
            [...new Set(rule.sources)].map((source) => objects[source]),
          );
    if (edited === result || !isObject(edited)) continue;
    result = PINNED.reduce(
      (object, path) => withValue(object, path, valueAt(desired, path)),
      (isObject(edited.metadata) ? edited : { ...edited, metadata: {} }) as Resource,
    );
  }
  return equalJson(result, desired) ? desired : result;
}
