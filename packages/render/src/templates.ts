import { stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { type Problem, throwIfAny } from "@davit/core";
import { codeOf, readText, type TextFile, unreadable, YAML_FILE, yamlFilesIn } from "./files.ts";
import { interpolateText, type VariableOptions } from "./placeholders/interpolate-text.ts";

const STDIN = "<stdin>";

export interface RenderOptions extends VariableOptions {
  /** The folder that the results are meant for. */
  readonly out: string;
  /** What `-` reads. By default, the process's own. */
  readonly stdin?: AsyncIterable<Uint8Array | string> | undefined;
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

/** Fills the placeholders of files, folders and `-`. It writes nothing, and rejects with every problem. */
export function interpolate(paths: readonly string[], options: RenderOptions): Promise<Rendered> {
  return render(paths, options, ({ path, text }) => [
    { path: path === STDIN ? "output.yaml" : basename(path), text },
  ]);
}

/** Reads the named YAML files and those at the top of the named folders, fills them, and makes outputs of each. */
export async function render(
  paths: readonly string[],
  options: RenderOptions,
  outputsOf: (template: TextFile, findings: Findings) => TextFile[],
): Promise<Rendered> {
  const findings: Findings = { problems: [], warnings: [] };
  const templates: TextFile[] = [];
  for (const path of new Set(paths)) {
    const read = path === "-" ? () => buffer(options.stdin ?? process.stdin) : undefined;
    for (const name of read ? [STDIN] : await expand(path, options, findings)) {
      const file = await readText(name, read);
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
  const outputs = templates.flatMap((template) =>
    outputsOf(template, findings).map(({ path, text }) => ({
      path: join(options.out, path),
      text,
      from: template.path,
    })),
  );
  throwIfAny(findings.problems);
  return { files: lastOfEachName(outputs, findings.warnings), warnings: findings.warnings };
}

async function expand(
  path: string,
  { allowMissing }: RenderOptions,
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

/** If two outputs have the same name, the later wins. Pipelines rely on that to override one folder with another. */
function lastOfEachName(
  outputs: readonly (TextFile & { readonly from: string })[],
  warnings: Problem[],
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
