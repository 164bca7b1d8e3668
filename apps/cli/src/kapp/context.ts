import type { Cluster } from "@davit/sdk";
import type { FlagTable, Values } from "../flags/pflag.ts";
import type { Io } from "../terminal.ts";
import type { CommonFlags } from "./flags/common.ts";
import type { Ui } from "./output/ui.ts";

export interface Context<Table extends FlagTable = Record<never, never>> {
  readonly flags: Values<Table> & CommonFlags;
  readonly io: Io;
  readonly ui: Ui;
  /** Always gives the same connection. Its namespace is that of `-n`. */
  readonly connect: () => Promise<Cluster>;
  /** Reads a line from stdin, terminal or not. */
  readonly ask: (question: string) => Promise<string>;
}

/** For `--diff-exit-status` and `--apply-exit-status`. kapp prints it as an error, although nothing went wrong. */
export interface Exit {
  readonly code: 2 | 3;
  readonly message: string;
}

export type Action<Table extends FlagTable> = (context: Context<Table>) => Promise<Exit | void> | void;
