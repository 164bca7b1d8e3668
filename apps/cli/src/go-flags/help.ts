import { flagsOf, nameOf, type Path } from "./command.ts";
import type { Flag, FlagTable } from "./flags.ts";

export function helpOf(path: Path): string {
  const { summary = "", aliases = [], commands = [], operands, flags = {} } = path.at(-1) ?? {};
  const usage = [nameOf(path), commands.length > 0 ? "COMMAND" : operands, "[flags]"].filter(Boolean);
  const offered = commands.filter(({ refused }) => refused === undefined);
  const sections = [
    `Usage: ${usage.join(" ")}`,
    summary,
    aliases.length > 0 ? `Aliases: ${aliases.join(", ")}` : "",
    section(
      "Commands",
      offered.map((command) => [command.name, command.summary]),
    ),
    section("Flags", flagRows(flags)),
    section("Global flags", flagRows(flagsOf(path.slice(0, -1)))),
  ];
  return `${sections.filter(Boolean).join("\n\n")}\n`;
}

type Row = readonly [term: string, text: string];

function flagRows(flags: FlagTable): Row[] {
  return Object.entries(flags).map(([name, flag]) => [
    `${flag.short ? `-${flag.short}, ` : "    "}--${name}${flag.type === "bool" ? "" : ` ${flag.type}`}`,
    describe(flag),
  ]);
}

function describe(flag: Flag): string {
  const notes = [
    flag.required && "required",
    flag.default && `default ${flag.default}`,
    flag.env && `or $${flag.env}`,
    flag.refused && "cannot be changed",
    flag.noEffect && "no effect",
  ].filter(Boolean);
  return notes.length > 0 ? `${flag.help} (${notes.join("; ")})` : flag.help;
}

/** A longer term takes a line of its own, instead of pushing every text to the right. */
const WIDEST_TERM = 40;

function section(title: string, rows: readonly Row[]): string {
  if (rows.length === 0) return "";
  const width = Math.min(WIDEST_TERM, Math.max(...rows.map(([term]) => term.length)));
  const lines = rows.map(([term, text]) =>
    term.length > width ? `  ${term}\n  ${" ".repeat(width)}  ${text}` : `  ${term.padEnd(width)}  ${text}`,
  );
  return [`${title}:`, ...lines].join("\n");
}
