import { basename } from "node:path";
import type { Io } from "./terminal.ts";

interface FrontEnd {
  readonly name: string;
  readonly summary: string;
  readonly load: () => Promise<{ run(args: readonly string[], io: Io): Promise<number> }>;
}

/** Other tools' command lines. Each is loaded only when it is asked for. */
export const FRONT_ENDS: readonly FrontEnd[] = [
  { name: "kapp", summary: "run a command line of Carvel's kapp", load: () => import("./kapp/run.ts") },
  { name: "mlp", summary: "run a command line of Mia-Platform's mlp", load: () => import("./mlp/run.ts") },
];

/** The suffix of a release file, as in `kapp-linux-amd64`. */
const PLATFORM = /(-(linux|darwin|windows)-\w+)?(\.exe)?$/;

/** The arguments of a process. Started through a link named like a front end, they begin with that name. */
export function argumentsOf([, script = "", ...args]: readonly string[]): string[] {
  const program = basename(script).replace(PLATFORM, "");
  return FRONT_ENDS.some(({ name }) => name === program) ? [program, ...args] : args;
}
