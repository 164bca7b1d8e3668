import { delimiter, isAbsolute, join } from "node:path";
import { sync as isExecutable } from "isexe";

export type Environment = Readonly<Record<string, string | undefined>>;

/** Where `name` is on the PATH of `env`. Relative entries are passed over: a checkout must not supply programs. */
export function findProgram(name: string, env: Environment): string | undefined {
  const file = process.platform === "win32" ? `${name}.exe` : name;
  return (env.PATH ?? env.Path ?? "")
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, file))
    .find((path) => isExecutable(path, { ignoreErrors: true }));
}
