import type { Problem, Source } from "@davit/core";
import type { Environment } from "../programs.ts";
import { fill, PLACEHOLDER, type Site, type Slot, substitute } from "./fill.ts";
import { isBlockCollection } from "./shapes.ts";
import { mlpSpelling } from "./spelling.ts";
import { brokenDocuments, type Token, tokensOf } from "./tokens.ts";

export interface VariableOptions {
  /** By default, the process's own. */
  readonly env?: Environment | undefined;
  /** Tried in order before each name, and then the name alone. The first that is set wins, even if empty. */
  readonly prefixes?: readonly string[] | undefined;
}

/** With any problem, `text` is empty. No problem or warning holds a value. */
export interface Interpolated {
  readonly text: string;
  readonly problems: Problem[];
  readonly warnings: Problem[];
}

interface Edit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** Fills the `{{NAME}}` placeholders of a YAML text. Values are not searched for placeholders of their own. */
export function interpolateText(
  template: string,
  options: VariableOptions & { readonly file?: string } = {},
): Interpolated {
  if (template.search(PLACEHOLDER) < 0) return { text: template, problems: [], warnings: [] };
  const text = template.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  const at = (offset: number) => sourceAt(text, offset, options.file ?? "<input>");
  const { slots, problems } = lookUp(text, options, at);
  const warnings: Problem[] = [];
  if (problems.length > 0) return { text: "", problems, warnings };
  if (/^\{\{\w+\}\}$/.test(text.trim())) return { text: slots[0]?.value ?? "", problems, warnings };

  // A word of the same length stands in for each placeholder, so that the lexer sees the file's own structure.
  const masked = text.replace(PLACEHOLDER, (whole) => "n".repeat(whole.length));
  const spliced = splicedLines(text, sitesOf(text, tokensOf(masked), slots));
  const skeleton = edited(
    masked,
    spliced.map((edit) => ({ ...edit, text: " ".repeat(edit.end - edit.start) })),
  );
  const broken = brokenDocuments(skeleton);
  const taken = new Set(spliced.map(({ start }) => start));

  const edits = sitesOf(
    text,
    tokensOf(skeleton),
    slots.filter(({ start }) => !taken.has(start)),
  ).flatMap((site) => {
    const { start, end } = site.token;
    const brokenDocument = broken.find((document) => start < document.end && end > document.start);
    const filled = brokenDocument ? fillWithoutContext(site) : fill(site);
    const name = site.slots.map((slot) => `{{${slot.name}}}`).join(", ");
    if (filled === undefined)
      problems.push(
        brokenDocument ? inBrokenYaml(name, at(brokenDocument.error)) : unplaceable(name, at(start)),
      );
    else if (site.token.type !== "double" && site.token.type !== "comment")
      warnings.push(
        ...site.slots
          .filter((slot) => losesLineBreaks(slot, text, filled))
          .map((slot) => flattened(slot, at(slot.start))),
      );
    return filled === undefined ? [] : { start, end, text: filled };
  });
  const result = edited(
    text,
    [...spliced, ...edits].sort((left, right) => left.start - right.start),
  );
  if (spliced[0] && problems.length === 0 && brokenDocuments(result).length > broken.length)
    problems.push(misfit(at(spliced[0].start)));
  return { text: problems.length > 0 ? "" : result, problems, warnings };
}

function lookUp(
  text: string,
  { env = process.env, prefixes = [] }: VariableOptions,
  at: (offset: number) => Source,
) {
  const slots: Slot[] = [];
  const missing = new Map<string, Problem>();
  for (const { 0: whole, 1: name = "", index: start } of text.matchAll(PLACEHOLDER)) {
    const names = [...prefixes.map((prefix) => prefix + name), name];
    const value = names.map((variable) => env[variable]).find((found) => typeof found === "string");
    const end = start + whole.length;
    const quote = text[start - 1];
    const quoting = (quote === '"' || quote === "'") && text[end] === quote ? quote : "";
    if (value !== undefined) slots.push({ name, start, end, value, spelling: mlpSpelling(value, quoting) });
    else if (!missing.has(name))
      missing.set(name, {
        code: "MISSING_VARIABLE",
        message: `${whole} has no value.`,
        hint: `Set ${names.join(" or ")}.`,
        source: at(start),
      });
  }
  return { slots, problems: [...missing.values()] };
}

