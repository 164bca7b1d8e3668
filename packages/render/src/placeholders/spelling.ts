/** mlp chooses a value's escapes by the quotes that touch both braces, whatever YAML makes of those quotes. */
export type Quoting = '"' | "'" | "";

const SHORT_ESCAPES = new Map([
  ["\u0007", "\\a"],
  ["\b", "\\b"],
  ["\f", "\\f"],
  ["\n", "\\n"],
  ["\r", "\\r"],
  ["\t", "\\t"],
  ["\v", "\\v"],
]);

/** Go's escape for one character. YAML's double quotes read all of them. */
function escaped(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  const [letter, width] = code < 0x80 ? ["x", 2] : code <= 0xffff ? ["u", 4] : ["U", 8];
  return SHORT_ESCAPES.get(character) ?? `\\${letter}${code.toString(16).padStart(width, "0")}`;
}

/** JSON's escape for one character. */
export const unicodeEscape = (character: string) =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

const UNPRINTABLE = /[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/gu;
/** What YAML forbids, or takes for a line break. */
const FORBIDDEN = /(?!\t)[\p{Cc}\u2028\u2029\ufeff\ufffe\uffff]/gu;

/** The text that mlp puts in a placeholder's place. It is always one line. */
export function mlpSpelling(value: string, quoting: Quoting): string {
  const text = value.replace(quoting === "" ? FORBIDDEN : UNPRINTABLE, escaped);
  return quoting === '"' ? text.replaceAll('"', '\\"') : text;
}

/** The inside of a double-quoted scalar that reads as exactly `value`. */
export function exactSpelling(value: string): string {
  return value.replace(/["\\]/g, "\\$&").replace(UNPRINTABLE, escaped);
}

export function quoted(value: string): string {
  return `"${exactSpelling(value)}"`;
}

/** Those that kubectl reads, which leaves out `\/` and halves of surrogate pairs. */
const ESCAPE =
  /\\(?:[0abtnvfre "'\\N_LP\t]|x\p{AHex}{2}|(?:u|U0000)(?![dD][89a-fA-F])\p{AHex}{4}|U00(?:0[1-9a-fA-F]|10)\p{AHex}{4})/gu;

export function fitsDoubleQuotes(text: string): boolean {
  return !/["\\]/.test(text.replace(ESCAPE, ""));
}

export function fitsSingleQuotes(text: string): boolean {
  return !text.replaceAll("''", "").includes("'");
}
