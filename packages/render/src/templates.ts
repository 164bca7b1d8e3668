import { stat } from "node:fs/promises";
import { join } from "node:path";
import type { Problem } from "@davit/core";
import { codeOf, readText, type TextFile, unreadable, YAML_FILE, yamlFilesIn } from "./files.ts";
import { interpolateText, type VariableOptions } from "./placeholders/interpolate-text.ts";

export const STDIN = "<stdin>";

export interface TemplateOptions extends VariableOptions {
  /** What `-` reads. By default, the process's own. */
  readonly stdin?: AsyncIterable<Uint8Array> | undefined;
  /** Whether a path that does not exist is only a warning. */
  readonly allowMissing?: boolean | undefined;
}

export interface Findings {
  readonly problems: Problem[];
  readonly warnings: Problem[];
}

/** What was made, for `writeFiles`. */
export interface Rendered {
  readonly files: TextFile[];
  readonly warnings: Problem[];
}

/** The named YAML files and those at the top of the named folders, with their placeholders filled. */
export async function readTemplates(
  paths: readonly string[],
  options: TemplateOptions,
  findings: Findings,
): Promise<TextFile[]> {
  const templates: TextFile[] = [];
  for (const path of new Set(paths)) {
    for (const name of path === "-" ? [STDIN] : await expand(path, options, findings)) {
      const file = await readText(
        name,
        path === "-" ? () => readAll(options.stdin ?? process.stdin) : undefined,
      );
      if ("code" in file) {
        findings.problems.push(file);
        continue;
      }
      const { text, problems, warnings } = interpolateText(file.text, { ...options, file: name });
      findings.problems.push(...problems);
      findings.warnings.push(...warnings);
      if (problems.length === 0) templates.push({ path: name, text });
    }
  }
  return templates;
}

async function readAll(stream: AsyncIterable<Uint8Array>): Promise<Uint8Array> {
  const { buffer } = await import("node:stream/consumers");
  return buffer(stream);
}

async function expand(
  path: string,
  { allowMissing }: TemplateOptions,
  { problems, warnings }: Findings,
): Promise<string[]> {
  try {
    if ((await stat(path)).isDirectory()) return (await yamlFilesIn(path)).map((name) => join(path, name));
    if (YAML_FILE.test(path)) return [path];
    warnings.push({
      code: "UNREADABLE_INPUT",
      message: "It is left out: its name does not end in .yaml or .yml.",
      source: { file: path },
    });
  } catch (error) {
    (allowMissing && codeOf(error) === "ENOENT" ? warnings : problems).push(unreadable(path, error));
  }
  return [];
}

/** Of two outputs with one name the later wins, which is how pipelines lay one folder over another. */
export function lastOfEachName(
  outputs: readonly (TextFile & { readonly from: string })[],
  { warnings }: Findings,
): TextFile[] {
  const last = new Map(outputs.map((output) => [output.path, output]));
  for (const output of outputs) {
    const winner = last.get(output.path);
    if (winner && winner.text !== output.text)
      warnings.push({
        code: "DUPLICATE_RESOURCE",
        message: `${output.path} is made again from ${winner.from}, which wins.`,
        source: { file: output.from },
      });
  }
  return [...last.values()].map(({ path, text }) => ({ path, text }));
}
