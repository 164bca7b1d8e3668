import type { Problem } from "@davit/sdk";
import { problemLines } from "../../output/problems.ts";
import { type Io, type Printer, printerFor } from "../../terminal.ts";
import type { CommonFlags } from "../flags/common.ts";
import { type Table, tableJson, tableLines, withColumns } from "./table.ts";

/** kapp's three ways to print: for people, for `cut`, and as JSON. Pass `status` and `block` only safe text. */
export interface Ui {
  readonly isDecorated: boolean;
  readonly out: Printer;
  readonly log: Printer;
  /** Progress and notices, which are left out of undecorated output. */
  readonly status: (line: string) => void;
  /** A result, exactly as given. */
  readonly block: (text: string) => void;
  readonly table: (table: Table) => void;
  readonly warn: (text: string) => void;
  readonly warnOf: (problems: readonly Problem[]) => void;
  readonly end: (error?: readonly string[]) => void;
}

export function uiFor(flags: CommonFlags, { stdout, stderr, env }: Io): Ui {
  const style = flags.color && !flags.json ? env : { NO_COLOR: "1" };
  const out = printerFor(stdout, style);
  const log = printerFor(stderr, style);
  const warn = (text: string) => log.lines(`${log.text("warning:", "yellow")} ${log.text(text)}`);
  const warnOf = (problems: readonly Problem[]) => log.lines(...problemLines(problems, "warning", log));
  const common = { out, log, warn, warnOf };
  if (flags.json) return { ...common, ...jsonUi(flags, common) };

  const decorated = flags.tty === true || stdout.isTTY === true;
  let isMidLine = false;
  return {
    ...common,
    isDecorated: decorated,
    status: (line) => (decorated ? out.soon(line) : undefined),
    block(text) {
      out.lines();
      stdout.write(text);
      isMidLine = !text.endsWith("\n");
    },
    table(table) {
      const lines = tableLines(withColumns(table, flags.column), {
        decorated,
        safe: (text) => out.text(text),
      });
      if (lines.length > 0) out.lines(lines.join("\n"));
    },
    end(error) {
      out.lines(...(decorated && !error ? [isMidLine ? "\n" : "", "Succeeded"] : []));
      if (error) log.lines(error.join("\n"));
    },
  };
}

/** Collects everything, and prints one object at the end. */
function jsonUi(
  { column }: CommonFlags,
  { out, log }: Pick<Ui, "out" | "log">,
): Omit<Ui, "out" | "log" | "warn" | "warnOf"> {
  const tables: unknown[] = [];
  const blocks: string[] = [];
  const lines: string[] = [];
  const orNull = (items: readonly unknown[]) => (items.length > 0 ? items : null);
  return {
    isDecorated: false,
    status: (line) => lines.push(line),
    block: (text) => blocks.push(text),
    table: (table) => tables.push(tableJson(withColumns(table, column))),
    end(error) {
      lines.push(error?.join("\n") ?? "Succeeded");
      // What JSON leaves unescaped comes out as \uXXXX, which is JSON too.
      out.lines(
        out.text(JSON.stringify({ Tables: orNull(tables), Blocks: orNull(blocks), Lines: lines }, null, 4)),
      );
      if (error) log.lines(error.join("\n"));
    },
  };
}
