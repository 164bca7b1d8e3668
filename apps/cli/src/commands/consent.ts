import { DavitError, formatPlan, type RunOptions } from "@davit/sdk";
import type { Flags } from "../flags/flags.ts";
import { confirmingMassDelete, isYes, promptOn } from "../prompt.ts";
import type { Io } from "../terminal.ts";
import { inputsOf } from "./context.ts";

/** `--yes` confirms the plan, but never a mass delete. A run with no terminal never waits for an answer. */
export function consentFrom(flags: Flags, io: Io): Pick<RunOptions, "confirm" | "confirmMassDelete"> {
  if (flags.yes) return {};
  const isTaken = inputsOf(flags).includes("-");
  if (isTaken || !io.stdin.isTTY) {
    const message = `The plan has changes, and ${isTaken ? "stdin is taken by the input" : "there is no terminal"}, so it cannot ask.`;
    return {
      confirm: () =>
        Promise.reject(new DavitError({ code: "NOT_CONFIRMED", message, hint: "Pass --yes to apply them." })),
    };
  }
  function ask(question: string): Promise<string> {
    const prompt = promptOn(io);
    return prompt.ask(question).finally(prompt.close);
  }
  return {
    async confirm(plan) {
      // The plan went to stdout, which whoever answers may not see.
      if (!io.stdout.isTTY) io.stderr.write(`${formatPlan(plan, { diffs: false })}\n`);
      return isYes(await ask("Apply this plan? [y/N] "));
    },
    confirmMassDelete: confirmingMassDelete(ask),
  };
}
