import { stripVTControlCharacters } from "node:util";

/** Makes a container's or a controller's text fit for one line of a terminal. Indentation stays. */
export function terminalLine(text: string, limit: number): string {
  const line = stripVTControlCharacters(text.slice(0, 4 * limit))
    .replaceAll("\t", "  ")
    .replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]+/gu, " ")
    .trimEnd();
  return line.length > limit ? `${line.slice(0, limit - 1)}…` : line;
}
