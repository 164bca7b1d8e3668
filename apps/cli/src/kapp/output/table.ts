import { compareText } from "@davit/sdk";
import { badOption } from "./problems.ts";

export type Row = Readonly<Record<string, string>>;

export interface Table {
  /** What the rows are, in the plural. */
  readonly content: string;
  /** Titles by JSON key, in order. */
  readonly columns: Row;
  /** Shown only if `--column` names them. */
  readonly hidden?: readonly string[];
  readonly rows: readonly Row[];
  readonly notes?: readonly string[];
}

export function withColumns(table: Table, wanted: readonly string[]): Table {
  const keys = wanted.map((name) => name.toLowerCase().replace(/[^a-z\d]+/g, "_"));
  const unknown = keys.find((key) => !Object.hasOwn(table.columns, key));
  if (unknown !== undefined)
    throw badOption(
      `There is no column ${unknown}.`,
      `Choose from: ${Object.keys(table.columns).join(", ")}.`,
    );
  const isShown = (key: string) => (keys.length > 0 ? keys.includes(key) : !table.hidden?.includes(key));
  return {
    ...table,
    columns: Object.fromEntries(Object.entries(table.columns).filter(([key]) => isShown(key))),
  };
}

export function tableJson({ content, columns, rows, notes }: Table) {
  const keys = Object.keys(columns).sort(compareText);
  const cellsOf = (row: Row) => Object.fromEntries(keys.map((key) => [key, row[key] ?? ""]));
  return { Content: content, Header: cellsOf(columns), Rows: rows.map(cellsOf), Notes: notes ?? null };
}

/** Undecorated, it is what scripts cut: no header, and each cell padded and followed by a tab. */
export function tableLines(
  { content, columns, rows, notes = [] }: Table,
  { decorated, safe }: { decorated: boolean; safe: (text: string) => string },
): string[] {
  const keys = Object.keys(columns);
  const grid = (decorated ? [columns, ...rows] : rows).flatMap((row) => {
    const cells = keys.map((key) =>
      safe(row[key] || "-")
        .replaceAll("\t", " ")
        .split("\n"),
    );
    const height = Math.max(...cells.map((lines) => lines.length));
    return Array.from({ length: height }, (_, line) => cells.map((lines) => lines[line] ?? ""));
  });
  const widths = keys.map((_, column) =>
    grid.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  const padded = grid.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)));
  if (!decorated) return padded.map((row) => `${row.join("\t")}\t`);
  const footer = [...notes, ...(content ? [`${rows.length} ${content}`] : [])];
  return ["", ...padded.map((row) => row.join("  ").trimEnd()), "", ...footer];
}

export function sortedBy(rows: readonly Row[], ...keys: readonly string[]): Row[] {
  return rows.toSorted((left, right) =>
    keys.reduce((order, key) => order || compareText(left[key] ?? "", right[key] ?? ""), 0),
  );
}

export function namespaceCell(namespace: string | undefined): string {
  return namespace || "(cluster)";
}

const UNIT_SECONDS = Object.entries({ y: 365 * 86_400, d: 86_400, h: 3600, m: 60 });

export function ageCell(since: string | undefined): string {
  if (!since) return "";
  const seconds = Math.max(0, (Date.now() - Date.parse(since)) / 1000);
  const [unit, size] = UNIT_SECONDS.find(([, length]) => seconds >= length) ?? ["s", 1];
  return `${Math.floor(seconds / size)}${unit}`;
}
