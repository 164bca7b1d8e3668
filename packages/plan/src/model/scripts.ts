import type { Scripts } from "@davit/core";

/** Calls a pure function that may need scripts. No lock could be renewed while one blocked the process. */
export async function runScripts<T>(
  scripts: Scripts | undefined,
  task: (scripts?: Scripts) => T,
): Promise<T> {
  return scripts?.run ? scripts.run(task) : task(scripts);
}
