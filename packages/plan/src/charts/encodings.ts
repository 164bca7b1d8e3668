import { createHash } from "node:crypto";

export interface Encoding {
  readonly encode: (text: string) => string;
  /** A hash has none. */
  readonly decode?: (text: string) => string;
}

const encode64 = (text: string) => Buffer.from(text).toString("base64");
export const decode64 = (text: string) => Buffer.from(text, "base64").toString();
export const BASE64: Encoding = { encode: encode64, decode: decode64 };

const inJson = (text: string) => JSON.stringify(text).slice(1, -1);

function encode32(text: string): string {
  const bits = [...Buffer.from(text)].map((byte) => byte.toString(2).padStart(8, "0")).join("");
  const signs = (bits.match(/.{1,5}/g) ?? []).map(
    (five) => "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"[parseInt(five.padEnd(5, "0"), 2)],
  );
  return signs.join("").padEnd(8 * Math.ceil(signs.length / 8), "=");
}

const hash = (name: string, length?: number): Encoding => ({
  encode: (text) => createHash(name).update(text).digest("hex").slice(0, length),
});

/** What templates do to a value. Each is tried in this order. */
export const ENCODINGS: readonly Encoding[] = [
  { encode: (text) => text, decode: (text) => text },
  BASE64,
  { encode: encode32 },
  {
    encode: (text) => new URLSearchParams({ text }).toString().slice(5),
    decode: (text) => new URLSearchParams(`a=${text}`).get("a") ?? "",
  },
  { encode: inJson },
  { encode: (text) => inJson(text).replace(/[<>&]/g, (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`) },
  { encode: (text) => text.toLowerCase() },
  { encode: (text) => text.toUpperCase() },
  ...["sha512", "sha256", "sha1"].map((name) => hash(name)),
  ...[63, 48, 40, 32, 24, 20, 16, 12, 10, 8].map((length) => hash("sha256", length)),
];

export function isEncodedText(text: string): boolean {
  const decoded = decode64(text);
  return encode64(decoded) === text && !/[^\P{Cc}\s]/u.test(decoded);
}
