import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { compareText, DavitError, type Problem, throwIfAny } from "@davit/core";
import { checkName } from "@davit/inventory";
import type { AppId } from "@davit/plan";

const MANIFEST = /\.(ya?ml|json)$/i;

/** One app `GROUP-FOLDER` for each subfolder, in the byte order of their names. Hidden entries are passed over. */
export async function findMembers(
  group: AppId,
  directory: string,
): Promise<{ app: AppId; files: string[] }[]> {
  const problems: Problem[] = [];
  const unreadable = (file: string) => (error: NodeJS.ErrnoException) => {
    const message = `It cannot be read (${error.code ?? error.message}).`;
    const hint = "Check the path and its permissions.";
    problems.push({ code: "UNREADABLE_INPUT", message, hint, source: { file } });
  };

  const members = [];
  const names = (await readdir(directory).catch(unreadable(directory))) ?? [];
  for (const name of names.filter((other) => !other.startsWith(".")).sort(compareText)) {
    const file = join(directory, name);
    // A link is followed, and a broken one is refused: passing over a member would delete it.
    const found = await stat(file).catch(unreadable(file));
    if (found?.isDirectory()) {
      try {
        members.push({ app: checkName({ ...group, name: `${group.name}-${name}` }), files: [file] });
      } catch (error) {
        if (!(error instanceof DavitError)) throw error;
        problems.push(...error.problems.map((problem) => ({ ...problem, source: { file } })));
      }
    } else if (found && MANIFEST.test(name)) {
      const message = "This manifest is in the group's folder itself, so no member would deploy it.";
      const hint = "Move it into a subfolder.";
      problems.push({ code: "INVALID_MANIFEST", message, hint, source: { file } });
    }
  }
  throwIfAny(problems);
  return members;
}
