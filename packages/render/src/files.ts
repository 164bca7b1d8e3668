import { randomUUID } from "node:crypto";
import { chmod, mkdir, readdir, readFile, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { compareText, DavitError, type Problem } from "@davit/core";

export interface TextFile {
  readonly path: string;
  readonly text: string;
}

export const YAML_FILE = /\.ya?ml$/i;

export function codeOf(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : "unknown error";
}

export function unreadableInput(file: string, message: string, hint: string): Problem {
  return { code: "UNREADABLE_INPUT", message, hint, source: { file } };
}

export function unreadable(file: string, error: unknown): Problem {
  const code = codeOf(error);
  if (code !== "ENOENT")
    return unreadableInput(file, `It cannot be read (${code}).`, "Check what it is, and its owner and mode.");
  const hint = "Check the path, and that the step that writes it succeeded.";
  return unreadableInput(file, "There is no such file or folder.", hint);
}

/** Undefined if the bytes are not UTF-8. */
export function textOf(bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

export async function readText(
  path: string,
  read = (): Promise<Uint8Array> => readFile(path),
): Promise<TextFile | Problem> {
  try {
    const text = textOf(await read());
    if (text !== undefined && !text.includes("\0")) return { path, text };
    return unreadableInput(path, "It is not UTF-8 text.", "Save it as UTF-8.");
  } catch (error) {
    return unreadable(path, error);
  }
}

/** The names of a folder's own YAML files, in order. macOS resource forks and Emacs locks are left out. */
export async function yamlFilesIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  return entries
    .filter((entry) => !entry.isDirectory() && YAML_FILE.test(entry.name) && !/^\.[_#]/.test(entry.name))
    .map(({ name }) => name)
    .sort(compareText);
}

/** Writes every file or, if one cannot be written, changes none. Missing folders are made, `folder` too. */
export async function writeFiles(
  files: readonly TextFile[],
  { folder }: { folder?: string } = {},
): Promise<void> {
  const staged: { temporary: string; target: string }[] = [];
  const streams: TextFile[] = [];
  let current = folder ?? "";
  try {
    if (folder !== undefined) await mkdir(folder, { recursive: true });
    for (const { path, text } of files) {
      current = path;
      const existing = await stat(path).catch(() => undefined);
      if (existing?.isDirectory()) throw Object.assign(new Error(), { code: "EISDIR" });
      // Renaming over /dev/stdout or a pipe would replace it.
      if (existing && !existing.isFile()) {
        streams.push({ path, text });
        continue;
      }
      const target = existing ? await realpath(path) : path;
      await mkdir(dirname(target), { recursive: true });
      const temporary = join(dirname(target), `.davit-${randomUUID()}.tmp`);
      staged.push({ temporary, target });
      await writeFile(temporary, text, { flag: "wx", mode: existing?.mode });
      if (existing) await chmod(temporary, existing.mode);
    }
    for (const { temporary, target } of staged) await rename(temporary, (current = target));
    for (const { path, text } of streams) await writeFile((current = path), text);
  } catch (error) {
    await Promise.allSettled(staged.map(({ temporary }) => rm(temporary, { force: true })));
    throw new DavitError({
      code: "UNWRITABLE_OUTPUT",
      message: `It cannot be written (${codeOf(error)}).`,
      hint: "Check the permissions, and that no file is where a folder belongs, or the reverse.",
      source: { file: current },
    });
  }
}
