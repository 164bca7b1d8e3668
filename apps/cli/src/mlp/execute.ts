import type { CommandLine } from "../flags/pflag-command.ts";
import { problemLines } from "../output/problems.ts";
import { textReporter } from "../output/text.ts";
import { type Io, printerFor } from "../terminal.ts";
import type { Context } from "./context.ts";
import type { Load } from "./grammar.ts";

/** Runs one command, and turns any failure into a message and exit code 1. */
export async function execute(load: Load, line: CommandLine, io: Io): Promise<number> {
  const reporter = textReporter(io);
  const printer = printerFor(io.stderr, io.env);
  try {
    const action = await load();
    await action({
      ...line,
      flags: line.flags as Context["flags"],
      io,
      reporter,
      warn: (warnings) => printer.lines(...problemLines(warnings, "warning", printer)),
      log: (text) => printer.lines(printer.text(text)),
    });
    return 0;
  } catch (error) {
    reporter.failure(error);
    return 1;
  }
}
