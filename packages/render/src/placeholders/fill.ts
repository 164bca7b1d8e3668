import { isFlowNode, isPlain } from "./shapes.ts";
import { exactSpelling, fitsDoubleQuotes, fitsSingleQuotes, quoted } from "./spelling.ts";
import { scalarValue, type Token } from "./tokens.ts";

export const PLACEHOLDER = /\{\{([A-Z0-9_]+)\}\}/g;

/** One placeholder in a file. */
export interface Slot {
  readonly name: string;
  readonly start: number;
  readonly end: number;
  readonly value: string;
  /** What mlp would write here. */
  readonly spelling: string;
}

/** A token with placeholders, and the nearest text on each side that is no space or comment. */
export interface Site {
  readonly token: Token;
  readonly source: string;
  readonly slots: readonly Slot[];
  readonly before: string;
  readonly after: string;
}

/** `text` with each of the site's placeholders, in order, replaced. */
export function substitute(text: string, slots: readonly Slot[], spell: (slot: Slot) => string): string {
  const queue = slots.values();
  return text.replace(PLACEHOLDER, (whole) => {
    const { value: slot } = queue.next();
    return slot ? spell(slot) : whole;
  });
}

const asMlp = ({ spelling }: Slot) => spelling;
const asItIs = ({ value }: Slot) => value;

/**
 * The token with its values in: mlp's text where that is valid and stays inside the token, or else a scalar
 * that reads as the exact values. Undefined if there is neither.
 */
export function fill(site: Site): string | undefined {
  const { token, source, slots } = site;
  const text = substitute(source, slots, asMlp);
  switch (token.type) {
    case "comment":
      return text;
    case "double":
      if (/(?<!\\)(?:\\\\)*\\\{\{[A-Z0-9_]+\}\}/.test(source)) return undefined;
      return substitute(source, slots, ({ value, spelling }) =>
        fitsDoubleQuotes(spelling) ? spelling : exactSpelling(value),
      );
    case "single":
      if (slots.every(({ spelling }) => fitsSingleQuotes(spelling))) return text;
      return quoted(
        substitute(scalarValue("single", source), slots, (slot) =>
          fitsSingleQuotes(slot.spelling) ? slot.spelling.replaceAll("''", "'") : slot.value,
        ),
      );
    case "plain": {
      const bare = text.replace(/^[ \t]+|(?<![ \t])[ \t]+$/g, "");
      return fitsUnquoted(bare, site)
        ? bare
        : quoted(substitute(scalarValue("plain", source), slots, asItIs));
    }
    case "block":
      return fillBlock(site, text);
    case "other":
      return slots.every(({ value }) => /^[\w-]+$/.test(value)) ? text : undefined;
  }
}

const NO_KEY = /^(?:<<|~|null|Null|NULL)$/;

function fitsUnquoted(text: string, { token, source, before, after }: Site): boolean {
  const isKey = after === ":";
  // `[{{HOSTS}}]` asks for entries, where `[--host, {{HOST}}]` asks for one.
  const fillsBrackets = /^(?:\[\]|\{\})$/.test(before + after) && /^\{\{\w+\}\}$/.test(source);
  if (fillsBrackets && isFlowNode(before + text + after)) return true;
  if (text === "") return !isKey && (!token.inFlow || before === ":" || after === "]");
  if (isKey && (NO_KEY.test(text) || /^[[{]/.test(text))) return false;
  const [first = "", ...rest] = text.split(/[ \t]*\n\s*/);
  if (rest.length === 0) return isPlain(first, token) || isFlowNode(first);
  return !/\n *\t/.test(text) && isPlain(first, token) && rest.every((line) => isPlain(`and ${line}`, token));
}

/** A block takes its indentation from its first line, which a value can move or empty. */
function fillBlock({ source, slots }: Site, text: string): string {
  const [header = "", ...lines] = text.replace(/\n$/, "").split("\n");
  if (/^[|>][-+]?\d/.test(header)) return text;
  const indents = lines.map((line) => line.search(/[^ ]/));
  const first = indents.findIndex((indent) => indent >= 0);
  const indent = indents[first] ?? 0;
  const holds =
    lines[first]?.[indent] !== "\t" &&
    lines.every((line, index) =>
      index < first ? line.length <= indent : !/[^ ]/.test(line.slice(0, indent)),
    );
  if (first >= 0 && holds) return text;
  const end = source.endsWith("\n") ? "\n" : "";
  if (first < 0) return quoted(/^.\+/.test(header) ? "\n".repeat(lines.length) : "") + end;
  const inHeader = source.split("\n", 1)[0]?.match(PLACEHOLDER)?.length ?? 0;
  return quoted(substitute(scalarValue("block", source), slots.slice(inHeader), asMlp)) + end;
}
