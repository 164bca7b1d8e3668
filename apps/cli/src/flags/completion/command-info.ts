import type { Argument, Command, Option } from "commander";

/** What can be offered for a value: one of some words, a path, or nothing. */
export type Value = readonly string[] | "file" | "dir" | "text";

export interface Flag {
  readonly names: readonly string[];
  readonly summary: string;
  readonly value?: Value;
  /** It takes every word up to the next flag. */
  readonly variadic: boolean;
  /** Its value may be left out. */
  readonly optional: boolean;
}

/** One command, as a shell needs to know it. */
export interface CommandInfo {
  /** `davit group deploy`. */
  readonly path: string;
  readonly commands: readonly { readonly name: string; readonly summary: string }[];
  readonly flags: readonly Flag[];
  readonly operand?: Value;
}

const PATHS = new Map<string, Value>([
  ["file", "file"],
  ["path", "file"],
  ["dir", "dir"],
]);

/** A command and all under it, each with the flags that it inherits. */
export function commandInfosOf(command: Command, parent?: CommandInfo): CommandInfo[] {
  const help = command.createHelp();
  const path = parent ? `${parent.path} ${command.name()}` : command.name();
  // It hands its words to a front end, whose flags are not these.
  if (help.visibleOptions(command).length === 0) return [{ path, commands: [], flags: [], operand: "file" }];
  const own = help.visibleOptions(command).map(flagOf);
  const inherited = parent?.flags.filter(
    ({ names }) => !names.includes("--help") && !names.includes("--version"),
  );
  const children = help.visibleCommands(command).filter((child) => command.commands.includes(child));
  const [operand] = command.registeredArguments;
  const info = {
    path,
    commands: children.map((child) => ({ name: child.name(), summary: child.description() })),
    flags: [...own, ...(inherited ?? [])],
    operand: operand && valueOf(operand, operand.name()),
  };
  return [info, ...children.flatMap((child) => commandInfosOf(child, info))];
}

function flagOf(option: Option): Flag {
  const { short, long, description, flags, required, optional, variadic } = option;
  return {
    names: [short, long].filter((name) => name !== undefined),
    summary: description,
    value: required || optional ? valueOf(option, /<(\w+)/.exec(flags)?.[1] ?? "") : undefined,
    variadic,
    optional,
  };
}

function valueOf({ argChoices }: Argument | Option, placeholder: string): Value {
  return argChoices ?? PATHS.get(placeholder) ?? "text";
}

/** The flags after which the next word is no command. */
export function valueFlagsOf([root]: readonly CommandInfo[]): string[] {
  return root?.flags.filter(({ value }) => value).flatMap(({ names }) => names) ?? [];
}

/** As one word, for bash, zsh and fish alike, if it has no backslash. */
export function quoted(text: string): string {
  return `'${text.replaceAll("'", `'"'"'`)}'`;
}
