import { type Command, CommanderError, type Help, Option, type ParseOptionsResult } from "commander";
import { type Io, type Printer, printerFor } from "../terminal.ts";
import { DavitCommand } from "./command.ts";
import { bool, describeFlag, type FlagTable, readFlag } from "./pflag.ts";

/** A command of a front end, with its subcommands. */
export interface CommandSpec<Action> {
  readonly name: string;
  readonly aliases?: readonly string[];
  readonly summary?: string;
  /** Its subcommands take them too. */
  readonly flags?: FlagTable;
  /** How the help names its positional arguments. Without it, any is an error. */
  readonly operands?: string;
  readonly commands?: readonly CommandSpec<Action>[];
  readonly action?: Action;
  /** Why the command is refused. */
  readonly refused?: string;
}

export interface CommandLine {
  /** A value for each flag of the command, given or not. */
  readonly flags: Readonly<Record<string, unknown>>;
  /** The flags that were on the command line. */
  readonly given: ReadonlySet<string>;
  readonly operands: readonly string[];
}

interface Runner<Action> {
  readonly io: Io;
  /** What each message about a wrong command line starts with. */
  readonly errorLabel: (log: Printer) => string;
  /** Resolves to the exit code. */
  readonly execute: (action: Action, line: CommandLine) => Promise<number>;
}

const HELP = { help: bool("show this help", { short: "h" }) };

/** A flag's name, and what is attached to it. */
const FLAG = /^(--[^=]+|-[^-])(.*)$/s;

/** A command that is parsed as Go's cobra and pflag do. Messages never repeat a value, which may be a credential. */
export class PflagCommand<Action> extends DavitCommand {
  readonly #spec: CommandSpec<Action>;
  readonly #flags: FlagTable;
  readonly #runner: Runner<Action>;

