import { createInterface, type Interface } from "node:readline";
import type { RunOptions } from "@davit/sdk";
import type { Io } from "./terminal.ts";

export type Ask = (question: string) => Promise<string>;

/** One reader for all questions, since piped answers arrive together. End of input and Ctrl-C are an empty answer. */
export function promptOn(io: Io, output = io.stderr): { ask: Ask; close: () => void } {
  let reader: Interface | undefined;
  let lines: AsyncIterator<string, undefined> | undefined;
  return {
    async ask(question) {
      output.write(question);
      if (!reader && io.stdin.readable) {
        reader = createInterface({ input: io.stdin, terminal: false, signal: io.signal });
        lines = reader[Symbol.asyncIterator]();
      }
      const answer = (await lines?.next())?.value;
      if (answer === undefined || !io.stdin.isTTY) output.write("\n");
      return answer?.trim() ?? "";
    },
    close: () => reader?.close(),
  };
}

export function isYes(answer: string): boolean {
  return /^y(es)?$/i.test(answer);
}

/** The user must type the count, because y is too easily typed out of habit. */
export function confirmingMassDelete(ask: Ask): RunOptions["confirmMassDelete"] {
  return async ({ count, recorded }) =>
    (await ask(`This prunes ${count} of ${recorded} objects. If the input is whole, type ${count}: `)) ===
    String(count);
}
