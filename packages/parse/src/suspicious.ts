import type { Scalar } from "./scalar.ts";

interface Surprise {
  readonly written: RegExp;
  /** Fields in which this spelling is the usual one. */
  readonly usualIn?: RegExp;
}

const SURPRISES: readonly Surprise[] = [
  // A country code, or an axis named y.
  { written: /^(?:y|n|yes|no|on|off)$/i },
  // A postcode or an account number.
  { written: /^[-+]?0[\d_]+$/, usualIn: /mode$|umask$|permissions?$/i },
  // A version.
  { written: /^\d+\.\d*0$/, usualIn: /^(?:cpu|memory)$|\.cpu$/ },
  // A short commit hash.
  { written: /^\d+e\d+$/i, usualIn: /^(?:cpu|memory|storage)$/ },
];

/** Whether an unquoted scalar that did not stay a string was probably meant as one. */
export function isSuspicious(text: string, value: Scalar, field: string): boolean {
  if (/^\d{19,}$/.test(text)) return typeof value === "number";
  return SURPRISES.some(({ written, usualIn }) => written.test(text) && !usualIn?.test(field));
}

const COMMENT = /(?<![^\s,{[])\/[/*]/;
const LIKE_JSON = /^\s*(?:[{[]\s*["{]|(?:[{[]\s*)?\/[/*])/;
const TEXT_OR_COMMENT = new RegExp(
  String.raw`"[^"\\]*(?:\\.[^"\\]*)*"|'[^'\n]*'|#.*|(${COMMENT.source})`,
  "g",
);

/** Where a JSON document has a comment in JavaScript's style, which YAML would read as text. */
export function commentInJson(text: string): number | undefined {
  if (!LIKE_JSON.test(text) || !COMMENT.test(text)) return undefined;
  for (const match of text.matchAll(TEXT_OR_COMMENT)) if (match[1]) return match.index;
  return undefined;
}
