import { ApplyError } from "@davit/sdk";
import { problemLines, problemsOf } from "../../output/problems.ts";
import { tallyOf } from "../../output/outcome.ts";
import type { Printer } from "../../terminal.ts";

/** The SDK's hints name davit's flags. These are kapp's names for them. */
const SPELLINGS = new Map([
  ["--take-ownership", "--dangerous-override-ownership-of-existing-resources"],
  ["--recreate", "--apply-default-update-strategy=fallback-on-replace"],
  ["--timeout", "--wait-timeout"],
  ["--context", "--kubeconfig-context"],
]);

export function errorLines(error: unknown, printer: Printer): string[] {
  const problems = problemsOf(error).map((problem) => ({
    ...problem,
    hint: problem.hint?.replace(/--[a-z-]+/g, (flag) => SPELLINGS.get(flag) ?? flag),
  }));
  const label = printer.text("error:", "red");
  const lines = problemLines(problems, "error", printer).map((line) =>
    line.startsWith(label) ? `kapp: Error:${line.slice(label.length)}` : line,
  );
  return error instanceof ApplyError ? [...lines, `Stopped: ${tallyOf(error.result)}.`] : lines;
}
