import { bool, type FlagTable } from "./flags.ts";

/** One node of a command line's grammar. The parser only hands `action` back. */
export interface Command<Action = unknown> {
  readonly name: string;
  readonly aliases?: readonly string[];
  readonly summary: string;
  /** Its subcommands take them too. */
  readonly flags?: FlagTable;
  /** How the help names its positional arguments. Without it, any is an error. */
  readonly operands?: string;
  readonly commands?: readonly Command<Action>[];
  readonly action?: Action;
  /** Why the command is refused. */
  readonly refused?: string;
}

/** From the root down to one command. */
export type Path<Action = unknown> = readonly Command<Action>[];

const HELP = { help: bool("show this help", { short: "h" }) };

export function flagsOf(path: Path): FlagTable {
  return Object.fromEntries([HELP, ...path.map(({ flags = {} }) => flags)].flatMap(Object.entries));
}

export function nameOf(path: Path): string {
  return path.map(({ name }) => name).join(" ");
}

export function childOf<Action>(path: Path<Action>, word: string): Command<Action> | undefined {
  return path.at(-1)?.commands?.find(({ name, aliases }) => name === word || aliases?.includes(word));
}

/** The path of every command, parents first. */
export function pathsOf<Action>(command: Command<Action>, above: Path<Action> = []): Path<Action>[] {
  const path = [...above, command];
  return [path, ...(command.commands ?? []).flatMap((child) => pathsOf(child, path))];
}
