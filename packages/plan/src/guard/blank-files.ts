import type { Problem } from "@davit/core";
import type { AppInput } from "../input/wanted.ts";
import type { AppRecord } from "../model/record.ts";

// A blank file may be one that a failed step truncated, and what is pruned may be what was in it. That is not so if it
// was blank already when the app had nothing but its input.

const partsOf = (file: string) => file.split(/[\\/]/);
const endsIn = (file: string, end: string) => `/${partsOf(file).join("/")}`.endsWith(`/${end}`);
const isKnown = (file: string, { blank = [] }: AppRecord) => blank.some((end) => endsIn(file, end));

export function blankFileProblems(
  { blank = [] }: AppInput,
  record: AppRecord | undefined,
  pruned: number,
): Problem[] {
  return blank
    .filter((file) => pruned > 0 && !(record && isKnown(file, record)))
    .map((file) => ({
      code: "EMPTY_INPUT",
      message: `This has no objects, and the run would prune ${pruned} that may have been in it.`,
      hint: "Restore it or remove it. If it is meant to be blank, pass --allow-empty.",
      source: { file },
    }));
}

/**
 * What the record is to remember. A checkout moves between runs, so each file goes by the shortest end of its path that no
 * file with objects shares. `isWhole` says that no object of the app can have been in one of them.
 */
export function blankFilesOf(
  { blank = [], manifests }: AppInput,
  record: AppRecord,
  isWhole: boolean,
): string[] {
  const files = blank.length > 0 ? [...new Set(manifests.map(({ source }) => source.file))] : [];
  const ends = blank
    .filter((file) => isWhole || isKnown(file, record))
    .flatMap((file) => {
      const parts = partsOf(file);
      const candidates = parts.map((_, index) => parts.slice(-index - 1).join("/"));
      return candidates.find((end) => !files.some((other) => endsIn(other, end))) ?? [];
    });
  return [...new Set(ends)].sort();
}