function sitesOf(text: string, tokens: readonly Token[], slots: readonly Slot[]): Site[] {
  const isContent = ({ type, start, end }: Token) =>
    type !== "comment" && text.slice(start, end).trim() !== "";
  const neighbour = (index: number, step: number) => {
    for (let next = index + step, token = tokens[next]; token; next += step, token = tokens[next])
      if (isContent(token)) return text.slice(token.start, token.end);
    return "";
  };
  let next = 0;
  return tokens.flatMap((token, index) => {
    const first = next;
    while ((slots[next]?.start ?? Number.POSITIVE_INFINITY) < token.end) next++;
    if (next === first) return [];
    const source = text.slice(token.start, token.end);
    return {
      token,
      source,
      slots: slots.slice(first, next),
      before: neighbour(index, -1),
      after: neighbour(index, 1),
    };
  });
}

/** A placeholder that has a line to itself may stand for entries of the map or list around it, or for none. */
function splicedLines(text: string, sites: readonly Site[]): Edit[] {
  return sites.flatMap(({ token, slots }) => {
    const edits: Edit[] = [];
    for (const { start, end, value } of token.type === "plain" && !token.inFlow ? slots : []) {
      const indent = text.slice(text.lastIndexOf("\n", start) + 1, start);
      const leads = text.slice(edits.at(-1)?.end ?? token.start, start).trim() === "";
      const isAlone = /^ *$/.test(indent) && /^[ \t]*(?:\n|$| #)/.test(text.slice(end, end + 200));
      const lines = value.replaceAll("\r\n", "\n").trimEnd();
      if (!leads || !isAlone || (lines !== "" && !isBlockCollection(lines))) break;
      edits.push({ start, end, text: lines.replaceAll("\n", `\n${indent}`) });
    }
    return edits;
  });
}

/** Where the context is unknown, only a value that means the same in every context can go. */
function fillWithoutContext({ source, slots }: Site): string | undefined {
  const isInert = slots.every(({ value }) => /^(?:[\w/](?:[\w./+=@:-]*[\w./+=@-])?)$/.test(value));
  return isInert ? substitute(source, slots, ({ value }) => value) : undefined;
}

/** Between double quotes in a block, as in embedded JSON, `\n` is what the author wants. */
function losesLineBreaks({ start, value }: Slot, text: string, filled: string): boolean {
  return value.includes("\n") && text[start - 1] !== '"' && !filled.startsWith('"');
}

function edited(text: string, edits: readonly Edit[]): string {
  const pieces = edits.map((edit, index) => text.slice(edits[index - 1]?.end ?? 0, edit.start) + edit.text);
  return pieces.join("") + text.slice(edits.at(-1)?.end ?? 0);
}

function sourceAt(text: string, offset: number, file: string): Source {
  const lines = text.slice(0, offset).split("\n");
  return { file, line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
}

const inBrokenYaml = (name: string, source: Source): Problem => ({
  code: "SYNTAX",
  message: `The YAML is not well formed here, so the value of ${name} cannot be placed safely.`,
  hint: "Mend the syntax, and indent the later lines of quoted text and of [lists].",
  source,
});

const unplaceable = (name: string, source: Source): Problem => ({
  code: "SUSPICIOUS_VALUE",
  message: `The value of ${name} would change the YAML around it.`,
  hint: "Keep placeholders out of anchors and tags, and double a backslash that comes before one.",
  source,
});

const misfit = (source: Source): Problem => ({
  code: "SUSPICIOUS_VALUE",
  message: "A placeholder on a line of its own has a value that does not fit the map or list around it.",
  hint: "Put the placeholder in double quotes if its value is text.",
  source,
});

const flattened = ({ name }: Slot, source: Source): Problem => ({
  code: "SUSPICIOUS_VALUE",
  message: `The line breaks in the value of {{${name}}} become a backslash and an n here, as with mlp.`,
  hint: "To keep them, make the placeholder a value of its own, in double quotes.",
  source,
});
