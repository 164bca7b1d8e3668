import { PflagCommand } from "../src/flags/pflag-command.ts";

/** The flags that a front end reads from a command line. The command does not run. */
export async function flagsOf(grammar, line) {
  let flags;
  async function execute(_action, parsed) {
    ({ flags } = parsed);
    return 0;
  }
  const stderr = {
    write(text) {
      throw new Error(text);
    },
  };
  const io = { stdout: stderr, stderr, env: {} };
  await new PflagCommand(grammar, { io, errorLabel: () => "error:", execute }).run(line.trim().split(" "));
  return flags;
}
