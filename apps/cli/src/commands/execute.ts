import { type Cluster, connect } from "@davit/sdk";
import type { Flags } from "../flags/sets.ts";
import { jsonReporter } from "../output/json.ts";
import { textReporter } from "../output/text.ts";
import type { CommandName } from "../program.ts";
import type { Io } from "../terminal.ts";
import { COMMANDS } from "./commands.ts";

/** Connects, runs one command, and turns any failure into a message and exit code 1. */
export async function execute(name: CommandName, flags: Flags, io: Io): Promise<number> {
  const reporter = flags.output === "json" ? jsonReporter(io) : textReporter(io);
  let cluster: Cluster | undefined;
  try {
    cluster = await connect({
      ...flags,
      asGroups: flags.asGroup,
      requestTimeoutMs: flags.requestTimeout,
      env: io.env,
      onWarning: reporter.warning,
    });
    return (await COMMANDS[name]({ cluster, flags, io, reporter })) ?? 0;
  } catch (error) {
    reporter.failure(error);
    return 1;
  } finally {
    cluster?.close();
  }
}
