import { diffArrays } from "diff";
import type { Line } from "./outline.ts";

export interface Edit extends Line {
  readonly sign: " " | "-" | "+";
}

/** Myers' algorithm is quadratic in the number of edits. A count bounds it the same way on every machine. */
const MOST_EDITS = 1000;

interface Candidate {
  readonly index: number;
  readonly id: number;
}

/** Every line of both versions, in order, as kept, removed or added. */
export function align(before: readonly Line[], after: readonly Line[]): Edit[] {
  const edits: Edit[] = [];
  let [from, to] = [0, 0];
  const changeUpTo = (oldEnd: number, newEnd: number) => {
    for (const line of before.slice(from, oldEnd)) edits.push({ ...line, sign: "-" });
    for (const line of after.slice(to, newEnd)) edits.push({ ...line, sign: "+" });
  };
  for (const [oldIndex, newIndex] of commonLines(before, after)) {
    changeUpTo(oldIndex, newIndex);
    edits.push({ ...(after[newIndex] as Line), sign: " " });
    [from, to] = [oldIndex + 1, newIndex + 1];
  }
  changeUpTo(before.length, after.length);
  return edits;
}

function commonLines(before: readonly Line[], after: readonly Line[]): [number, number][] {
  // Lines only match within the same field, or every `type: string` of a CRD would match every other.
  const ids = new Map<string, number>();
  const identify = ({ text, within }: Line, index: number): Candidate => {
    const key = `${within.filter((step) => typeof step === "string").join(".")}\n${text}`;
    const id = ids.get(key) ?? ids.size;
    ids.set(key, id);
    return { index, id };
  };
  const [oldLines, newLines] = [before.map(identify), after.map(identify)];
  // A line that one side lacks is a change for certain. Without those, even a rewrite leaves little to search.
  const [old, next] = [alsoIn(oldLines, newLines), alsoIn(newLines, oldLines)];

  const runs = diffArrays(idsOf(old), idsOf(next), { maxEditLength: MOST_EDITS }) ?? commonEnds(old, next);
  const common: [number, number][] = [];
  let [from, to] = [0, 0];
  for (const { count, added, removed } of runs) {
    for (let offset = 0; !added && !removed && offset < count; offset++) {
      common.push([(old[from + offset] as Candidate).index, (next[to + offset] as Candidate).index]);
    }
    if (!added) from += count;
    if (!removed) to += count;
  }
  return common;
}

function idsOf(lines: readonly Candidate[]): number[] {
  return lines.map(({ id }) => id);
}

function alsoIn(lines: readonly Candidate[], others: readonly Candidate[]): Candidate[] {
  const present = new Set(idsOf(others));
  return lines.filter(({ id }) => present.has(id));
}

/** A true diff, if not the shortest: all that lies between the common start and the common end is replaced. */
function commonEnds(
  old: readonly Candidate[],
  next: readonly Candidate[],
): { count: number; added?: boolean; removed?: boolean }[] {
  const shorter = Math.min(old.length, next.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head]?.id === next[head]?.id) head++;
  while (head + tail < shorter && old.at(-1 - tail)?.id === next.at(-1 - tail)?.id) tail++;
  return [
    { count: head },
    { count: old.length - head - tail, removed: true },
    { count: next.length - head - tail, added: true },
    { count: tail },
  ];
}
