import { endOfFlow, lineEnd, search, skipComments } from "./scan.ts";
import type { Document } from "./split.ts";

/**
 * A List taken apart, so that the library never holds more than one item's events. A cut inside a quote or a
 * bracket leaves that unclosed, so a wrong cut is a syntax error and never a lost item.
 */
export interface CutList {
  /** The document with `[]` for its items, padded to keep all offsets. */
  readonly envelope: string;
  /** The offset of the `items` key. */
  readonly key: number;
  /** In a block list, each piece is a list of one item, with its dash. In JSON it is the item. */
  readonly pieces: Iterable<Document>;
}

/** Undefined unless the document has `items` at its top, as a block list or as a JSON array of objects. */
export function cutList(document: Document): CutList | undefined {
  return document.text.startsWith("{") ? cutJson(document) : cutBlock(document);
}

const ITEMS = /(?<![^\n])items: *(?: #.*)?\n/;
const NOT_BLANK = /[^ \t\n]/g;

function cutBlock({ text, start }: Document): CutList | undefined {
  const key = ITEMS.exec(text)?.index;
  if (key === undefined) return undefined;
  const from = lineEnd(text, key) + 1;
  const dash = skipComments(text, NOT_BLANK, from);
  if (!/^-\s/.test(text.slice(dash, dash + 2))) return undefined;
  const indent = dash - text.lastIndexOf("\n", dash) - 1;
  const end = Math.min(search(text, /\n(?=[^-\s#]|-\S)/g, dash) + 1, text.length);
  const nextItem = new RegExp(`\\n(?= {${indent}}-\\s)`, "g");

  function* pieces(): Generator<Document> {
    for (let at = dash - indent; at < end; ) {
      const next = Math.min(search(text, nextItem, at) + 1, end);
      yield { text: text.slice(at, next), start: start + at };
      at = next;
    }
  }
  const envelope = `${text.slice(0, key)}${"items: []".padEnd(end - key - 1)}\n${text.slice(end)}`;
  return { envelope, key, pieces: pieces() };
}

function cutJson({ text, start }: Document): CutList | undefined {
  const found = itemsKeyOf(text);
  if (found === undefined) return undefined;
  const opening = /"items"\s*:\s*\[/y;
  opening.lastIndex = found;
  if (!opening.test(text)) return undefined;
  const from = opening.lastIndex;
  const pieces: Document[] = [];
  let at = search(text, NOT_BLANK, from);
  while (text[at] === "{") {
    const end = endOfFlow(text, at);
    if (end === undefined) return undefined;
    pieces.push({ text: text.slice(at, end), start: start + at });
    at = search(text, NOT_BLANK, end);
    if (text[at] !== "," || pieces.length > MOST_PIECES) break;
    at = search(text, NOT_BLANK, at + 1);
  }
  if (text[at] !== "]") return undefined;
  return { envelope: text.slice(0, from).padEnd(at) + text.slice(at), key: found, pieces };
}

/** Bounds the memory for `[{},{},…]`. An input of ordinary size has no room for this many objects. */
const MOST_PIECES = 1_000_000;

function itemsKeyOf(text: string): number | undefined {
  let depth = 0;
  let found: number | undefined;
  endOfFlow(text, 0, (token, from) => {
    if (token === "open") depth++;
    else if (token === "close") depth--;
    else if (depth === 1 && text.startsWith('"items"', from)) found ??= from;
  });
  return found;
}
