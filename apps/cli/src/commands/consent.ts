import { createInterface } from "node:readline";
import { DavitError, formatPlan, type RunOptions } from "@davit/sdk";
import type { Flags } from "../flags/flags.ts";
import { confirmingMassDelete } from "../mass-delete.ts";
import type { Io } from "../terminal.ts";

/** `--yes` answers the ordinary question and no other, and a run with no terminal never waits for an answer. */
export function consentFrom({ yes, file }: Flags, io: Io): Pick<RunOptions, "confirm" | "confirmMassDelete"> {
  if (yes) return {};
  const isTaken = file?.includes("-");
  if (isTaken || !io.stdin.isTTY) {
    const message = `The plan has changes, and ${isTaken ? "stdin is taken by the manifests" : "there is no terminal"}, so it cannot ask.`;
    return {
      confirm: () =>
        Promise.reject(new DavitError({ code: "NOT_CONFIRMED", message, hint: "Pass --yes to apply them." })),
    };
  }
  return {
    async confirm(plan) {
      // The plan went to stdout, which whoever answers may not see.
      if (!io.stdout.isTTY) io.stderr.write(`${formatPlan(plan, { diffs: false })}\n`);
      return /^y(es)?$/i.test(await ask(io, "Apply this plan? [y/N] "));
    },
    confirmMassDelete: confirmingMassDelete((question) => ask(io, question)),
  };
}

/** The end of input, and an interrupt, are an empty answer. */
function ask({ stdin, stderr, signal }: Io, question: string): Promise<string> {
  stderr.write(question);
  const lines = createInterface({ input: stdin, terminal: false, signal });
  return new Promise((resolve) => {
    const unanswered = () => {
      stderr.write("\n");
      resolve("");
    };
    lines.once("close", unanswered);
    lines.once("line", (line) => {
      lines.off("close", unanswered);
      resolve(line.trim());
      lines.close();
    });
  });
}
