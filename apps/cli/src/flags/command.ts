import { Command, Option, type ParseOptionsResult } from "commander";
import { parseBoolean } from "./values.ts";

/** A command whose booleans take `--flag`, `--flag=false` and `--no-flag`, and never swallow the next word. */
export class DavitCommand extends Command {
  override createCommand(name?: string): DavitCommand {
    return new DavitCommand(name);
  }

  boolean(flags: string, description: string, byDefault?: true): this {
    const option = new Option(flags, description);
    this.addOption(byDefault ? option.default(true) : option);
    return this.addOption(new Option(`--no-${option.name()}`).hideHelp());
  }

  override parseOptions(args: string[]): ParseOptionsResult {
    return super.parseOptions(
      args.map((arg) => {
        const [, name, text = ""] = /^--([a-z-]+)=(.*)$/s.exec(arg) ?? [];
        if (!this.options.some((option) => option.long === `--no-${name}`)) return arg;
        const value = parseBoolean(text) ?? this.error(`error: option '--${name}' takes true or false`);
        return value ? `--${name}` : `--no-${name}`;
      }),
    );
  }
}
