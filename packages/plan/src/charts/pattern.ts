import { cached, searchFor } from "@davit/core";
import { BASE64, decode64, type Encoding, ENCODINGS, isEncodedText } from "./encodings.ts";

// Two renders of one text, taken apart into what the chart wrote and what it generated.

/** One generated value, however many copies it has. */
export interface Generated {
  /** As in the first render, and in the second. */
  readonly first: string;
  readonly second: string;
  /** Set once it is found to be made from another, as a hash or a longer text is. */
  madeOf?: Pattern;
}

export type Part = string | Generated | { readonly encoding: Encoding; readonly inner: Pattern };
export type Pattern = readonly Part[];

export const PEM = /-----BEGIN [A-Z\d ]+-----[^-]+-----END [A-Z\d ]+-----/;
export const BCRYPT = /\$2[aby]\$\d\d\$[./A-Za-z\d]{53}/;
const TIME =
  /(?:[A-Z][a-z]{2},? +|\d{1,4}[ /.T-]){0,4}\d\d:\d\d:\d\d(?:\.\d+)?(?: [+-]\d{4} \w+ m=[+\d.]+|(?: [A-Z]{3,4})? \d{4})?/;
const UUID = /(?<![A-Za-z\d])[\dA-Fa-f]{8}(?:-[\dA-Fa-f]{4}){3}-[\dA-Fa-f]{12}(?![A-Za-z\d])/;
const LIKE_BASE64 = new RegExp(`(?<base64>(?:(?!${UUID.source})[A-Za-z\\d+/]){12,}={0,2})`);
const WHOLE = new RegExp(
  [PEM, BCRYPT, TIME, UUID, LIKE_BASE64, /[^]/].map(({ source }) => source).join("|"),
  "g",
);
const SHORTEST_COPY = 4;
const SHORTEST_SHARED = 8;

const isSign = (word = "") => !/[A-Za-z\d]/.test(word);
/** One sign or letter, also in JSON's escape, beside a value may be in both renders by chance. */
const isShort = (word = "") => /^(?:.?|u00..)$/s.test(word);

/** Whether a value may have any sign, as `randAscii` does. Its quotes and escapes then differ between renders too. */
export const hasAnySign = ({ first, second }: Generated) =>
  /[^\w+/=.-]/.test(first + second) && ![PEM, BCRYPT, TIME].some((form) => form.test(first));

/** Words and single signs. A certificate, a time and the like are one word. */
export function wordsOf(text: string): string[] {
  const words: string[] = [];
  let plain = "";
  const flush = () => {
    for (const word of plain.match(/[A-Za-z\d]+|[^]/g) ?? []) words.push(word);
    plain = "";
  };
  for (const piece of text.match(WHOLE) ?? []) {
    const isWord = piece.length > 1 && (/[-$:]/.test(piece) || isEncodedText(piece));
    if (!isWord) plain += piece;
    else {
      flush();
      words.push(piece);
    }
  }
  flush();
  return words;
}

/** The first stretch of words in both texts that is too long for chance, without what is short at its ends. */
function sharedText(left: readonly string[], right: readonly string[]) {
  for (const [start, word] of left.entries())
    for (
      let other = isShort(word) ? -1 : right.indexOf(word);
      other >= 0;
      other = right.indexOf(word, other + 1)
    ) {
      let length = 1;
      while (start + length < left.length && left[start + length] === right[other + length]) length++;
      const words = left.slice(start, start + length);
      if (words.join("").replace(/u00../g, "").length < SHORTEST_SHARED) continue;
      return {
        starts: [start, other],
        words: words.slice(0, words.findLastIndex((one) => !isShort(one)) + 1),
      };
    }
  return undefined;
}

/** The first random bytes in base64 that have a sign. Both renders may have that sign by chance, so it divides nothing. */
function randomBytesIn(first: string, second: string) {
  const [left = [], right = []] = [first, second].map((render) =>
    [...render.matchAll(WHOLE)].flatMap(({ 0: text, index, groups }) =>
      groups?.base64
        ? { text, before: render.slice(0, index), after: render.slice(index + text.length) }
        : [],
    ),
  );
  if (left.length !== right.length) return undefined;
  for (const [index, one] of left.entries()) {
    const other = right[index];
    if (other?.text.length !== one.text.length || one.text.length % 4 !== 0) continue;
    if (!/[+/=]/.test(one.text + other.text) || [one.text, other.text].every(isEncodedText)) continue;
    // A path looks the same, but has a word that is in both.
    const words = other.text.split(/[+/=]/);
    if (!one.text.split(/[+/=]/).some((word) => word.length > 1 && words.includes(word)))
      return [one, other] as const;
  }
  return undefined;
}

/** Makes the patterns of one chart, in which equal values are one. */
export class Patterns {
  readonly #values = new Map<string, Generated>();

