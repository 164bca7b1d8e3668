import type { Source } from "@davit/core";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** Text with `\n` line ends and no byte order marks. Files joined with `cat` have a mark at the start of each. */
export function decode(content: Uint8Array | string): string {
  let text = typeof content === "string" ? content : legacyHookDecode(content);
  if (text.includes("\r")) text = replaceInSlices(text, /\r\n?/g, "\n");
  if (text.includes("\uFEFF")) text = replaceInSlices(text, /(?<![^\n])\uFEFF/g, "");
  // Like kubectl, so that a block of text at the end of the file ends in a line break.
  return text.endsWith("\n") ? text : `${text}\n`;
}

const SLICE = 1 << 16;

/** One `replace` over millions of matches needs many times the text's size in memory. */
function replaceInSlices(text: string, pattern: RegExp, replacement: string): string {
  const slices: string[] = [];
  for (let start = 0; start < text.length; ) {
    let end = start + SLICE;
    if (text[end] === "\n") end++;
    if (text[end] === "\uFEFF") end++;
    slices.push(text.slice(start, end).split(pattern).join(replacement));
    start = end;
  }
  return slices.join("");
}

/** One input's text. It turns offsets into lines by walking from the last one asked for, and keeps no index. */
export class SourceText {
  readonly file: string;
  readonly text: string;
  #line = 1;
  #start = 0;
  #end: number;

  /** `text` ends in a line break. */
  constructor(file: string, text: string) {
    this.file = file;
    this.text = text;
    this.#end = text.indexOf("\n");
  }

  sourceAt(offset: number): Required<Source> {
    const column = this.#seek(offset);
    return { file: this.file, line: this.#line, column: column + 1 };
  }

  lineAt(offset: number): string {
    this.#seek(offset);
    return this.text.slice(this.#start, this.#end);
  }

  #seek(offset: number): number {
    const target = Math.max(0, Math.min(offset, this.text.length - 1));
    for (; target > this.#end; this.#line++) {
      this.#start = this.#end + 1;
      this.#end = this.text.indexOf("\n", this.#start);
    }
    for (; target < this.#start; this.#line--) {
      this.#end = this.#start - 1;
      this.#start = this.#end === 0 ? 0 : this.text.lastIndexOf("\n", this.#end - 1) + 1;
    }
    return target - this.#start;
  }
}
