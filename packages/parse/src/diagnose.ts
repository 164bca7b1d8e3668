import type { ErrorCode, YAMLError } from "yaml";
import { loadYaml } from "#lazy-yaml";
import { lineEnd, search } from "./scan.ts";
import type { Relaxed } from "./relax.ts";
import type { Report } from "./report.ts";

type Wording = readonly [message: string, hint: string];
type Explanation = readonly [offset: number, wording: Wording];

const NOT_SPACE = /[^ ]/g;

const QUOTE = "If this is text, put it in quotes.";
const INVALID: Wording = [
  "This is not valid YAML or JSON",
  "Check the indentation, quotes and brackets here and on the line above.",
];
const UNCLOSED: Wording = [
  "This quote or bracket is never closed",
  "Close it, and check that the input is whole.",
];
const MISALIGNED: Wording = [
  "This line is not indented like those around it",
  "Line it up with the keys or items that it belongs with.",
];
const OUTDENTED: Wording = [
  "This line is indented less than the first line of the document",
  "Start all the top-level keys in the same column, or put a `---` line above this one.",
];
const NESTED: Wording = ["A value runs into another `key:`", `Put each key on a line of its own. ${QUOTE}`];

// The library's own messages quote the input, which may be a Secret. Only its codes and places are used.
const WORDING: Partial<Record<ErrorCode, Wording>> = {
  TAB_AS_INDENT: ["A tab is used for indentation", "Indent with spaces."],
  BAD_DQ_ESCAPE: ["This backslash escape is not valid", "Double the backslash, or use single quotes."],
  BAD_SCALAR_START: ["An unquoted value cannot start with this character", QUOTE],
  BAD_ALIAS: ["An alias or anchor has no name", QUOTE],
  BAD_INDENT: MISALIGNED,
  BLOCK_AS_IMPLICIT_KEY: NESTED,
  MULTILINE_IMPLICIT_KEY: [
    "This line is not a `key: value` pair",
    "Add the colon and a space, or indent it.",
  ],
  MISSING_CHAR: ["A colon, comma, dash or space is missing here", INVALID[1]],
};

/** Errors that an earlier error cannot have caused. */
const INDEPENDENT = new Set<ErrorCode>(["TAB_AS_INDENT", "BAD_DQ_ESCAPE", "BAD_SCALAR_START"]);

/** Mistakes that can be recognised from the line at which parsing stopped. */
const COMMON_MISTAKES: readonly (readonly [RegExp, Wording])[] = [
  [/^(?:<{7}|={7}|>{7})/, ["This is a leftover merge conflict", "Resolve the conflict."]],
  [/\{%/, ["This template statement was not rendered", "Render the template first."]],
  [/^<!doctype html|^<html/i, ["This is a web page", "Name the URL of the raw file."]],
  [/^```/, ["This is a Markdown code fence", "Remove this line."]],
  [/(?<!\S)\/[/*](?:\s|$)/, ["Comments start with `#` in YAML, and JSON has none", "Remove the comment."]],
  [/(?<=^|[ :-])\u00A0/, ["This is a no-break space", "Replace it with an ordinary space."]],
  [/^%/, ["YAML directives are not supported, as in kubectl", "Remove this line."]],
  [
    /^(?:-{4,}|--| +---)\s*$/,
    ["This is not a document separator", "Write exactly `---`, with no indentation."],
  ],
  [/(?![\t\x85])\p{Cc}/u, ["This line holds a control character", "Remove it, or write it as an escape."]],
];

/**
 * Explains why the fast parser stopped at `offset`. With `thorough`, `yaml` is asked, which names the cause
 * and carries on past it.
 */
export function diagnose(relaxed: Relaxed, offset: number, thorough: boolean, report: Report): void {
  for (const [at, [message, hint]] of explain(relaxed, offset, thorough)) {
    report.problem(at, { code: "SYNTAX", message, hint });
  }
}

function explain({ text, spans }: Relaxed, offset: number, thorough: boolean): Explanation[] {
  const lineStart = startOfLine(text, offset);
  // An unclosed quote ends at the next quote, so the parser stops later than the mistake.
  const closesLate = (start: number, end: number) =>
    /["']/.test(text.charAt(start)) && start >= lineStart && end <= offset;
  const open = spans.find(({ start, end }) => (end === undefined ? start <= offset : closesLate(start, end)));
  if (open) return [[open.start, UNCLOSED]];
  const indentAt = (start: number) => search(text, NOT_SPACE, start) - start;
  if (indentAt(lineStart) < indentAt(0)) return [[offset, OUTDENTED]];

  const [first = [offset, INVALID], ...others] = thorough ? askYaml(text, offset) : [];
  return [commonMistake(text, first[0]) ?? commonMistake(text, offset) ?? first, ...others];
}

function commonMistake(text: string, offset: number): Explanation | undefined {
  const start = startOfLine(text, offset);
  const line = text.slice(start, lineEnd(text, start));
  const found = COMMON_MISTAKES.find(([pattern]) => pattern.test(line));
  return found && [start + line.search(found[0]), found[1]];
}

function startOfLine(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf("\n", Math.min(offset, text.length - 1) - 1) + 1;
}

function askYaml(text: string, stoppedAt: number): Explanation[] {
  const found = new Map<number, Explanation>();
  for (const { code, pos } of errorsOf(text).toSorted((left, right) => left.pos[0] - right.pos[0])) {
    if (found.size > 0 && !INDEPENDENT.has(code)) continue;
    // A key that is indented too far reads as the rest of the value above, which is where `yaml` points.
    const overshot = code === "BLOCK_AS_IMPLICIT_KEY" && lineEnd(text, pos[0]) < stoppedAt;
    const at = search(text, NOT_SPACE, overshot ? startOfLine(text, stoppedAt) : pos[0]);
    const line = lineEnd(text, at);
    if (!found.has(line)) found.set(line, [at, overshot ? MISALIGNED : (WORDING[code] ?? INVALID)]);
  }
  return [...found.values()];
}

function errorsOf(text: string): YAMLError[] {
  try {
    return loadYaml().parseDocument(text, { schema: "failsafe", uniqueKeys: false, prettyErrors: false })
      .errors;
  } catch (error) {
    // Past the first error, nothing has checked the depth, and `yaml` recurses.
    if (error instanceof RangeError) return [];
    throw error;
  }
}