  /** `isEncoded` says that the text is base64, as a Secret's data is. */
  of(first: string, second: string, isEncoded = false): Pattern {
    if (first === second) return [first];
    if ((isEncoded || first.length >= 12) && isEncodedText(first) && isEncodedText(second))
      return [{ encoding: BASE64, inner: this.of(decode64(first), decode64(second)) }];
    const [one, other] = randomBytesIn(first, second) ?? [];
    if (one && other)
      return [
        ...this.of(one.before, other.before),
        this.#word(one.text, other.text),
        ...this.of(one.after, other.after),
      ].filter(Boolean);
    const [left, right] = [wordsOf(first), wordsOf(second)];
    if (left.length === 1 && right.length === 1) return [this.#word(first, second)];
    if (
      left.length === right.length &&
      left.every((word, index) => word === right[index] || !(isSign(word) || isSign(right[index])))
    )
      return this.#aligned(left, right);
    const [above, below] = [first, second].map((text) => text.split(new RegExp(`(${PEM.source}|\\n)`)));
    if (above && above.length > 1 && above.length === below?.length)
      return above.flatMap((line, index) => this.of(line, below[index] ?? ""));
    return this.#between(left, right);
  }

  /** Words that differ and are only joined by a sign make one value. */
  #aligned(left: readonly string[], right: readonly string[]): Pattern {
    const parts: Part[] = [];
    const differs = (index: number) => left[index] !== right[index];
    for (let start = 0, end = 1; start < left.length; start = end++) {
      while (differs(start) && /^[-+/_.]$/.test(left[end] ?? "") && differs(end + 1)) end += 2;
      const [first = "", second = ""] = [left, right].map((words) => words.slice(start, end).join(""));
      parts.push(...(end - start > 1 ? [this.#word(first, second)] : this.of(first, second)));
    }
    return parts;
  }

  /** A value that has signs in it is all that lies between what both renders have. */
  #between(left: readonly string[], right: readonly string[]): Pattern {
    const shortest = Math.min(left.length, right.length) - 1;
    let [head, tail] = [0, 0];
    while (head < shortest && left[head] === right[head]) head++;
    while (head + tail < shortest && left.at(-1 - tail) === right.at(-1 - tail)) tail++;
    const around = () => [left.slice(0, head).join(""), left.slice(left.length - tail).join("")] as const;
    const middleOf = (words: readonly string[]) => words.slice(head, words.length - tail);
    // So few signs are as likely to be the value's own.
    if (around().join("").length <= 2) [head, tail] = [0, 0];
    if (hasAnySign({ first: middleOf(left).join(""), second: middleOf(right).join("") })) {
      const shared = sharedText(middleOf(left), middleOf(right));
      if (shared) {
        const [one = [], other = []] = [left, right].map((words, side) => {
          const start = head + (shared.starts[side] ?? 0);
          return [words.slice(0, start), words.slice(start + shared.words.length)].map((some) =>
            some.join(""),
          );
        });
        return [
          ...this.of(one[0] ?? "", other[0] ?? ""),
          shared.words.join(""),
          ...this.of(one[1] ?? "", other[1] ?? ""),
        ];
      }
      while (head > 0 && isShort(left[head - 1])) head--;
      while (tail > 0 && isShort(left.at(-tail))) tail--;
    }
    const [before, after] = around();
    return [before, this.#word(middleOf(left).join(""), middleOf(right).join("")), after].filter(Boolean);
  }

  #word(first: string, second: string): Part {
    // A certificate is the same one at any indentation.
    const [, lineEnd] = /^-----BEGIN [A-Z\d ]+-----((?:\s|\\n)+)/.exec(first) ?? [];
    if (!lineEnd || lineEnd === "\n")
      return cached(this.#values, `${first}\0${second}`, () => ({ first, second }));
    const decode = (text: string) => text.replaceAll(lineEnd, "\n");
    const encoding = { encode: (text: string) => text.replaceAll("\n", lineEnd), decode };
    return { encoding, inner: [this.#word(decode(first), decode(second))] };
  }

  /** Finds which values are made from others. */
  settle(): void {
    const sources: { value: Generated; encoding: Encoding; first: string; second: string }[] = [];
    const all = [...this.#values.values()].sort((left, right) => left.first.length - right.first.length);
    for (const value of all)
      for (const encoding of value.first.length >= SHORTEST_COPY ? ENCODINGS : [])
        sources.push({
          value,
          encoding,
          first: encoding.encode(value.first),
          second: encoding.encode(value.second),
        });
    const sourcesIn = searchFor(sources, ({ first }) => first);
    const explain = (whole: Generated, first: string, second: string): Pattern => {
      const source = sourcesIn(first).find(
        (one) => second.includes(one.second) && !valuesIn([one.value]).includes(whole),
      );
      if (!source) return first === whole.first ? [whole] : this.of(first, second);
      const [at, other] = [first.indexOf(source.first), second.indexOf(source.second)];
      return [
        ...explain(whole, first.slice(0, at), second.slice(0, other)),
        { encoding: source.encoding, inner: [source.value] },
        ...explain(whole, first.slice(at + source.first.length), second.slice(other + source.second.length)),
      ];
    };
    // What is left over of a value becomes a value of its own, which the loop then reaches.
    for (const value of this.#values.values()) {
      const pattern = PEM.test(value.first) ? [value] : explain(value, value.first, value.second);
      if (pattern[0] !== value) value.madeOf = pattern;
    }
  }
}

/** The text, with each value as `valueOf` gives it. */
export function fill(pattern: Pattern, valueOf: (value: Generated) => string): string {
  const textOf = (part: Part): string => {
    if (typeof part === "string") return part;
    if ("inner" in part) return part.encoding.encode(fill(part.inner, valueOf));
    return part.madeOf ? fill(part.madeOf, valueOf) : valueOf(part);
  };
  return pattern.map(textOf).join("");
}

/** The values that a text is made from. */
export function valuesIn(pattern: Pattern): Generated[] {
  return pattern.flatMap((part) =>
    typeof part === "string"
      ? []
      : "inner" in part
        ? valuesIn(part.inner)
        : part.madeOf
          ? valuesIn(part.madeOf)
          : [part],
  );
}
