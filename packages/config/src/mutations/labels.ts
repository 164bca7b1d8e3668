import { createHash } from "node:crypto";
import {
  equalJson,
  groupBy,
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
  stringifyJson,
  valueAt,
  withValue,
} from "@davit/core";
import { LABEL_RULES } from "../built-in/rules.ts";
import type { LabelRule, Policy } from "../policy.ts";

/** The label by which kapp tells an app's pods from others'. */
export interface Labelling {
  readonly key: string;
  readonly value: string;
  /** Whether the built-in rules add it to new selectors. */
  readonly scopesSelectors: boolean;
}

/** For an app that has label rules, but does not use kapp's labels. */
export const LABEL_RULES_HINT =
  "They apply to apps that are deployed with davit kapp, or were taken over from kapp.";

const APP = "kapp.k14s.io/app";
const ASSOCIATION = "kapp.k14s.io/association";
const LABELS = ["metadata", "labels"];
const SELECTOR = ["spec", "selector"];

/** For an app that has none yet. kapp's value is the time in nanoseconds. */
export function newLabelling(now: number, salt: number): Labelling {
  return { key: APP, value: `${now}${String(salt).padStart(6, "0")}`, scopesSelectors: true };
}

/** The top-level labels that only say which app owns an object. */
export function labelKeysOf(labelling: Labelling | undefined): string[] {
  return labelling ? [labelling.key, ASSOCIATION] : [];
}

interface Context {
  readonly policy: Policy;
  readonly labelling?: Labelling;
  /** The app's live objects that have no manifest in this run. */
  readonly others?: readonly Resource[];
}

interface Pair {
  readonly desired: Resource;
  readonly live?: Resource;
}

interface Result {
  readonly live?: Resource;
  readonly result: Resource;
}

/** One app's manifests with its labels. Without `labelling`, selectors and templates only keep their live labels. */
export function withLabels(
  objects: readonly Pair[],
  { policy, labelling, others = [] }: Context,
): Resource[] {
  const all = objects.map((pair) => ({ result: labelled(pair, policy, labelling), ...pair }));
  const workloads = [...all, ...others.map((live) => ({ live, result: live }))].filter(({ result }) =>
    podTemplatePath(refOf(result)),
  );
  let selected: Selected | undefined;
  return all.map((service) => {
    const { desired, live, result } = service;
    if (result === desired || kindOf(result) !== "Service") return result;
    const pointsElsewhere = !labelling && !equalJson(valueAt(result, SELECTOR), valueAt(live, SELECTOR));
    return pointsElsewhere || losesPods(service, (selected ??= selectedAmong(workloads)))
      ? withValue(result, SELECTOR, valueAt(desired, SELECTOR))
      : result;
  });
}

function labelled({ desired, live }: Pair, policy: Policy, labelling: Labelling | undefined): Resource {
  const own = labelling && { [labelling.key]: labelling.value, [ASSOCIATION]: associationOf(desired) };
  let result = merged(desired, LABELS, { ...own, ...policy.additionalLabels });
  if (!labelling && !(live && (policy.labelRules.length > 0 || wasLabelled(live)))) return result;

  const key = labelling?.key ?? APP;
  for (const rule of [...LABEL_RULES, ...policy.labelRules].filter(({ match }) => matches(match, desired))) {
    for (const path of pathsMatching(desired, rule.path)) {
      if (rule.role === "scoping" && !isObject(valueAt(desired, path))) continue;
      const added = labelling && adds(rule, path, live, labelling) ? own : undefined;
      const labels = liveLabels(objectAt(live, path), key) ?? added;
      if (!labels) continue;
      const forSelector = { [key]: labels[key] ?? "" };
      result = merged(
        result,
        path,
        rule.role === "scoping" ? forSelector : { ...labels, ...policy.additionalLabels },
      );
    }
  }
  return result;
}

function associationOf(resource: Resource): string {
  const { group, kind, namespace, name } = refOf(resource);
  return `v1.${createHash("md5").update(`${namespace}/${group}/${kind}/${name}`).digest("hex")}`;
}

const LABELLED_PLACES = [
  SELECTOR,
  [...SELECTOR, "matchLabels"],
  ["spec", "template", ...LABELS],
  ["spec", "jobTemplate", "spec", "template", ...LABELS],
].map((path) => [...path, APP]);

/** Whether kapp's label is in a live selector or pod template, as after adopting or moving a single object. */
function wasLabelled(live: Resource): boolean {
  return live.spec !== undefined && LABELLED_PLACES.some((path) => valueAt(live, path) !== undefined);
}

/** kapp's labels as the live object has them. Changing them would restart the pods, or be refused as immutable. */
function liveLabels(map: JsonObject, app: string): StringMap | undefined {
  if (stringAt(map, [app]) === undefined) return undefined;
  const pairs = [app, ASSOCIATION].map((key) => [key, stringAt(map, [key])] as const);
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

const podLabelsOf = ({ result }: Result) =>
  objectAt(result, [...(podTemplatePath(refOf(result)) ?? []), ...LABELS]);

/** The workloads of a namespace whose pods a selector picks. An empty one picks none. */
type Selected = (namespace: string | undefined, selector: JsonObject) => Result[];

function selectedAmong(workloads: readonly Result[]): Selected {
  const idsOf = (namespace: string | undefined, labels: JsonObject) =>
    Object.entries(labels).map(([key, value]) => stringifyJson([namespace ?? null, key, value ?? null]));
  const byLabel = groupBy(
    workloads.flatMap((workload) =>
      idsOf(workload.result.metadata.namespace, podLabelsOf(workload)).map((id) => ({ id, workload })),
    ),
    ({ id }) => id,
  );
  return (namespace, selector) => {
    const [fewest = []] = idsOf(namespace, selector)
      .map((id) => byLabel.get(id) ?? [])
      .sort((left, right) => left.length - right.length);
    return fewest.map(({ workload }) => workload).filter((one) => hasFields(podLabelsOf(one), selector));
  };
}

/** Whether the app label in a Service's selector would miss pods. Adopted or moved workloads keep their old label. */
function losesPods({ desired, live, result }: Pair & Result, selected: Selected): boolean {
  const [declared, narrowed] = [objectAt(desired, SELECTOR), objectAt(result, SELECTOR)];
  if (Object.keys(declared).length === 0 || equalJson(declared, narrowed)) return false;
  const meant = selected(result.metadata.namespace, declared);
  const missed = meant.filter((workload) => !hasFields(podLabelsOf(workload), narrowed));
  // A selector that works is not widened for workloads that it has always missed: that could reach other apps' pods.
  const works = missed.length < meant.length && equalJson(narrowed, valueAt(live, SELECTOR));
  return missed.some((workload) => !works || (!workload.live && kindOf(workload.result).endsWith(".apps")));
}

function merged(resource: Resource, path: FieldPath, labels: StringMap): Resource {
  return Object.entries(labels).reduce(
    (result, [key, value]) => withValue(result, [...path, key], value),
    resource,
  );
}
