import { parse } from "shell-quote";
import { PflagCommand } from "../../apps/cli/src/flags/pflag-command.ts";
import { KAPP } from "../../apps/cli/src/kapp/grammar.ts";
import { MLP } from "../../apps/cli/src/mlp/grammar.ts";
import { createProgram } from "../../apps/cli/src/program.ts";

const FRONT_ENDS = new Map([
  ["kapp", KAPP],
  ["mlp", MLP],
]);

/** What may stand before the name of a program. */
const PREFIX = /^(\w+=.*|npx|exec|time|if|then|else|do|!)$/;
const REDIRECTION = /\s\d>/g;
/** A pipeline's own placeholders, such as `${{ github.sha }}`. */
const EXPRESSION = /\$\{\{.*?\}\}/g;
/** It is a valid name, path and number. */
const ANY_VALUE = "1";

/** The arguments of each call of davit in a script. */
export function callsIn(script) {
  const lines = script.replaceAll("\\\n", " ").split("\n");
  return lines
    .filter((line) => /\bdavit\b/.test(line))
    .flatMap((line) => commandsIn(line.replace(REDIRECTION, " >").replace(EXPRESSION, ANY_VALUE)))
    .map((words) => words.slice(words.findIndex((word) => !PREFIX.test(word))))
    .filter(([program]) => program === "davit")
    .map((words) => words.slice(1));
}

function commandsIn(line) {
  const commands = [[]];
  for (const word of parse(line, (name) => (name === "" ? undefined : ANY_VALUE))) {
    if (typeof word === "string" || word.op === "glob") commands.at(-1).push(word.pattern ?? word);
    else commands.push([]);
  }
  return commands;
}

/** Why the CLI refuses these arguments, if it does. No command is carried out. */
export async function refusalOf(args) {
  let errors = "";
  const io = { stdout: { write() {} }, stderr: { write: (text) => (errors += text) }, env: {} };
  const frontEnd = FRONT_ENDS.get(args[0]);
  if (frontEnd) {
    const program = new PflagCommand(frontEnd, { io, errorLabel: () => "error:", execute: async () => 0 });
    return (await program.run(args.slice(1))) === 0 ? undefined : errors;
  }
  try {
    await createProgram(io, async () => {}).parseAsync(args, { from: "user" });
    return undefined;
  } catch (error) {
    return error.exitCode === 0 ? undefined : errors || error.message;
  }
}
