import { durationMs } from "@davit/sdk";
import { InvalidArgumentError } from "commander";

/** A Go duration, in milliseconds. */
export function parseDuration(text: string): number {
  const ms = durationMs(text);
  if (ms === undefined) throw new InvalidArgumentError("Write a number with a unit, such as 90s, 5m or 1h30m.");
  return ms;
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
