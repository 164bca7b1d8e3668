import { problemLines } from "../output/problems.ts";
import { textReporter } from "../output/text.ts";
import { type Io, printerFor } from "../terminal.ts";
import type { Context } from "./context.ts";
import type { Load } from "./grammar.ts";

type CommandLine = Pick<Context, "given" | "operands"> & {
  readonly values: Readonly<Record<string, unknown>>;
};

/** Runs one command, and turns any failure into a message and exit code 1. */
export async function execute(load: Load, { values, given, operands }: CommandLine, io: Io): Promise<number> {
  const reporter = textReporter(io);
  const printer = printerFor(io.stderr, io.env);
  try {
    const action = await load();
    await action({
      flags: values as Context["flags"],
      given,
      operands,
      io,
      reporter,
      warn: (warnings) => printer.lines(...problemLines(warnings, "warning", printer)),
      log: (line) => printer.lines(printer.text(line)),
    });
    return 0;
  } catch (error) {
    reporter.failure(error);
    return 1;
  }
}
