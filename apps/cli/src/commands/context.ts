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
  const from = { namespace: flags.fromNamespace, ...flags.from };
  return {
    ...flags,
    files: flags.file,
    ...readingOf(inputsOf(flags), io),
    objects: flags.operands.length > 0 ? flags.operands : undefined,
    from,
    takeOver: flags.from && [from],
    timeoutMs: flags.timeout,
    graceMs: flags.grace,
  };
}

/** The paths that the flags name, of which `-` is stdin. */
export function inputsOf({ file = [], values = [], setFile = [] }: Flags): string[] {
  return [
    ...file,
    ...values.filter((one) => typeof one === "string"),
    ...setFile.map((pair) => pair.replace(/^.*=/s, "")),
  ];
}
