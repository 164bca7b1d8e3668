import { endOfFlow, type FlowToken, lineEnd, placeholderAt, search } from "./scan.ts";

export interface Relaxed {
  /** As long as the original, so that an offset in one is the same place in the other. */
  readonly text: string;
  readonly placeholders: readonly (readonly [offset: number, placeholder: string])[];
  /** The brackets and quotes that run over several lines, or (without an `end`) are never closed. */
  readonly spans: readonly { readonly start: number; readonly end: number | undefined }[];
}

const NOT_SPACE = /[^ \t]/g;
const SPACE = /\s/g;
const KEY_END = /:(?=\s)|(?<=\s)#|\n/g;

/** Inside brackets, YAML 1.2 accepts `a:,`, `?a` and `!a,` but reads them otherwise than kubectl. */
const READ_OTHERWISE = /[^\s"']:[,\]}]|[[{,]\s*[?!]/;

/** Whether the library could misread this text even without an error. */
export function mustRelax(text: string): boolean {
  return READ_OTHERWISE.test(text);
}

/**
 * kubectl takes brackets and quotes continued at any indentation, tabs around brackets, `[-]`, `"a"#comment`
 * and `"\'"`, and the library does not. This overwrites those spots with what it accepts, so that it finds the
 * structure. Values are still read from the original.
 */
export function relax(text: string): Relaxed {
  return new Relaxer(text).run();
}

class Relaxer {
  readonly #text: string;
  readonly #pieces: string[] = [];
  readonly #placeholders: [number, string][] = [];
  readonly #spans: Relaxed["spans"][number][] = [];
  #copied = 0;
  /** The column of the last key or dash. */
  #parent = -1;

  constructor(text: string) {
    this.#text = text;
  }

  run(): Relaxed {
    for (let at = 0; at < this.#text.length; ) at = this.#line(at) + 1;
    const text = this.#pieces.join("") + this.#text.slice(this.#copied);
    return { text, placeholders: this.#placeholders, spans: this.#spans };
  }

  /** Passes over a line and those that continue its value. Returns the end of the last. */
  #line(lineStart: number): number {
    const text = this.#text;
    for (let at = lineStart; ; ) {
      const start = search(text, NOT_SPACE, at);
      const first = text[start];
      if (first === undefined || first === "\n" || first === "#") return lineEnd(text, start);
      if (this.#notePlaceholder(start)) return lineEnd(text, start);
      if (at > lineStart && "&![{".includes(first)) this.#overwrite(at, " ".repeat(start - at));
      if (first === "&" || first === "!") {
        at = search(text, SPACE, start);
        continue;
      }
      const isFlow = "\"'[{".includes(first);
      const isIndicator = "-?:".includes(first) && search(text, SPACE, start) === start + 1;
      const end = isIndicator ? start : isFlow ? this.#flow(start) : search(text, KEY_END, start);
      if (!isIndicator && text[end] !== ":") {
        return isFlow ? lineEnd(text, end) : this.#continuation(start, lineEnd(text, end));
      }
      this.#parent = startOfProperties(text, start, lineStart) - lineStart;
      at = end + 1;
    }
  }

  /** Text in a block, or unquoted, goes on for as long as it is indented. Brackets in it mean nothing. */
  #continuation(start: number, firstEnd: number): number {
    const text = this.#text;
    const header = /^[|>][-+\d]{0,2}(?=#)/.exec(text.slice(start, start + 4));
    if (header) this.#overwrite(start + header[0].length, " ".repeat(firstEnd - start - header[0].length));
    for (let end = firstEnd; ; ) {
      const content = search(text, NOT_SPACE, end + 1);
      if (content >= text.length) return text.length;
      if (text[content] !== "\n" && content - (end + 1) <= this.#parent) return end;
      end = lineEnd(text, content);
    }
  }

  /** Puts a bracketed or quoted value on one line. Returns the offset of what follows it. */
  #flow(start: number): number {
    const text = this.#text;
    const end = endOfFlow(text, start);
    if (end === undefined || text.slice(start, end).includes("\n")) this.#spans.push({ start, end });
    if (end === undefined) return text.length;
    let previous = start;
    endOfFlow(text, start, (token, from, to) => {
      this.#overwrite(previous, oneLine(text.slice(previous, from)));
      this.#overwrite(from, this.#relaxed(token, from, to));
      previous = to;
    });
    if (text[end] === "#") this.#overwrite(end, " ".repeat(lineEnd(text, end) - end));
    return search(text, NOT_SPACE, end);
  }

  #relaxed(token: FlowToken, from: number, to: number): string {
    const source = this.#text.slice(from, to);
    if (token === "comment") return " ".repeat(source.length);
    if (token === "open") this.#notePlaceholder(from);
    const joined = oneLine(source);
    if (token !== "plain") return source.startsWith('"') ? joined.replace(/\\[\\']/g, "__") : joined;
    // kubectl makes a map of `[?a]` and loses an item of `[!a, b]`. Nobody means that, so it is made an error.
    const isTrap = /^\?\S/.test(source) || (source.startsWith("!") && this.#text[to] === ",");
    return isTrap ? `@${joined.slice(1)}` : joined.replace(/^-$|:$/, "_");
  }

  #notePlaceholder(offset: number): boolean {
    const placeholder = this.#text[offset] === "{" && placeholderAt(this.#text, offset);
    if (placeholder) this.#placeholders.push([offset, placeholder]);
    return Boolean(placeholder);
  }

  #overwrite(offset: number, replacement: string): void {
    if (this.#text.startsWith(replacement, offset)) return;
    this.#pieces.push(this.#text.slice(this.#copied, offset), replacement);
    this.#copied = offset + replacement.length;
  }
}

function oneLine(text: string): string {
  return text.replace(/[\n\t]/g, " ");
}

/** A key's column is that of its anchor or tag, if it has one. */
function startOfProperties(text: string, keyStart: number, lineStart: number): number {
  const before = text.slice(Math.max(lineStart, keyStart - 200), keyStart);
  return keyStart - (/(?<!\S)(?:[&!]\S* +)+$/.exec(before)?.[0].length ?? 0);
}
