import { DavitError } from "@davit/core";
import { buildFailure } from "./kustomize-failure.ts";
import { type Environment, findProgram, runProgram } from "./programs.ts";

export interface KustomizeOptions {
  /** Where the program is looked for, and what it runs with. By default, the process's own. */
  readonly env?: Environment | undefined;
  /** Further flags of `kustomize build`, such as `--enable-helm`. */
  readonly flags?: readonly string[] | undefined;
  /** Gets the program's notes on deprecated fields. */
  readonly onWarning?: ((text: string) => void) | undefined;
  readonly signal?: AbortSignal | undefined;
}

/** In order of preference. */
const BUILDERS = [
  { name: "kustomize", verb: "build" },
  { name: "kubectl", verb: "kustomize" },
] as const;

const MOST_BYTES = 256 << 20;

/** The whole output of `kustomize build`, or else of `kubectl kustomize`. A failed build gives none of it. */
export async function kustomize(directory: string, options: KustomizeOptions = {}): Promise<string> {
  const { env = process.env, flags = [], onWarning, signal } = options;
  const builder = BUILDERS.map((each) => ({ ...each, path: findProgram(each.name, env) })).find(
    ({ path }) => path,
  );
  if (!builder?.path) {
    throw new DavitError({
      code: "PROGRAM_FAILED",
      message: "Neither kustomize nor kubectl is on PATH.",
      hint: "Install one of them.",
    });
  }
  const { name, verb, path } = builder;
  const args = [verb, ...flags, "--", directory];
  const { succeeded, stdout, stderr } = await runProgram(path, args, { env, signal, maxBuffer: MOST_BYTES });
  signal?.throwIfAborted();
  if (!succeeded) throw new DavitError(buildFailure(stderr, { directory, command: `${name} ${verb}` }));
  for (const [, text = ""] of stderr.matchAll(/^# Warning: (.*)/gm)) onWarning?.(text);
  return stdout;
}
