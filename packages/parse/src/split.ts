import { endOfFlow, skipComments } from "./scan.ts";

/** One document's text, and its offset in the input. */
export interface Document {
  readonly text: string;
  readonly start: number;
}

const NOT_BLANK = /[^ \t\n\uFEFF]/g;

/**
 * Cuts the input at `---` and `...` lines, and between JSON objects, leaving out what holds only comments.
 * Documents are parsed apart, as kubectl does: one broken document then hides no problem in the next.
 */
export function* splitDocuments(text: string): Generator<Document> {
  const separator = /(?<![^\n])(?:---|\.\.\.)(?=[ \t\n#])/g;
  for (let start = 0; start < text.length; ) {
    const end = separator.exec(text)?.index ?? text.length;
    yield* splitObjects(text.slice(start, end), start);
    start = end + "---".length;
  }
}

function* splitObjects(text: string, offset: number): Generator<Document> {
  for (let start = 0; ; ) {
    const content = skipComments(text, NOT_BLANK, start);
    if (content === text.length) return;
    const end = text[content] === "{" && text[content + 1] !== "{" ? endOfFlow(text, content) : undefined;
    if (end === undefined) {
      const from = Math.max(start, text.lastIndexOf("\n", content) + 1);
      yield { text: text.slice(from), start: offset + from };
      return;
    }
    yield { text: text.slice(content, end), start: offset + content };
    start = end;
  }
}
