import { fill, type Generated, hasAnySign, type Part, type Pattern, PEM, wordsOf } from "./pattern.ts";

type Hole = Exclude<Part, string>;

/** What stands in a live text where the pattern has generated values. The text around them may have changed. */
export function liveValuesIn(pattern: Pattern, live: string): (readonly [Generated, string])[] {
  const [holes, texts]: [Hole[], string[]] = [[], [""]];
  for (const part of pattern) {
    if (typeof part === "string") texts.push(`${texts.pop()}${part}`);
    else {
      holes.push(part);
      texts.push("");
    }
  }
  const samples = holes.map((hole) => fill([hole], ({ first }) => first));
  const shapes = holes.map((hole) => ("inner" in hole ? undefined : shapeOf(hole)));
  const found =
    inPlace(texts, samples, shapes, live) ??
    shapes.map((shape, index) => bySurroundings(texts, samples, index, shape, live));
  return holes.flatMap((hole, index) => {
    const text = found[index];
    if (!text) return [];
    if ("inner" in hole)
      return hole.encoding.decode ? liveValuesIn(hole.inner, hole.encoding.decode(text)) : [];
    return hole.madeOf ? liveValuesIn(hole.madeOf, text) : [[hole, text] as const];
  });
}

const CHARACTER = String.raw`(?:\\u[\da-f]{4}|\\.|''|.)`;
const escaped = (text: string) => text.replace(/[^\w\s]/g, "\\$&");

/** A value that may have any sign is known by its length alone, apart from quotes and escapes. */
function shapeOf(value: Generated): string | undefined {
  if (!hasAnySign(value)) return undefined;
  const { length } = value.first.match(new RegExp(CHARACTER, "g")) ?? [];
  return `${CHARACTER}{${Math.max(1, length - 4)},${value.first.length + 2}}`;
}

/** Undefined unless all of the chart's own text is as it was. */
function inPlace(
  texts: readonly string[],
  samples: readonly string[],
  shapes: readonly (string | undefined)[],
  live: string,
): string[] | undefined {
  const [head = "", tail = ""] = [texts[0], texts.at(-1)];
  if (!live.startsWith(head) || !live.slice(head.length).endsWith(tail)) return undefined;
  let rest = live.slice(head.length, live.length - tail.length);
  const values: string[] = [];
  for (const [index, sample] of samples.entries()) {
    const next = index === samples.length - 1 ? undefined : (texts[index + 1] ?? "");
    const end =
      next === undefined
        ? rest.length
        : rest.startsWith(next, sample.length)
          ? sample.length
          : rest.indexOf(next);
    const value = rest.slice(0, end);
    // It must not swallow what the chart has dropped beside it.
    const isAlone = head + tail === "" && samples.length === 1;
    const fits = new RegExp(`^${shapes[index] ?? "[^\\s,;&]*"}$`).test(value);
    const isPlausible = isAlone || PEM.test(sample) || value.length === sample.length || fits;
    if (end < 0 || !isPlausible) return undefined;
    values.push(value);
    rest = rest.slice(end + (next?.length ?? 0));
  }
  return values;
}

/** The one place in the live text that has the same words before it, if no other value has those. */
function bySurroundings(
  texts: readonly string[],
  samples: readonly string[],
  index: number,
  shape: string | undefined,
  live: string,
) {
  const rendered = texts.map((text, at) => text + (samples[at] ?? "")).join("");
  const [sample = "", before = "", after = ""] = [samples[index], texts[index], texts[index + 1]];
  const only = (candidates: readonly string[]) =>
    new Set(candidates).size === 1 ? candidates[0] : undefined;
  const [kind] = /^-----BEGIN [A-Z\d ]+/.exec(sample) ?? [];
  if (kind) {
    const [own = [], present = []] = [rendered, live].map((text) =>
      (text.match(new RegExp(PEM, "g")) ?? []).filter((block) => block.startsWith(kind)),
    );
    return own.length === present.length ? present[own.indexOf(sample)] : undefined;
  }
  const next = shape ? `${escaped(wordsOf(after)[0] ?? "")}\\b` : escaped(after.charAt(0));
  const end = /^\n|^$/.test(after) ? "$" : `(?=${next})`;
  const value = shape
    ? `(?=${escaped(sample.charAt(0))})(${shape})${end === "$" ? "" : `(?<=${escaped(sample.slice(-1))})`}${end}`
    : `(.{${sample.length}}|[^\\s,;&]+?)${end}`;
  const matching = (source: string, text = live) =>
    [...text.matchAll(new RegExp(source, "gm"))].map(([, found = ""]) => found);
  // From the widest lead to the narrowest: with the lines above, the line alone, and its last few words.
  const lines = before.slice(-500).split("\n");
  const words = wordsOf(lines.at(-1) ?? "");
  for (const lead of [
    ...[8, 6, 5, 4, 3, 2].map((count) => lines.slice(-count).join("\n")),
    ...[words.length, 12, 6, 3].map((count) => words.slice(-count).join("")),
  ]) {
    const source = `(?<![A-Za-z\\d_])${escaped(lead.replace(/^[^A-Za-z\d]+/, ""))}${value}`;
    const found = /[A-Za-z\d]/.test(lead) && only(matching(source, rendered)) && only(matching(source));
    if (found) return found;
  }
  // On a line of its own, as a URL is, a word of the same length between the same signs will do.
  const isOneLine =
    [live, texts.join("")].every((text) => !text.trim().includes("\n")) &&
    before !== "" &&
    /^[A-Za-z\d]{8,}$/.test(sample);
  const source = `${escaped(before.slice(-1))}([A-Za-z\\d]{${sample.length}})${end}`;
  return isOneLine && only(matching(source, rendered)) ? only(matching(source)) : undefined;
}
