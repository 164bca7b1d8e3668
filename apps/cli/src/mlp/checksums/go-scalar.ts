// v2's checksums hash YAML text, so they depend on each choice that Go's sigs.k8s.io/yaml makes in printing a string.

const WORDS =
  /^(?:|~|null|Null|NULL|[yYnN]|yes|Yes|YES|no|No|NO|on|On|ON|off|Off|OFF|true|True|TRUE|false|False|FALSE|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/;
const BASE_60 = /^[-+]?\d[\d_]*(?::[0-5]?\d)+(?:\.[\d_]*)?$/;
const RADIX_INTEGER = /^([-+]?)(0x[\da-f]+|0o[0-7]+|0b[01]+)$/i;
const DECIMAL = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?$/i;
const CLOCK = String.raw`(?:[01]?\d|2[0-3]):[0-5]?\d:[0-5]?\d(?:[.,]\d+)?`;
const TIMESTAMP = new RegExp(
  String.raw`^(\d{4})-(\d\d?)-(\d\d?)(?:[Tt]${CLOCK}(?:Z|[-+]\d\d:\d\d)| +${CLOCK})?$`,
);

function readsAsOtherType(text: string): boolean {
  if (WORDS.test(text) || BASE_60.test(text) || isTimestamp(text)) return true;
  if (!/^[-+.\d]/.test(text) || (text.startsWith(".") && /(?<!\d)_|_(?!\d)/.test(text))) return false;
  const bare = text.replaceAll("_", "");
  const [, sign, digits] = RADIX_INTEGER.exec(bare.replace(/^0b([-+])/, "$10b")) ?? [];
  if (digits) return BigInt(digits) < (sign === "" ? 2n ** 64n : 2n ** 63n + (sign === "-" ? 1n : 0n));
  return DECIMAL.test(bare) && Number.isFinite(Number(bare));
}

function isTimestamp(text: string): boolean {
  const [, year, month = 0, day] = TIMESTAMP.exec(text)?.map(Number) ?? [];
  return (
    year !== undefined && new Date(Date.UTC(2000 + (year % 400), month - 1, day)).getUTCMonth() === month - 1
  );
}

/** What Go counts as unprintable, which includes tabs and emoji. */
const UNPRINTABLE = /[^\n -~\u00a0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/u;
const NEEDS_QUOTES = /^(?:[ #,[\]{}&*!|>'"%@`]|[-?:](?: |$)|---|\.\.\.)|:(?: |$)| #| $|[\u2028\u2029]/;

export function goScalar(text: string): string {
  const isSpecial = UNPRINTABLE.test(text) || / [\n\u2028\u2029]/.test(text);
  if (text.includes("\n")) return isSpecial || text.endsWith(" ") ? doubleQuoted(text) : literal(text);
  if (isSpecial || /[\u2028\u2029] /.test(text) || readsAsOtherType(text)) return doubleQuoted(text);
  if (!NEEDS_QUOTES.test(text)) return folded(text, "");
  return `${folded(text.replaceAll("'", "''"), "'").replace(/(?<=[\u2028\u2029])(?=[^\u2028\u2029])/g, INDENT)}'`;
}

const INDENT = "  ";
const WIDTH = 80;

/** Opens with `quote`, and breaks the line at the first space past the width. */
function folded(text: string, quote: string): string {
  let column = quote.length;
  const pieces = text.split(/( +|[\u2028\u2029])/).map((piece, index, all) => {
    const isAtEnd =
      (index === 1 && all[0] === "") || (index === all.length - 2 && all.at(-1) === "" && piece === " ");
    // Only double quotes can break a run of spaces, by escaping the second.
    const breaks = column > WIDTH && !isAtEnd && (piece === " " || (quote === '"' && piece.startsWith(" ")));
    const rest = piece.length > 1 ? `\\${piece.slice(1)}` : "";
    if (breaks) column = INDENT.length + rest.length;
    else column = /^[\u2028\u2029]$/.test(piece) ? INDENT.length : column + piece.length;
    return breaks ? `\n${INDENT}${rest}` : piece;
  });
  return quote + pieces.join("");
}

const ESCAPES = new Map(
  Object.entries({
    0: 0,
    a: 7,
    b: 8,
    t: 9,
    n: 10,
    v: 11,
    f: 12,
    r: 13,
    e: 27,
    '"': 34,
    "\\": 92,
    _: 0xa0,
    L: 0x2028,
    P: 0x2029,
  }).map(([letter, code]) => [code, letter]),
);

function doubleQuoted(text: string): string {
  // After a leading byte order mark, the library escapes every character.
  const special = text.startsWith("\ufeff")
    ? /./gsu
    : new RegExp(`${UNPRINTABLE.source}|["\\\\\n\u2028\u2029]`, "gu");
  const escaped = text.replace(special, (character) => {
    const code = character.codePointAt(0) ?? 0;
    const [letter, width] = code <= 0xff ? ["x", 2] : code <= 0xffff ? ["u", 4] : ["U", 8];
    return `\\${ESCAPES.get(code) ?? letter + code.toString(16).toUpperCase().padStart(width, "0")}`;
  });
  return `${folded(escaped, '"')}"`;
}

function literal(text: string): string {
  const indentation = /^[ \n\u2028\u2029]/.test(text) ? INDENT.length : "";
  const chomping = /(?:^|[\n\u2028\u2029])[\n\u2028\u2029]$/.test(text)
    ? "+"
    : /[\n\u2028\u2029]$/.test(text)
      ? ""
      : "-";
  return `|${indentation}${chomping}\n${text.replace(/^(?=.)/gm, INDENT)}`;
}
