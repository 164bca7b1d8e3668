import { FRONT_ENDS } from "./front-ends.ts";
import { createProgram } from "./program.ts";
import type { Io } from "./terminal.ts";

/** Runs one command line, and returns its exit code. It never exits the process. */
export async function run(args: readonly string[], options: Partial<Io> = {}): Promise<number> {
  const io: Io = {
    // Touching process.stdin opens it, which most runs never need.
    get stdin() {
      return options.stdin ?? process.stdin;
    },
    stdout: options.stdout ?? process.stdout,
    stderr: options.stderr ?? process.stderr,
    env: options.env ?? process.env,
    signal: options.signal,
  };
  const frontEnd = FRONT_ENDS.find(({ name }) => name === args[0]);
  if (frontEnd) return (await frontEnd.load()).run(args.slice(1), io);

  const program = createProgram(io, async (command, flags) => {
    // Loaded late, so that --help and a mistyped flag answer at once.
    const { execute } = await import("./commands/execute.ts");
    program.setExitCode(await execute(command, flags, io));
  });
  return program.run(args);
}

/** Runs a command line of kapp's, without the program's name, and returns the exit code that kapp would give. */
export function runKapp(args: readonly string[], options: Partial<Io> = {}): Promise<number> {
  return run(["kapp", ...args], options);
}

/** Runs a command line of mlp's, without the program's name, and returns its exit code. */
export function runMlp(args: readonly string[], options: Partial<Io> = {}): Promise<number> {
  return run(["mlp", ...args], options);
}
