import { formatPath } from "@davit/core";
import type { Edit } from "./align.ts";
import { escapeUnprintable } from "./yaml.ts";

export interface Row {
  readonly sign: Edit["sign"] | "@";
  readonly text: string;
}

/** The changed lines with their context, each run under a header that names the field of its first change. */
export function hunks(edits: readonly Edit[], context: number): Row[] {
  const spans: { start: number; end: number; first: Edit }[] = [];
  for (const [index, edit] of edits.entries()) {
    if (edit.sign === " ") continue;
    const [start, end] = [Math.max(0, index - context), index + context + 1];
    const last = spans.at(-1);
    if (last && start <= last.end) last.end = end;
    else spans.push({ start, end, first: edit });
  }

  let [position, oldLine, newLine] = [0, 0, 0];
  return spans.flatMap(({ start, end, first }): Row[] => {
    const body = edits.slice(start, end);
    const oldCount = body.filter(({ sign }) => sign !== "+").length;
    const newCount = body.filter(({ sign }) => sign !== "-").length;
    const [oldStart, newStart] = [oldLine + start - position, newLine + start - position];
    [position, oldLine, newLine] = [end, oldStart + oldCount, newStart + newCount];
    const field = escapeUnprintable(formatPath(first.within));
    const header = `@@ -${range(oldStart, oldCount)} +${range(newStart, newCount)} @@ ${field}`.trimEnd();
    return [{ sign: "@", text: header }, ...body];
  });
}

/** By the format's convention, an empty range names the line before it. */
function range(linesBefore: number, count: number): string {
  return `${count === 0 ? linesBefore : linesBefore + 1},${count}`;
}
