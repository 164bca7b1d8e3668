import { delimiter, isAbsolute, join } from "node:path";
import { sync as isExecutable } from "isexe";
import type { Environment } from "../options.ts";

/** Relative entries are passed over, so that a checked-out repository cannot supply the program. */
export function findInPath(name: string, { PATH = "" }: Environment): string | undefined {
  const directories = PATH.split(delimiter).filter((directory) => isAbsolute(directory));
  return directories
    .map((directory) => join(directory, name))
    .find((path) => isExecutable(path, { ignoreErrors: true }));
}
