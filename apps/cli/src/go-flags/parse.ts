import { isDeepStrictEqual } from "node:util";
import { InvalidArgumentError } from "commander";
import { type Command, childOf, flagsOf, nameOf, type Path } from "./command.ts";
import type { Flag, FlagTable } from "./flags.ts";
import { helpOf } from "./help.ts";

type Environment = Readonly<Record<string, string | undefined>>;

export type Parsed<Action> =
  | { readonly type: "help"; readonly text: string }
  | { readonly type: "error"; readonly messages: readonly string[]; readonly hint: string }
  | {
      readonly type: "run";
      readonly action: Action;
      /** One for each flag of the command, given or not. */
      readonly values: Readonly<Record<string, unknown>>;
      /** The flags that were on the command line. */
      readonly given: ReadonlySet<string>;
      readonly operands: readonly string[];
    };

/** Reads a command line as Go's cobra and pflag do. Messages never repeat a flag's value, which may be a credential. */
export function parseCommandLine<Action>(
  root: Command<Action>,
  args: readonly string[],
  env: Environment = {},
): Parsed<Action> {
  const { path, rest, wantsHelp } = findCommand(root, args);
  const { action, refused, commands, operands: takesOperands } = path.at(-1) ?? root;
  const fail = (...messages: string[]): Parsed<Action> => ({
    type: "error",
    messages,
    hint: `See: ${nameOf(path)} --help`,
  });
  if (refused !== undefined) return fail(`${nameOf(path)} is not supported. ${refused}`);

  const flags = flagsOf(path);
  const { texts, operands, mistake } = scan(rest, flags);
  const [stray] = operands;
  if (stray !== undefined && commands) return fail(`${nameOf(path)} has no command "${stray}".`);
  if (mistake !== undefined) return fail(mistake);
  if (wantsHelp || texts.has("help")) return { type: "help", text: helpOf(path) };
  if (stray !== undefined && takesOperands === undefined)
    return fail(`"${stray}" is no flag's value. A boolean takes its value after "=", as in --flag=false.`);
  if (action === undefined)
    return fail(`${nameOf(path)} needs a command: ${commands?.map(({ name }) => name).join(", ")}.`);

  const read = Object.entries(flags).map(([name, flag]) => {
    const fromEnv = flag.env === undefined ? undefined : env[flag.env];
    const typed = texts.get(name);
    return { name, ...readFlag(flag, fromEnv && !typed?.at(-1) ? [fromEnv] : typed) };
  });
  const faults = read.flatMap(({ name, fault }) => (fault === undefined ? [] : `--${name} ${fault}`));
  if (faults.length > 0) return fail(...faults);
  const values = Object.fromEntries(read.map(({ name, value }) => [name, value]));
  return { type: "run", action, values, given: new Set(texts.keys()), operands };
}

/** Flags may stand before the command. There, one that is not known yet is taken to have a value. */
function findCommand<Action>(root: Command<Action>, args: readonly string[]) {
  let path: Path<Action> = [root];
  let wantsHelp = false;
  const queue = [...args];
  const rest: string[] = [];
  for (let word = queue.shift(); word !== undefined; word = queue.shift()) {
    const child = childOf(path, word);
    if (child) path = [...path, child];
    else if (word === "help" && path.length === 1) wantsHelp = true;
    else {
      rest.push(word);
      if (word === "--" || !word.startsWith("-")) break;
      const isBare = /^(--[^=]+|-[^-])$/.test(word);
      if (isBare && lookUp(flagsOf(path), word)?.[1].type !== "bool") rest.push(...queue.splice(0, 1));
    }
  }
  return { path, rest: [...rest, ...queue], wantsHelp };
}

function lookUp(flags: FlagTable, spelling: string): [string, Flag] | undefined {
  return Object.entries(flags).find(
    ([name, { short }]) => spelling === `--${name}` || (short !== undefined && spelling === `-${short}`),
  );
}

function scan(args: readonly string[], flags: FlagTable) {
  const texts = new Map<string, string[]>();
  const operands: string[] = [];
  const queue = [...args];
  for (let word = queue.shift(); word !== undefined; word = queue.shift()) {
    const [, spelling, tail = ""] = /^(--[^=]+|-[^-])(.*)$/s.exec(word) ?? [];
    if (spelling === undefined) {
      operands.push(...(word === "--" ? queue.splice(0) : [word]));
      continue;
    }
    const [name, flag] = lookUp(flags, spelling) ?? [];
    if (!name || !flag) return { texts, operands, mistake: `There is no flag ${spelling} here.` };
    let text: string | undefined;
    if (tail.startsWith("=")) text = tail.slice(1);
    else if (flag.type !== "bool") text = tail || queue.shift();
    else {
      text = "true";
      // The rest of a cluster, such as the f of -cf.
      if (tail !== "") queue.unshift(`-${tail}`);
    }
    if (text === undefined) return { texts, operands, mistake: `${spelling} needs a value.` };
    texts.set(name, [...(texts.get(name) ?? []), text]);
  }
  return { texts, operands };
}

function readFlag(flag: Flag, texts: readonly string[] | undefined): { value?: unknown; fault?: string } {
  const byDefault = flag.read(flag.default === undefined ? [] : [flag.default]);
  try {
    const value = texts ? flag.read(texts) : byDefault;
    const isDefault = isDeepStrictEqual(value, byDefault);
    if (flag.required && isDefault)
      return { fault: texts ? "is empty. Is a variable unset?" : "is required." };
    if (flag.refused !== undefined && !isDefault) return { fault: `is refused. ${flag.refused}` };
    return { value };
  } catch (error) {
    if (!(error instanceof InvalidArgumentError)) throw error;
    return { fault: `has an invalid value. ${error.message}` };
  }
}
