import { invalidOption, type JsonObject } from "@davit/core";
import { align } from "./align.ts";
import type { Diff } from "./diff.ts";
import { hunks, type Row } from "./hunks.ts";
import { type Line, outline } from "./outline.ts";
import { yamlLines } from "./yaml.ts";

export interface FormatOptions {
  /** Unchanged lines around each change: 3 by default, `Infinity` for the whole object. */
  readonly context?: number;
  /** ANSI colours. Off by default. */
  readonly color?: boolean;
  /** Keeps this many lines, clips very long ones, and adds a line that counts the rest. No limit by default. */
  readonly maxLines?: number;
}

const COLORS = { "+": 32, "-": 31, "@": 36, " ": undefined };

/** Without this, one line of `binaryData` could fill a screen that `maxLines` was meant to spare. */
const LONGEST_LINE = 1000;

/** A unified diff of the two objects' YAML, with no file header and no final newline. Empty if nothing changes. */
export function formatDiff({ fields, before, after }: Diff, options: FormatOptions = {}): string {
  const { context = 3, color = false, maxLines = Number.POSITIVE_INFINITY } = options;
  requireCount("context", context);
  requireCount("maxLines", maxLines);
  if (fields.length === 0) return "";

  const rows = hunks(align(linesOf(before), linesOf(after)), context);
  const lines = rows.slice(0, maxLines).map(({ sign, text }) => {
    const line = (sign === "@" ? "" : sign) + (Number.isFinite(maxLines) ? clip(text) : text);
    return color && COLORS[sign] ? `\u001b[${COLORS[sign]}m${line}\u001b[39m` : line;
  });
  if (rows.length > maxLines) lines.push(summarise(rows.slice(maxLines)));
  return lines.join("\n");
}

/** One YAML document, as diffs show it. It masks nothing, so give it a diff's `before` or `after`. */
export function formatYaml(object: JsonObject): string {
  return `${yamlLines(object).join("\n")}\n`;
}

function linesOf(object: JsonObject | undefined): Line[] {
  return object ? outline(yamlLines(object)) : [];
}

function clip(text: string): string {
  if (text.length <= LONGEST_LINE) return text;
  const kept = text.slice(0, LONGEST_LINE).replace(/\p{Cs}$/u, "");
  return `${kept}… ${more(text.length - kept.length, "character")}`;
}

function summarise(omitted: readonly Row[]): string {
  const signed = (wanted: Row["sign"]) => omitted.filter(({ sign }) => sign === wanted).length;
  return `… ${more(omitted.length, "line")} (${signed("+")} added, ${signed("-")} removed)`;
}

function more(count: number, noun: string): string {
  return `${count} more ${noun}${count === 1 ? "" : "s"}`;
}

function requireCount(option: string, value: number): void {
  if (value >= 0 && Math.floor(value) === value) return;
  throw invalidOption(`${option} cannot be ${value}`, "Give a whole number of lines, zero or more.");
}
