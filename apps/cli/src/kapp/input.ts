import { loadInput } from "@davit/sdk";
import { readingOf } from "../terminal.ts";
import type { Context } from "./context.ts";

/** Exactly the files that kapp reads, in its order. If davit skipped one, it would prune that file's objects. */
export const FOLDERS = {
  hidden: true,
  linkedFolders: false,
  extensions: [".yaml", ".yml", ".json"],
  kustomizations: "read",
  order: "path",
} as const;

export async function load(files: readonly string[], { io, ui }: Context) {
  const { warnings, ...loaded } = await loadInput({
    files,
    ...readingOf(files, io),
    folders: FOLDERS,
  });
  ui.warnOf(warnings);
  return loaded;
}
