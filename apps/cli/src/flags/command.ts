import { Command, CommanderError, Help, Option, type ParseOptionsResult } from "commander";
import { parseBoolean } from "./values.ts";

/** Commands come before flags, and keep a narrow column of their own. */
class DavitHelp extends Help {
  override formatHelp(command: Command, helper: Help): string {
    const blocks = super.formatHelp(command, helper).trimEnd().split("\n\n");
    const children = this.visibleCommands(command);
    if (children.length > 0) {
      const width = Math.max(...children.map((child) => child.name().length));
      const items = children.map((child) =>
        this.formatItem(child.name(), width, child.description(), helper),
      );
      blocks.splice(2, 0, ["Commands:", ...items].join("\n"));
      blocks.pop();
    }
    return `${blocks.join("\n\n")}\n`;
  }
}

/** A command whose booleans take `--flag`, `--flag=false` and `--no-flag`, and never swallow the next word. */
export class DavitCommand extends Command {
  #exitCode = 0;

  /** Parses a command line, runs its action, and returns the exit code. */
  async run(args: readonly string[]): Promise<number> {
    try {
      await this.parseAsync(args, { from: "user" });
      return this.#exitCode;
    } catch (error) {
      if (error instanceof CommanderError) return error.exitCode;
      throw error;
    }
  }

  setExitCode(code: number): void {
    if (this.parent instanceof DavitCommand) this.parent.setExitCode(code);
    else this.#exitCode = code;
  }

  override createCommand(name?: string): DavitCommand {
    return new DavitCommand(name);
  }

  override createHelp(): Help {
    return new DavitHelp();
  }

  /** Without a summary, it is hidden. */
  subcommand(name: string, summary?: string): DavitCommand {
    const command = this.createCommand(name).copyInheritedSettings(this);
    this.addCommand(command.description(summary ?? ""), { hidden: summary === undefined });
    return command;
  }

  boolean(flags: string, description: string, byDefault?: true): this {
    const option = new Option(flags, description);
    this.addOption(byDefault ? option.default(true) : option);
    return this.addOption(new Option(`--no-${option.name()}`).hideHelp());
  }

  /** A boolean that is on by default, and has further values. */
  mode(flag: string, description: string, words: Readonly<Record<string, string | boolean>>): this {
    const choices = ["true", "false", ...Object.keys(words)];
    const parse = (text: string) =>
      parseBoolean(text) ??
      (Object.hasOwn(words, text)
        ? words[text]
        : this.error(`error: option '${flag}' takes ${choices.join(", ")}`));
    const option = new Option(`${flag} <mode>`, description).choices(choices).argParser(parse).default(true);
    return this.addOption(option).addOption(new Option(`--no-${option.name()}`).hideHelp());
  }

  override parseOptions(args: string[]): ParseOptionsResult {
    // The program's own --version would take that of a chart.
    const isVersion = ({ long }: Option) => long === "--version";
    if (this.commands.some((command) => args.includes(command.name()) && command.options.some(isVersion)))
      Object.assign(this, { options: this.options.filter((option) => !isVersion(option)) });
    return super.parseOptions(
      args.map((arg, index) => {
        const mode = this.options.find(
          ({ long, argChoices }) => argChoices?.[0] === "true" && long === arg.split("=")[0],
        );
        if (mode)
          return arg === mode.long && !mode.argChoices?.includes(args[index + 1] ?? "") ? `${arg}=true` : arg;
        const [, name, text = ""] = /^--([a-z-]+)=(.*)$/s.exec(arg) ?? [];
        if (!this.options.some((option) => option.long === `--no-${name}`)) return arg;
        const value = parseBoolean(text) ?? this.error(`error: option '--${name}' takes true or false`);
        return value ? `--${name}` : `--no-${name}`;
      }),
    );
  }
}
