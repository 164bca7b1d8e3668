import manifest from "../../package.json" with { type: "json" };
import { parseCommandLine } from "../go-flags/parse.ts";
import { type Io, printerFor } from "../terminal.ts";
import { MLP } from "./grammar.ts";

export async function run(args: readonly string[], io: Io): Promise<number> {
  const parsed = parseCommandLine(
    MLP,
    args[0] === "--version" ? ["version", ...args.slice(1)] : args,
    io.env,
  );
  if (parsed.type === "error") {
    const log = printerFor(io.stderr, io.env);
    log.lines(
      ...parsed.messages.map((message) => `${log.text("error:", "red")} ${log.text(message)}`),
      `  ${parsed.hint}`,
    );
    return 1;
  }
  if (parsed.type === "help") io.stdout.write(parsed.text);
  else if (parsed.action === "version") io.stdout.write(`mlp front end of davit ${manifest.version}\n`);
  else return (await import("./execute.ts")).execute(parsed.action, parsed, io);
  return 0;
}