  constructor(spec: CommandSpec<Action>, runner: Runner<Action>, inherited: FlagTable = HELP) {
    super(spec.name);
    this.#spec = spec;
    this.#flags = { ...inherited, ...spec.flags };
    this.#runner = runner;
    this.aliases(spec.aliases ?? []).description(spec.summary ?? "");
    this.helpOption(false).allowExcessArguments();
    this.action(async () => this.setExitCode(await this.#execute()));
    for (const [name, flag] of Object.entries({ ...spec.flags, ...inherited })) {
      const value = flag.type === "bool" ? "[bool]" : `<${flag.type}>`;
      const short = flag.short ? `-${flag.short}, ` : "";
      const option = new Option(`${short}--${name} ${value}`, describeFlag(flag))
        .helpGroup(name in inherited ? "Global flags:" : "Flags:")
        .argParser((text, earlier?: readonly string[]) => [...(earlier ?? []), text]);
      this.addOption(option);
    }
    for (const child of spec.commands ?? [])
      this.addCommand(new PflagCommand(child, runner, this.#flags), { hidden: child.refused !== undefined });
  }

  override createHelp(): Help {
    const { summary, aliases = [], commands, operands } = this.#spec;
    return Object.assign(super.createHelp(), {
      commandUsage: () =>
        [pathOf(this), commands ? "COMMAND" : operands, "[flags]"].filter(Boolean).join(" "),
      commandDescription: () => `${summary}${aliases.length > 0 ? `\nAliases: ${aliases.join(", ")}` : ""}`,
      optionTerm: termOf,
      // kapp's longest flags would push every description off the screen.
      padWidth: () => Math.min(40, Math.max(...this.options.map((option) => termOf(option).length))),
    });
  }

  override parseOptions(args: string[]): ParseOptionsResult {
    const { refused, commands } = this.#spec;
    if (refused !== undefined) this.#fail(`${pathOf(this)} is not supported. ${refused}`);
    const words = [...args];
    const subcommand = commands && this.#takeSubcommand(words);
    if (subcommand) return { operands: [subcommand], unknown: words };
    return super.parseOptions(this.#inCommanderSyntax(words));
  }

  /** Flags may stand before the subcommand. As in cobra, one that is not known yet is taken to have a value. */
  #takeSubcommand(words: string[]): string | undefined {
    for (let at = 0; at < words.length; at++) {
      const word = words[at] ?? "";
      if (this.commands.some((child) => [child.name(), ...child.aliases()].includes(word)))
        return words.splice(at, 1)[0];
      if (word === "help" && !this.parent) words[at] = "--help";
      else if (word === "--" || !word.startsWith("-")) break;
      else if (FLAG.exec(word)?.[2] === "" && !this.#optionOf(word)?.optional) at++;
    }
    return undefined;
  }

  /** commander would read `-a=x` as `=x`, and give a boolean the next word. So both get the form `--flag=value`. */
  #inCommanderSyntax(queue: string[]): string[] {
    const words: string[] = [];
    for (let word = queue.shift(); word !== undefined; word = queue.shift()) {
      const [, name = "", attached = ""] = FLAG.exec(word) ?? [];
      const operand = word === "--" ? queue[0] : word;
      if (!name && operand !== undefined && this.#spec.commands)
        this.#fail(`${pathOf(this)} has no command "${operand}".`);
      if (word === "--") return [...words, word, ...queue];
      const option = name
        ? (this.#optionOf(name) ?? this.#fail(`There is no flag ${name} here.`))
        : undefined;
      if (option && attached.startsWith("=")) words.push(option.long + attached);
      else if (option?.optional) {
        words.push(`${option.long}=true`);
        // The rest of a cluster, such as the f of -cf.
        if (attached) queue.unshift(`-${attached}`);
      } else if (option && !attached) words.push(word, queue.shift() ?? this.#fail(`${word} needs a value.`));
      else words.push(word);
    }
    return words;
  }

  #optionOf(name: string): Option | undefined {
    return this.options.find(({ short, long }) => name === short || name === long);
  }

  async #execute(): Promise<number> {
    const { action, commands = [], operands } = this.#spec;
    const { io, execute } = this.#runner;
    const texts = this.opts<Record<string, string[] | undefined>>();
    const given = new Map(this.options.map((option) => [option.name(), texts[option.attributeName()]]));
    if (given.get("help")) {
      io.stdout.write(this.helpInformation());
      return 0;
    }
    if (this.args.length > 0 && operands === undefined)
      this.#fail(
        `"${this.args[0]}" is no flag's value. A boolean takes its value after "=", as in --flag=false.`,
      );
    if (action === undefined)
      this.#fail(`${pathOf(this)} needs a command: ${commands.map(({ name }) => name).join(", ")}.`);

    const read = Object.entries(this.#flags).map(([name, flag]) => ({
      name,
      ...readFlag(flag, given.get(name), io.env),
    }));
    const errors = read.flatMap(({ name, error }) => (error === undefined ? [] : `--${name} ${error}`));
    if (errors.length > 0) this.#fail(...errors);
    return execute(action, {
      flags: Object.fromEntries(read.map(({ name, value }) => [name, value])),
      given: new Set([...given.keys()].filter((name) => given.get(name))),
      operands: this.args,
    });
  }

  #fail(...messages: readonly string[]): never {
    const { io, errorLabel } = this.#runner;
    const log = printerFor(io.stderr, io.env);
    for (const text of messages) log.lines(`${errorLabel(log)} ${log.text(text)}`);
    log.lines(`  See: ${pathOf(this)} --help`);
    throw new CommanderError(1, "davit.usage", messages.join("\n"));
  }
}

function termOf({ short, flags }: Option): string {
  return (short ? "" : "    ") + flags.replace(/ \[bool\]|[<>]/g, "");
}

function pathOf(command: Command): string {
  return command.parent ? `${pathOf(command.parent)} ${command.name()}` : command.name();
}
