export type Scalar = null | boolean | number | bigint | string;

function spellings(words: string, value: Scalar): [string, Scalar][] {
  return words.split(" ").map((word) => [word, value]);
}

const WORDS = new Map([
  ...spellings("y Y yes Yes YES on On ON true True TRUE", true),
  ...spellings("n N no No NO off Off OFF false False FALSE", false),
  ...spellings(" ~ null Null NULL", null),
  ...spellings(".inf .Inf .INF +.inf +.Inf +.INF", Number.POSITIVE_INFINITY),
  ...spellings("-.inf -.Inf -.INF", Number.NEGATIVE_INFINITY),
  ...spellings(".nan .NaN .NAN", Number.NaN),
]);
const LONGEST_WORD = 5;

const LONGEST_NUMBER = 10_000;
const NUMBER_START = /^[-+.\d]/;
const SMALL_INTEGER = /^(?:0|[1-9]\d{0,14})$/;
const INTEGER = /^([-+]?)(0x[\da-f]+|0o?[0-7]+|0b[01]+|[1-9]\d*|0)$/i;
const FLOAT = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?$/i;
const STRAY_UNDERSCORE = /(?<!\d)_|_(?!\d)/;
const INT64_LIMIT = 2n ** 63n;

/** The value that kubectl gives an unquoted scalar: YAML 1.1 with Go's numbers, without dates or base 60. */
export function resolvePlain(text: string): Scalar {
  const word = text.length <= LONGEST_WORD ? WORDS.get(text) : undefined;
  if (word !== undefined) return word;
  if (!NUMBER_START.test(text) || text.length > LONGEST_NUMBER) return text;
  if (SMALL_INTEGER.test(text)) return Number(text);
  const integer = integerOf(text);
  if (integer === undefined) return exact(floatOf(text)) ?? text;
  return isInt64(integer) && !Number.isSafeInteger(Number(integer)) ? integer : Number(integer);
}

function isInt64(value: bigint): boolean {
  return value >= -INT64_LIMIT && value < INT64_LIMIT;
}

function integerOf(text: string): bigint | undefined {
  const bare = text.replaceAll("_", "").replace(/^0b([-+])(?=[01])/, "$10b");
  const [, sign, digits] = INTEGER.exec(bare) ?? [];
  if (digits === undefined) return undefined;
  const literal = digits.replace(/^0(?=\d)/, "0o");
  const value = sign === "-" ? -BigInt(literal) : BigInt(literal);
  return isInt64(value) || (sign === "" && value < 2n * INT64_LIMIT) ? value : undefined;
}

function floatOf(text: string): number | undefined {
  if (text.startsWith(".") && STRAY_UNDERSCORE.test(text)) return undefined;
  const bare = text.replaceAll("_", "");
  return FLOAT.test(bare) && Number.isFinite(Number(bare)) ? Number(bare) : undefined;
}

/** A large whole float reaches the server as an integer, and comes back from it as one. */
function exact(float: number | undefined): number | bigint | undefined {
  if (float === 0) return 0;
  if (float === undefined || Math.abs(float) <= Number.MAX_SAFE_INTEGER || Math.abs(float) >= 2 ** 63) {
    return float;
  }
  return BigInt(String(float));
}

/** The JSON key that kubectl makes of a scalar written as `text`. A null has none. */
export function keyOf(value: Scalar, text: string): string | undefined {
  if (value === null) return undefined;
  if (typeof value === "string" || typeof value === "boolean") return String(value);
  if (SMALL_INTEGER.test(text)) return text;
  const integer = integerOf(text);
  return integer === undefined ? formatFloat32(floatOf(text) ?? Number(value)) : String(integer);
}

/** The fewest digits that identify the nearest 32-bit float, in the layout of Go's `%g`. */
function formatFloat32(value: number): string {
  const single = Math.fround(value);
  if (Number.isNaN(single)) return ".nan";
  if (!Number.isFinite(single)) return single > 0 ? ".inf" : "-.inf";
  if (Object.is(single, -0)) return "-0";
  // Up to six digits survive a normal 32-bit float, so trying fewer would find the same number.
  let digits = Math.abs(single) < 2 ** -126 ? 1 : 6;
  while (Math.fround(Number(single.toPrecision(digits))) !== single) digits++;
  const shortest = Number(single.toPrecision(digits));
  const exponent = Number(shortest.toExponential().split("e")[1]);
  if (exponent >= -4 && exponent < 6) return String(shortest);
  return shortest.toExponential().replace(/e([-+])(\d)$/, "e$10$2");
}

const BASE64 = /^[A-Za-z\d+/]*={0,2}$/;

function resolveIf(fits: (value: Scalar, text: string) => boolean) {
  return (text: string) => {
    const value = resolvePlain(text);
    return fits(value, text) ? value : undefined;
  };
}

/** What each known tag makes of a scalar: undefined if the text does not fit it. Other tags give a string. */
export const TAGS = new Map<string, (text: string) => Scalar | undefined>([
  ["!", (text) => text],
  ["!!str", (text) => text],
  ["!!timestamp", (text) => text],
  ["!!null", resolveIf((value) => value === null)],
  ["!!bool", resolveIf((value) => typeof value === "boolean")],
  ["!!int", resolveIf((value, text) => typeof value !== "string" && integerOf(text) !== undefined)],
  [
    "!!float",
    (text) => {
      const value = resolvePlain(text);
      return typeof value === "bigint" ? exact(Number(value)) : typeof value === "number" ? value : undefined;
    },
  ],
  [
    "!!binary",
    (text) => {
      const bare = text.replaceAll("\n", "");
      return bare.length % 4 === 0 && BASE64.test(bare) ? Buffer.from(bare, "base64").toString() : undefined;
    },
  ],
]);
