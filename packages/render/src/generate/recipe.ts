import { type FieldPath, formatPath, isArray, isObject, type Json, type Problem, valueAt } from "@davit/core";
import { loadYaml } from "#lazy-yaml";
import type { TextFile } from "../files.ts";
import type { Findings } from "../templates.ts";

/** Reads the fields of a `generate` file, and reports faults by their place. It never quotes a value. */
export interface Recipe {
  readonly has: (path: FieldPath) => boolean;
  /** A scalar as it was written, so that `007` and `no` stay what they are. Empty if absent. */
  readonly text: (path: FieldPath) => string;
  readonly items: (path: FieldPath) => FieldPath[];
  /** Whether this is a map. Keys other than `known` get a warning. */
  readonly isMap: (path: FieldPath, known: readonly string[]) => boolean;
  readonly refuse: (path: FieldPath, message: string, hint?: string) => undefined;
  readonly warn: (path: FieldPath, message: string) => void;
}

export function readRecipe(
  { path: file, text }: TextFile,
  { problems, warnings }: Findings,
): Recipe | undefined {
  const { LineCounter, isNode, parseDocument } = loadYaml();
  const lineCounter = new LineCounter();
  const options = { schema: "failsafe", merge: true, lineCounter, logLevel: "error" } as const;
  // Empty documents at either end are only separators.
  const source = text.replace(/\r\n?/g, "\n").replace(/(?:^---[ \t]*(?:\n|(?![^])))+\s*(?![^])/m, "");
  const document = parseDocument(source, options);
  const sourceAt = (offset: number) => ({ file, line: lineCounter.linePos(offset).line });
  const syntax = (reason: string, offset: number): undefined => {
    const message = `The YAML is not well formed (${reason.toLowerCase().replaceAll("_", " ")}).`;
    problems.push({
      code: "SYNTAX",
      message,
      hint: "Mend it: the file must be one YAML document.",
      source: sourceAt(offset),
    });
  };
  if (document.errors[0]) return syntax(document.errors[0].code, document.errors[0].pos[0]);
  let root: Json;
  try {
    root = document.toJS() as Json;
  } catch {
    return syntax("bad alias", 0);
  }

  function finding(path: FieldPath, message: string, hint?: string): Problem {
    const nodes = path.map((_, index) => document.getIn(path.slice(0, path.length - index), true));
    const where = path.length === 0 ? "The file" : formatPath(path);
    return {
      code: "INVALID_CONFIG",
      message: `${where} ${message}`,
      hint,
      source: sourceAt(nodes.find(isNode)?.range?.[0] ?? 0),
    };
  }
  const refuse: Recipe["refuse"] = (path, message, hint) => void problems.push(finding(path, message, hint));
  const has: Recipe["has"] = (path) =>
    !["", "null", "~", null, undefined].includes(valueAt(root, path) as string);
  return {
    has,
    refuse,
    warn: (path, message) => void warnings.push(finding(path, message)),
    text(path) {
      const value = valueAt(root, path) ?? "";
      if (typeof value === "string") return value;
      refuse(path, "must be text.", "Put it in double quotes.");
      return "";
    },
    items(path) {
      const value = valueAt(root, path);
      if (isArray(value)) return value.map((_, index) => [...path, index]);
      if (has(path)) refuse(path, "must be a list.");
      return [];
    },
    isMap(path, known) {
      const value = valueAt(root, path);
      if (!isObject(value)) refuse(path, `must be a map of ${known.join(", ")}.`);
      else if (Object.keys(value).some((key) => !known.includes(key)))
        warnings.push(finding(path, "has a key that is ignored.", `The keys are ${known.join(", ")}.`));
      return isObject(value);
    },
  };
}
