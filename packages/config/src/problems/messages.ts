import leven from "leven";

const LONGEST_QUOTE = 100;

/** A user's text inside a message: short, on one line, and with no control character for the terminal. */
export function quote(text: string): string {
  return escapeControls(
    JSON.stringify(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text),
  );
}

export function escapeControls(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Cf}]/gu,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

const MAX_TYPOS = 2;

/** The known word that `word` is a misspelling of, if any. */
export function nearest(word: string, known: readonly string[]): string | undefined {
  const [best] = known
    .filter((candidate) => Math.abs(candidate.length - word.length) <= MAX_TYPOS)
    .map((candidate) => ({ candidate, typos: leven(word.toLowerCase(), candidate.toLowerCase()) }))
    .sort((left, right) => left.typos - right.typos);
  return best && best.typos <= MAX_TYPOS ? best.candidate : undefined;
}

/** The next step after an unknown word. */
export function suggest(word: string, known: readonly string[]): string {
  const meant = nearest(word, known);
  if (meant !== undefined) return `Did you mean ${meant}?`;
  return known.length === 0 ? "Remove it." : `Use one of: ${known.join(", ")}.`;
}
