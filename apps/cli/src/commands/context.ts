import type { Cluster } from "@davit/sdk";
import type { Flags } from "../flags/flags.ts";
import type { Reporter } from "../output/reporter.ts";
import { type Io, readingOf } from "../terminal.ts";

export interface Context {
  readonly cluster: Cluster;
  readonly flags: Flags;
  readonly options: ReturnType<typeof optionsOf>;
  readonly io: Io;
  readonly reporter: Reporter;
}

/** Resolves to the exit code, if that is not 0. */
export type Command = (context: Context) => Promise<number | void>;

/** The SDK's options. Most have the names of their flags. */
export function optionsOf(flags: Flags, io: Io) {
  return {
    ...flags,
    files: flags.file,
    ...readingOf(flags.file ?? [], io),
    objects: flags.operands.length > 0 ? flags.operands : undefined,
    from: { namespace: flags.fromNamespace, ...flags.from },
    timeoutMs: flags.timeout,
    graceMs: flags.grace,
  };
}
