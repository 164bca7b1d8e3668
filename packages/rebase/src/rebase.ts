import {
  equalJson,
  type FieldPath,
  invalidOption,
  isObject,
  type Matcher,
  matches,
  type PathPattern,
  type Resource,
  type Scripts,
  valueAt,
  withValue,
} from "@davit/core";
import { copy } from "./copy.ts";
import { remove } from "./remove.ts";

/** The manifest, the object in the cluster, or what the earlier rules have made of the manifest. */
export type RebaseSource = "desired" | "live" | "result";

export type RebaseRule = { readonly match: Matcher } & (
  | { readonly type: "copy"; readonly path: PathPattern; readonly sources: readonly RebaseSource[] }
  | { readonly type: "remove"; readonly path: PathPattern }
  /** A ytt overlay. */
  | { readonly type: "script"; readonly script: string }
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
 * Runs the rules in order, each matching and editing the result so far. Returns `desired` itself when nothing
 * changes. Only a script rule can throw.
 */
export function rebase(
  desired: Resource,
  live: Resource,
  rules: readonly RebaseRule[],
  { scripts }: { readonly scripts?: Scripts } = {},
): Resource {
  let result = desired;
  for (const rule of rules) {
    if (!matches(rule.match, result)) continue;
    const edited = edit(rule, { desired, live, result }, scripts);
    if (edited === result || !isObject(edited)) continue;
    result = PINNED.reduce(
      (object, path) => withValue(object, path, valueAt(desired, path)),
      (isObject(edited.metadata) ? edited : { ...edited, metadata: {} }) as Resource,
    );
  }
  return equalJson(result, desired) ? desired : result;
}

function edit(rule: RebaseRule, objects: Record<RebaseSource, Resource>, scripts?: Scripts) {
  const { desired, live, result } = objects;
  if (rule.type === "script") {
    if (scripts) return scripts.overlay(rule.script, { existing: live, new: desired, _current: result });
    const message = "A rebase rule is a script, and nothing was given to run it.";
    throw invalidOption(message, "Pass the scripts option.");
  }
  if (rule.path.length === 0) return result;
  if (rule.type === "remove") return remove(result, rule.path);
  return copy(
    result,
    rule.path,
    [...new Set(rule.sources)].map((source) => objects[source]),
  );
}
