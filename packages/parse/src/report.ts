import { MASK, type Problem, type ProblemCode } from "@davit/core";
import { excerptOf, isStructuralKey, mayHoldSecret, printable } from "./excerpt.ts";
import type { Document } from "./split.ts";
import type { SourceText } from "./text.ts";

export interface Finding {
  readonly code: ProblemCode;
  readonly message: string;
  readonly hint: string;
}

/** Pass a function if the message is costly to make. It is not called once the list is full. */
type Wording = Finding | (() => Finding);

/** More than this are of no use to a reader, and a large broken input could have millions. */
const MOST_LISTED = 1000;

/** A run's problems or its warnings. Past the cap, a last entry says that the list is cut. */
export class ProblemList {
  readonly listed: Problem[] = [];

  get full(): boolean {
    return this.listed.length > MOST_LISTED;
  }

  /** Takes a message without its full stop. */
  add(problem: Problem): void {
    if (this.full) return;
    const cut = { message: `More follow, past the first ${MOST_LISTED}`, hint: "Mend those above first." };
    const entry = this.listed.length < MOST_LISTED ? problem : { ...problem, ...cut };
    this.listed.push({ ...entry, message: `${entry.message}.` });
  }
}

export interface Findings {
  readonly problems: ProblemList;
  readonly warnings: ProblemList;
}

const LONGEST_QUOTE = 60;

/** Adds a position and an excerpt to one document's problems, and masks what may be a Secret. */
export class Report {
  readonly #input: SourceText;
  readonly #document: Document;
  readonly #findings: Findings;
  #whole: Report | undefined;
  #secret: boolean | undefined;
  #failed = false;

  constructor(input: SourceText, document: Document, findings: Findings) {
    this.#input = input;
    this.#document = document;
    this.#findings = findings;
  }

  /** For one item of a List. Whether it may be a Secret is judged from the whole List. */
  forPiece(piece: Document): Report {
    const report = new Report(this.#input, piece, this.#findings);
    report.#whole = this;
    return report;
  }

  get failed(): boolean {
    return this.#failed;
  }

  /** Whether the document is, or could be, or could contain, a Secret. */
  get secret(): boolean {
    this.#secret ??= this.#whole?.secret ?? mayHoldSecret(this.#document.text);
    return this.#secret;
  }

  problem(offset: number, finding: Wording): void {
    this.#failed = true;
    this.#add(this.#findings.problems, offset, finding);
  }

  warning(offset: number, finding: Wording): void {
    this.#add(this.#findings.warnings, offset, finding);
  }

  /** A piece of the document, fit for a message. Even a key may be part of a value that lost its indentation. */
  quote(text: string): string {
    if (this.secret && !isStructuralKey(text)) return MASK;
    return printable(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);
  }

  lineOf(offset: number): number {
    return this.#input.sourceAt(this.#document.start + offset).line;
  }

  #add(list: ProblemList, offset: number, finding: Wording): void {
    if (list.full) return;
    const { start, text } = this.#document;
    const at = start + Math.min(offset, text.length - 1);
    const source = this.#input.sourceAt(at);
    // Several JSON documents may share a line, and the others may be Secrets.
    const lineStart = at - (source.column - 1);
    const from = Math.max(0, start - lineStart);
    const line = this.#input.lineAt(at).slice(from, start + text.length - lineStart);
    const excerpt = excerptOf(line, { column: source.column - from, secret: this.secret });
    list.add({ source, excerpt, ...(typeof finding === "function" ? finding() : finding) });
  }
}
