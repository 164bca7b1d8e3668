import { DavitError, isConfigDocument, loadManifests, type Plan } from "@davit/sdk";
import { problemLines } from "../output/problems.ts";
import type { Io } from "../terminal.ts";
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

/** Touching stdin opens it, so it is only handed on if it is named. */
function stdinFor(files: readonly string[], io: Io): AsyncIterable<Uint8Array> | undefined {
  return files.includes("-") ? (io.stdin as AsyncIterable<Uint8Array>) : undefined;
}

export async function load(files: readonly string[], { io, ui }: Context) {
  const options = {
    stdin: stdinFor(files, io),
    signal: io.signal,
    folders: FOLDERS,
    nameless: isConfigDocument,
  };
  const { problems, warnings, ...loaded } = await loadManifests(files, options);
  if (problems.length > 0) throw new DavitError(problems);
  ui.log.lines(...problemLines(warnings, "warning", ui.log));
  return loaded;
}

/** `--diff-filter` plans twice, and a pipe can be read only once. The SDK then sees no files, so blank ones are judged here. */
export async function inputOf(context: Context<typeof DEPLOY>) {
  const { flags, io } = context;
  if (flags["diff-filter"] === "") return { options: { files: flags.file, stdin: stdinFor(flags.file, io) } };
  const { manifests, blank } = await load(flags.file, context);
  function check({ changes }: Plan): void {
    const isRisky = blank.length > 0 && manifests.length > 0 && changes.some(({ op }) => op === "delete");
    if (!isRisky || flags["allow-empty"]) return;
    throw new DavitError(
      blank.map((file) => ({
        code: "EMPTY_INPUT",
        message: "This has no objects, and the run would prune some that may have been in it.",
        hint: "Restore it or remove it. If it is meant to be blank, pass --allow-empty.",
        source: { file },
      })),
    );
  }
  return { options: { resources: manifests }, check };
}
