import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import {
  DavitError,
  didYouMean,
  distinct,
  inOrderOfNeeds,
  type Problem,
  type Source,
  type StringMap,
  throwIfAny,
} from "@davit/core";
import { readSource } from "@davit/parse";
import { appOf, faultsOf, type ProjectApp } from "./app.ts";
import { FILE, type File } from "./keys.ts";
import { problemAt } from "./shapes.ts";
import { treeOf } from "./tree.ts";
import { type Variables, withPassed } from "./variables.ts";

/** One environment of a project, as its file has it. */
export interface Environment {
  readonly project: string;
  readonly name: string;
  /** The project's file. */
  readonly file: string;
  readonly shortLived: boolean;
  readonly clusters: readonly ProjectCluster[];
  /** The names of the rest of the file's environments. */
  readonly otherEnvironments: readonly string[];
}

export interface ProjectCluster {
  readonly name: string;
  readonly context?: string;
  /** Clusters of one step are deployed side by side. The first is 1. */
  readonly step: number;
  /** Of the project's record. */
  readonly namespace: string;
  /** Each comes after those that it needs, and otherwise as in the file. */
  readonly apps: readonly ProjectApp[];
}

/** The project's file, for a path that is that or its folder. */
export function projectFileIn(path: string): string {
  return existsSync(path) && statSync(path).isDirectory() ? join(path, "davit.yaml") : path;
}

export async function readEnvironment(
  file: string,
  name: string,
  { signal, variables }: { readonly signal?: AbortSignal; readonly variables?: StringMap } = {},
): Promise<Environment> {
  return parseEnvironment(await readSource(file, { signal }), { file, name, variables });
}

/** Checks the keys of the whole file, and works out one environment. `variables` replace the file's. Throws with every problem. */
export function parseEnvironment(
  content: Uint8Array | string,
  {
    file,
    name,
    variables: passed = {},
  }: { readonly file: string; readonly name: string; readonly variables?: StringMap },
): Environment {
  const problems: Problem[] = [];
  const keys = FILE.read(treeOf(content, file), { key: "The file", problems }) ?? {};
  throwIfAny(problems);
  const known = [...(keys.environments?.keys() ?? [])];
  const found = keys.environments?.get(name);
  if (!found) {
    const hint = didYouMean(name, known) ?? `It has: ${known.join(", ") || "none"}.`;
    throw new DavitError(problemAt({ file }, `There is no environment ${name}.`, hint));
  }
  const { value: own, source } = found;
  const project = keys.project?.(new Map(), problems) ?? "";
  const given = variablesOf({ project, environment: name });
  for (const [app, override] of own.apps ?? [])
    if (!keys.apps?.has(app)) problems.push(noApp(app, override.source, keys));

  const names = new Set<string>();
  const steps = (own.clusters ?? []).filter((step) => step.length > 0);
  const clusters = steps.flatMap((step, index) =>
    step.map(({ value: one, source: at }): ProjectCluster => {
      const context = one.context?.(given, problems);
      const cluster = one.name?.(given, problems) ?? context ?? name;
      if (names.has(cluster))
        problems.push(
          problemAt(at, `Two clusters are called ${cluster}.`, "Give each a name or a context of its own."),
        );
      names.add(cluster);
      const builtIn = variablesOf({ project, environment: name, cluster });
      const inFile = withVariables(builtIn, [keys.variables, own.variables, one.variables], problems);
      const variables = withPassed(inFile, { passed, builtIn }, problems);
      const namespace = keys.namespace?.(variables, problems) ?? "";
      const apps = appsOf(keys, own.apps, { namespace, variables, problems });
      return { name: cluster, context, step: index + 1, namespace, apps };
    }),
  );
  if (clusters.length === 0) problems.push(problemAt(source, `Environment ${name} has no cluster.`));
  throwIfAny(distinct(problems));
  const otherEnvironments = known.filter((other) => other !== name);
  return { project, name, file, shortLived: own.shortLived ?? false, clusters, otherEnvironments };
}

const variablesOf = (texts: Record<string, string>): Variables =>
  new Map(Object.entries(texts).map(([name, text]) => [name, { text, value: text }]));

/** Later ones win. A variable may name the built-in ones, and no others. */
function withVariables(
  builtIn: Variables,
  levels: readonly File["variables"][],
  problems: Problem[],
): Variables {
  const variables = new Map(builtIn);
  for (const [name, { value: read, source }] of levels.flatMap((level) => [...(level ?? [])])) {
    if (builtIn.has(name))
      problems.push(problemAt(source, `The variable ${name} is built in.`, "Choose another name."));
    const value = read(builtIn, problems);
    if (value) variables.set(name, value);
  }
  return variables;
}

function appsOf(
  keys: File,
  overrides: File["apps"],
  { namespace, variables, problems }: { namespace: string; variables: Variables; problems: Problem[] },
): ProjectApp[] {
  const enabled = [...(keys.apps ?? [])].flatMap(([name, { value: layer, source }]) => {
    const faults: Problem[] = [];
    const own = layer.read(overrides?.get(name)?.value, variables, faults) ?? {};
    // An app that is left out may name variables that only other environments have.
    if (own.enabled === false) return [];
    problems.push(...(faults.length > 0 ? faults : faultsOf(own, { name, source })));
    return { name, source, own };
  });
  const present = new Set(enabled.map(({ name }) => name));
  const apps = enabled.map(({ name, source, own }) => {
    const needed = own.needs ?? [];
    for (const need of needed)
      if (!keys.apps?.has(need.value)) problems.push(noApp(need.value, need.source, keys));
    const needs = [...new Set(needed.map(({ value }) => value))].filter((need) => present.has(need));
    return appOf(own, { name, source, needs, namespace: own.namespace ?? namespace });
  });
  const { ordered, cycle } = inOrderOfNeeds(apps);
  const [first, next = first] = cycle ?? [];
  const need = enabled
    .find(({ name }) => name === first?.name)
    ?.own.needs?.find(({ value }) => value === next?.name);
  if (cycle && need) {
    const message = `The needs go round in a circle: ${[...cycle, first].map((app) => app?.name).join(" → ")}.`;
    problems.push({ code: "ORDER_CYCLE", message, hint: "Remove one of them.", source: need.source });
  }
  return ordered;
}

function noApp(name: string, source: Source, { apps }: File): Problem {
  return problemAt(
    source,
    `There is no app ${name}.`,
    didYouMean(name, [...(apps?.keys() ?? [])]) ?? "Add it under apps.",
  );
}
