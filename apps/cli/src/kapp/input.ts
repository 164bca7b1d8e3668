import { loadInput } from "@davit/sdk";
import { stdinFor } from "../terminal.ts";
import type { Context } from "./context.ts";
import type { DEPLOY } from "./flags/changing.ts";

/** Exactly the files that kapp reads, in its order: one that it deployed and davit passed over would be pruned. */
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
    stdin: stdinFor(files, io),
    signal: io.signal,
    folders: FOLDERS,
  });
  ui.warnOf(warnings);
  return loaded;
}

/** `--diff-filter` plans twice, and a pipe can be read only once. */
export async function inputOf(context: Context<typeof DEPLOY>) {
  const { flags, io } = context;
  return flags["diff-filter"] === ""
    ? { files: flags.file, stdin: stdinFor(flags.file, io) }
    : load(flags.file, context);
}
