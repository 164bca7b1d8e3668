import { createHash } from "node:crypto";
import {
  hasFields,
  isObject,
  kindOf,
  matches,
  objectAt,
  type FieldPath,
  type JsonObject,
  pathsMatching,
  podTemplatePath,
  type Resource,
  refOf,
  type StringMap,
  stringAt,
  valueAt,
  withValue,
} from "@davit/core";
import { LABEL_RULES } from "./built-in-rules.ts";
import type { LabelRule, Policy } from "./policy.ts";

/** The label by which kapp tells an app's pods from others'. */
export interface Labelling {
  readonly key: string;
  readonly value: string;
  /** Whether the built-in rules add it to new selectors. */
  readonly scopesSelectors: boolean;
}

/** For an app that has label rules and no labelling. */
export const LABEL_RULES_HINT =
  "They apply to apps that are deployed with davit kapp, or were taken over from kapp.";

const ASSOCIATION = "kapp.k14s.io/association";
const LABELS = ["metadata", "labels"];
const SELECTOR = ["spec", "selector"];

/** For an app that has none yet. kapp's value is the time in nanoseconds. */
export function newLabelling(now: number, salt: number): Labelling {
  return { key: "kapp.k14s.io/app", value: `${now}${String(salt).padStart(6, "0")}`, scopesSelectors: true };
}

/** The top-level labels that say whose an object is, and nothing about its content. */
export function labelKeysOf(labelling: Labelling | undefined): string[] {
  return labelling ? [labelling.key, ASSOCIATION] : [];
}

interface Context {
  readonly policy: Policy;
  readonly labelling?: Labelling;
}

interface Pair {
  readonly desired: Resource;
  readonly live?: Resource;
}

/** One app's manifests with its labels. Without a labelling, only the top level is touched. */
export function withLabels(objects: readonly Pair[], { policy, labelling }: Context): Resource[] {
  if (!labelling) return objects.map(({ desired }) => merged(desired, LABELS, policy.additionalLabels));
  const all = objects.map((pair) => labelled(pair, policy, labelling));
  const workloads = all.filter((resource) => podTemplatePath(refOf(resource)));
  return all.map((resource, index) => {
    const declared = objects[index]?.desired ?? resource;
    return kindOf(resource) === "Service" && losesItsPods(resource, declared, workloads)
      ? withValue(resource, SELECTOR, valueAt(declared, SELECTOR))
      : resource;
  });
}

function labelled({ desired, live }: Pair, policy: Policy, labelling: Labelling): Resource {
  const { group, kind, namespace, name } = refOf(desired);
  const association = `v1.${createHash("md5").update(`${namespace}/${group}/${kind}/${name}`).digest("hex")}`;
  const own = { [labelling.key]: labelling.value, [ASSOCIATION]: association };

  let result = merged(desired, LABELS, { ...own, ...policy.additionalLabels });
  for (const rule of [...LABEL_RULES, ...policy.labelRules].filter(({ match }) => matches(match, desired))) {
    for (const path of pathsMatching(desired, rule.path)) {
      if (rule.role === "scoping" && !isObject(valueAt(desired, path))) continue;
      const labels =
        liveLabels(objectAt(live, path), labelling) ?? (adds(rule, path, live, labelling) ? own : undefined);
      if (!labels) continue;
      const forSelector = { [labelling.key]: labels[labelling.key] ?? "" };
      result = merged(
        result,
        path,
        rule.role === "scoping" ? forSelector : { ...labels, ...policy.additionalLabels },
      );
    }
  }
  return result;
}

/** Any other value would roll the pods, or be refused as immutable. */
function liveLabels(map: JsonObject, labelling: Labelling): StringMap | undefined {
  if (stringAt(map, [labelling.key]) === undefined) return undefined;
  const pairs = labelKeysOf(labelling).map((key) => [key, stringAt(map, [key])] as const);
  return Object.fromEntries(pairs.filter((pair): pair is [string, string] => pair[1] !== undefined));
}

function adds(
  rule: LabelRule,
  path: FieldPath,
  live: Resource | undefined,
  { scopesSelectors }: Labelling,
): boolean {
  if (!rule.isDefault) return true;
  if (rule.neverAdds) return false;
  if (rule.role === "scoping") return scopesSelectors && valueAt(live, path) === undefined;
  // The path ends in a template's `metadata.labels`, and the live template may have neither.
  return valueAt(live, path.slice(0, -2)) === undefined;
}

/** A workload that was adopted or moved keeps its pods' labels, so a Service beside it must not ask for ours. */
function losesItsPods(service: Resource, declared: Resource, workloads: readonly Resource[]): boolean {
  const selectedBy = (selector: JsonObject) =>
    workloads.some(
      (workload) =>
        workload.metadata.namespace === service.metadata.namespace &&
        hasFields(valueAt(workload, [...(podTemplatePath(refOf(workload)) ?? []), ...LABELS]), selector),
    );
  const selector = objectAt(declared, SELECTOR);
  return Object.keys(selector).length > 0 && !selectedBy(objectAt(service, SELECTOR)) && selectedBy(selector);
}

function merged(resource: Resource, path: FieldPath, labels: StringMap): Resource {
  return Object.entries(labels).reduce(
    (result, [key, value]) => withValue(result, [...path, key], value),
    resource,
  );
}
