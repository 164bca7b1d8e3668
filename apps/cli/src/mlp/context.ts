import type { Problem } from "@davit/sdk";
import type { FlagTable, Values } from "../go-flags/flags.ts";
import type { Reporter } from "../output/reporter.ts";
import type { Io } from "../terminal.ts";
import type { GLOBAL } from "./flags.ts";

export interface Context<Table extends FlagTable = Record<never, never>> {
  readonly flags: Values<Table> & Values<typeof GLOBAL>;
  /** The flags that were on the command line. */
  readonly given: ReadonlySet<string>;
  readonly operands: readonly string[];
  readonly io: Io;
  readonly reporter: Reporter;
  readonly warn: (warnings: readonly Problem[]) => void;
  /** Prints a line of progress. */
  readonly log: (line: string) => void;
}

export type Action<Table extends FlagTable> = (context: Context<Table>) => Promise<void>;
