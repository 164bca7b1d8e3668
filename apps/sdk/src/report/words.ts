const COLORS = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, magenta: 35, cyan: 36 };

export type Color = keyof typeof COLORS;

/** Characters that drive a terminal, or reorder or break a line. */
const CONTROL = /(?![\t\n])[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** Text from a file or the cluster, with every control character but tab and newline spelled out. */
export function printable(text: string): string {
  return text.replace(CONTROL, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** As `printable`, for text that must not start a line of its own. */
export function oneLine(text: string): string {
  return printable(text).replace(/[\t\n]/g, " ");
}

/** In an ANSI colour. */
export function paint(text: string, color: Color): string {
  return `\u001b[${COLORS[color]}m${text}\u001b[0m`;
}

/** `oneLine`, broken at spaces. A longer word stays whole, so that it can be copied. */
export function wrap(text: string, width = Number.POSITIVE_INFINITY): string[] {
  const flat = oneLine(text);
  if (flat.length <= width) return [flat];
  const lines: string[] = [];
  for (const word of flat.split(" ")) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + 1 + word.length <= width) lines[lines.length - 1] += ` ${word}`;
    else lines.push(word);
  }
  return lines;
}

/** `a, b, c and 7 more`. */
export function abridged(items: readonly string[], most = 5): string {
  return items.length <= most + 1
    ? items.join(", ")
    : `${items.slice(0, most).join(", ")} and ${items.length - most} more`;
}
