const IN_DOUBLE_QUOTES = /["\\]/g;
const PLAIN_END = /[,[\]{}]|:(?=\s)|(?<=\s)#/g;
const TOKEN_START = /[^ \t\n,:]/g;
const PROPERTY_END = /[\s,[\]{}]/g;

/** The offset of the first match at or after `from`, or else the text's length. A match is one character. */
export function search(text: string, pattern: RegExp, from: number): number {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex - 1 : text.length;
}

export function lineEnd(text: string, from: number): number {
  const end = text.indexOf("\n", from);
  return end < 0 ? text.length : end;
}

/** As `search`, but passes over comments. */
export function skipComments(text: string, pattern: RegExp, from: number): number {
  let at = search(text, pattern, from);
  while (text[at] === "#") at = search(text, pattern, lineEnd(text, at));
  return at;
}

/** The number of matches, counted no further than one past `most`. */
export function count(text: string, pattern: RegExp, most = Infinity): number {
  let found = 0;
  for (pattern.lastIndex = 0; found <= most && pattern.test(text); ) found++;
  return found;
}

// Formatters rewrite an unquoted {{NAME}} as { { NAME } }.
const PLACEHOLDER = /\{ ?\{[^\n{}]{0,200}(?:\} ?\})?/y;

/** The template placeholder that starts at this offset, if one does. */
export function placeholderAt(text: string, offset: number): string | undefined {
  PLACEHOLDER.lastIndex = offset;
  return PLACEHOLDER.exec(text)?.[0];
}

export type FlowToken = "quoted" | "comment" | "plain" | "open" | "close";

/**
 * The offset just past the bracketed or quoted value at `start`, or undefined if it is never closed.
 * This only finds an extent: whether the inside is valid is for the YAML library to say.
 */
export function endOfFlow(
  text: string,
  start: number,
  visit?: (token: FlowToken, from: number, to: number) => void,
): number | undefined {
  let depth = 0;
  for (let at = start; at < text.length; ) {
    const [token, end] = tokenAt(text, at);
    visit?.(token, at, Math.min(end, text.length));
    if (end > text.length) return undefined;
    if (token === "open") depth++;
    if (token === "close") depth--;
    if (depth === 0) return end;
    at = search(text, TOKEN_START, end);
  }
  return undefined;
}

function tokenAt(text: string, at: number): [FlowToken, number] {
  switch (text[at]) {
    case "[":
    case "{":
      return ["open", at + 1];
    case "]":
    case "}":
      return ["close", at + 1];
    case "#":
      return ["comment", lineEnd(text, at)];
    case "!":
    case "&":
      return ["plain", search(text, PROPERTY_END, at)];
    case '"': {
      let end = search(text, IN_DOUBLE_QUOTES, at + 1);
      while (text[end] === "\\") end = search(text, IN_DOUBLE_QUOTES, end + 2);
      return ["quoted", end + 1];
    }
    case "'": {
      let end = text.indexOf("'", at + 1);
      while (end >= 0 && text[end + 1] === "'") end = text.indexOf("'", end + 2);
      return ["quoted", (end < 0 ? text.length : end) + 1];
    }
    default:
      return ["plain", search(text, PLAIN_END, at + 1)];
  }
}
