import type { Problem } from "@davit/sdk";
import type { FlagTable, Values } from "../flags/pflag.ts";
import type { CommandLine } from "../flags/pflag-command.ts";
import type { Reporter } from "../output/reporter.ts";
import type { Io } from "../terminal.ts";
import type { GLOBAL } from "./flags.ts";

export interface Context<Table extends FlagTable = Record<never, never>> extends Omit<CommandLine, "flags"> {
  readonly flags: Values<Table> & Values<typeof GLOBAL>;
  readonly io: Io;
  readonly reporter: Reporter;
  readonly warn: (warnings: readonly Problem[]) => void;
  /** Prints a line of progress. */
  readonly log: (line: string) => void;
}

export type Action<Table extends FlagTable> = (context: Context<Table>) => Promise<void>;
