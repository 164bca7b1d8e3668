import { parseCommandLine } from "../go-flags/parse.ts";
import { type Io, printerFor } from "../terminal.ts";
import type { CommonFlags } from "./context.ts";
import { KAPP } from "./grammar.ts";

export async function run(args: readonly string[], io: Io): Promise<number> {
  const parsed = parseCommandLine(KAPP, args, io.env);
  if (parsed.type === "help") {
    io.stdout.write(parsed.text);
    return 0;
  }
  if (parsed.type === "error") {
    const log = printerFor(io.stderr, io.env);
    log.lines(...parsed.messages.map((message) => `kapp: Error: ${log.text(message)}`), `  ${parsed.hint}`);
    return 1;
  }
  const { execute } = await import("./execute.ts");
  return execute(parsed.action, parsed.values as CommonFlags, io);
}
