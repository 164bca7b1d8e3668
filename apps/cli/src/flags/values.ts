import { InvalidArgumentError } from "commander";

const UNIT_MS = new Map([
  ["ns", 1e-6],
  ["us", 1e-3],
  ["µs", 1e-3],
  ["ms", 1],
  ["s", 1000],
  ["m", 60_000],
  ["h", 3_600_000],
]);
const PART = /(\d+\.?\d*|\.\d+)(ns|us|µs|ms|s|m|h)/gy;

/** A Go duration, in milliseconds. */
export function parseDuration(text: string): number {
  if (text === "0") return 0;
  const parts = [...text.matchAll(PART)];
  if (text === "" || parts.map(([whole]) => whole).join("") !== text) {
    throw new InvalidArgumentError("Write a number with a unit, such as 90s, 5m or 1h30m.");
  }
  return parts.reduce((sum, [, amount, unit = ""]) => sum + Number(amount) * (UNIT_MS.get(unit) ?? 0), 0);
}

export function parseCount(text: string): number {
  if (!/^[1-9]\d{0,5}$/.test(text)) throw new InvalidArgumentError("Write a whole number, 1 or more.");
  return Number(text);
}

/** An unset variable in a script arrives as "", and must not fall back to some other cluster or namespace. */
export function parseText(text: string): string {
  if (text === "") throw new InvalidArgumentError("It is empty. Is a variable unset?");
  return text;
}

export function collect(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, parseText(text)];
}

export function parseBoolean(text: string): boolean | undefined {
  if (/^(1|t|T|true|True|TRUE)$/.test(text)) return true;
  return /^(0|f|F|false|False|FALSE)$/.test(text) ? false : undefined;
}
