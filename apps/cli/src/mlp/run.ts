import manifest from "../../package.json" with { type: "json" };
import { PflagCommand } from "../flags/pflag-command.ts";
import type { Io } from "../terminal.ts";
import { MLP } from "./grammar.ts";

export function run(args: readonly string[], io: Io): Promise<number> {
  return new PflagCommand(MLP, {
    io,
    errorLabel: (log) => log.text("error:", "red"),
    async execute(action, line) {
      if (action !== "version") return (await import("./execute.ts")).execute(action, line, io);
      io.stdout.write(`mlp front end of davit ${manifest.version}\n`);
      return 0;
    },
  }).run(args[0] === "--version" ? ["version", ...args.slice(1)] : args);
}
