import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, sep } from "node:path";
import type { JsonObject, Problem, Source } from "@davit/core";
import type { AppKeys } from "./keys.ts";
import { type Placed, problemAt } from "./shapes.ts";

/** An app in one cluster. Its variables are filled in, and its paths lead from the working directory. */
export interface ProjectApp {
  readonly name: string;
  readonly namespace: string;
  /** Those of its needs that this cluster has. */
  readonly needs: readonly string[];
  readonly source: Source;
  readonly input: {
    readonly files?: readonly string[];
    readonly kustomize?: readonly string[];
    readonly chart?: string;
    readonly version?: string;
    readonly repo?: string;
    readonly plainHttp?: boolean;
    readonly values?: readonly (string | JsonObject)[];
    readonly set?: readonly string[];
    readonly setString?: readonly string[];
    readonly setJson?: readonly string[];
    readonly setFile?: readonly string[];
    readonly setLiteral?: readonly string[];
    readonly reuseValues?: boolean;
    readonly skipCrds?: boolean;
  };
  readonly options: {
    readonly createNamespace?: boolean;
    readonly recreate?: boolean;
    readonly forceConflicts?: boolean;
    readonly validate?: boolean | "warn";
    readonly preflight?: readonly ("PermissionValidation" | "CRDUpgradeSafety")[];
    readonly wait?: boolean;
    readonly timeoutMs?: number;
    readonly graceMs?: number;
    readonly atomic?: boolean;
    readonly historyLimit?: number;
    readonly logs?: "all" | "annotated" | "none";
  };
  /** The tool to take it over from. */
  readonly from?: { readonly tool: string; readonly name?: string; readonly namespace?: string };
  /** Each local path of `input`, and where the file names it. */
  readonly paths: readonly { readonly path: string; readonly source: Source }[];
}

const CHART_KEYS = [
  "version",
  "repo",
  "plainHttp",
  "values",
  "set",
  "setString",
  "setJson",
  "setFile",
  "setLiteral",
  "reuseValues",
  "skipCrds",
] as const;

type Facts = Pick<ProjectApp, "name" | "namespace" | "needs" | "source">;

export function appOf(keys: AppKeys, facts: Facts): ProjectApp {
  const { chart, repo, from, fromNamespace, validate } = keys;
  const paths: { path: string; source: Source }[] = [];
  function pathOf({ value, source }: Placed<string>): string {
    if (/^[a-z]+:\/\//.test(value)) return value;
    const joined = isAbsolute(value) ? value : join(dirname(source.file), value);
    // A bare "-" would be stdin.
    const path = joined === "-" ? `.${sep}-` : joined;
    paths.push({ path, source });
    return path;
  }
  const { version, plainHttp, set, setString, setJson, setLiteral, reuseValues, skipCrds } = keys;
  const { createNamespace, recreate, forceConflicts, preflight, wait, atomic, historyLimit, logs } = keys;
  const [, tool, name] = /^([^:]+):?(.+)?$/s.exec(from ?? "") ?? [];
  return {
    ...facts,
    input: {
      files: keys.files?.map(pathOf),
      kustomize: keys.kustomize?.map(pathOf),
      chart: chart && (repo ? chart.value : pathOf(chart)),
      values: keys.values?.map(({ value, source }) =>
        typeof value === "string" ? pathOf({ value, source }) : value,
      ),
      setFile: keys.setFile?.map(({ value, source }) =>
        value.replace(/(?<==).*/s, (path) => pathOf({ value: path, source }).replaceAll(",", "\\,")),
      ),
      version,
      repo,
      plainHttp,
      set,
      setString,
      setJson,
      setLiteral,
      reuseValues,
      skipCrds,
    },
    options: {
      validate: validate === "strict" || validate,
      timeoutMs: keys.timeout,
      graceMs: keys.grace,
      createNamespace,
      recreate,
      forceConflicts,
      preflight,
      wait,
      atomic,
      historyLimit,
      logs,
    },
    from: tool === undefined ? undefined : { tool, name, namespace: fromNamespace },
    paths,
  };
}

/** Keys that would have no effect. */
export function faultsOf(keys: AppKeys, { name, source }: Pick<Facts, "name" | "source">): Problem[] {
  const stray = keys.chart ? undefined : CHART_KEYS.find((key) => [keys[key] ?? []].flat().some(Boolean));
  return [
    !keys.chart &&
      !keys.files?.length &&
      !keys.kustomize?.length &&
      problemAt(source, `App ${name} has no source.`, "Give it files, kustomize or chart."),
    stray && problemAt(source, `App ${name} has ${stray}, which is for a chart, and no chart.`),
    keys.fromNamespace && !keys.from && problemAt(source, `App ${name} has fromNamespace, and no from.`),
  ].filter((problem) => typeof problem === "object");
}

/** The paths of these apps that lead nowhere. */
export function missingPaths(apps: readonly ProjectApp[]): Problem[] {
  return apps.flatMap(({ input, paths }) =>
    paths
      .filter(({ path }) => !existsSync(path))
      .map(({ path, source }) => ({
        code: "UNREADABLE_INPUT",
        message: `There is no ${path}.`,
        hint: hintFor(path, input),
        source,
      })),
  );
}

function hintFor(path: string, { chart }: ProjectApp["input"]): string {
  if (path.includes("*")) return "A path is no pattern. Name each file or, under files, their folder.";
  if (path.includes("$")) return "A variable is written ${name}. The shell's environment is not read.";
  return `A path leads from the folder of this file.${path === chart ? " A chart in a repository needs the key repo." : ""}`;
}
