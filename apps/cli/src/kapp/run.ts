import { PflagCommand } from "../flags/pflag-command.ts";
import type { Io } from "../terminal.ts";
import type { CommonFlags } from "./flags/common.ts";
import { KAPP } from "./grammar.ts";

export function run(args: readonly string[], io: Io): Promise<number> {
  return new PflagCommand(KAPP, {
    io,
    errorLabel: () => "kapp: Error:",
    execute: async (pick, { flags }) =>
      (await import("./execute.ts")).execute(pick, flags as CommonFlags, io),
  }).run(args);
}
