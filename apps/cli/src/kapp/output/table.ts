import { compareText } from "@davit/core";
import { badOption } from "../../output/problems.ts";

export type Row = Readonly<Record<string, string>>;

export interface Table {
  readonly title: string;
  /** What the rows are, in the plural. */
  readonly content: string;
  /** Titles by JSON key, in order. */
  readonly columns: Row;
  /** Shown only if `--column` names them. */
  readonly hidden?: readonly string[];
  readonly rows: readonly Row[];
  readonly notes?: readonly string[];
  /** As text, each cell gets a line of its own. */
  readonly transposed?: true;
  /** As text, it has no `^` for a first cell that repeats the one above. */
  readonly repeats?: true;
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
    // Only a table's own first column is shortened, and not one that comes first because that is hidden.
    repeats: table.repeats || !isShown(Object.keys(table.columns)[0] ?? "") || undefined,
    columns: Object.fromEntries(Object.entries(table.columns).filter(([key]) => isShown(key))),
  };
}

export function tableJson({ content, columns, rows, notes }: Table) {
  const keys = Object.keys(columns).sort(compareText);
  const cellsOf = (row: Row) => Object.fromEntries(keys.map((key) => [key, row[key] ?? ""]));
  return { Content: content, Header: cellsOf(columns), Rows: rows.map(cellsOf), Notes: notes ?? null };
}

interface Style {
  readonly decorated: boolean;
  readonly safe: (text: string) => string;
}

/** Undecorated, it is for `cut` and `awk`: no header, and each cell padded and followed by a tab. */
export function tableLines(
  { title, content, columns, rows, notes = [], transposed, repeats }: Table,
  style: Style,
): string[] {
  const { decorated } = style;
  const cellsOf = (row: Row) => Object.keys(columns).map((key) => row[key] || "-");
  const titles = Object.values(columns);
  const upright = (row: Row) =>
    cellsOf(row).map((cell, index) => (decorated ? [titles[index] ?? "", cell] : [cell]));
  const dittoed = (cells: readonly string[][]) =>
    cells.map(([first = "", ...rest], index) => [first === cells[index - 1]?.[0] ? "^" : first, ...rest]);
  const cells = rows.map(cellsOf);
  const body = transposed
    ? rows.flatMap((row, index) => [...(index > 0 ? [""] : []), ...aligned(upright(row), style)])
    : aligned(decorated ? [titles, ...(repeats ? cells : dittoed(cells))] : cells, style);
  if (!decorated) return body;
  const paragraphs = [[style.safe(title)], body, notes, content ? [`${rows.length} ${content}`] : []];
  return paragraphs.flatMap((lines) => (lines.length > 0 ? [""].concat(lines) : []));
}

function aligned(rows: readonly (readonly string[])[], { decorated, safe }: Style): string[] {
  const grid = rows.flatMap((row) => {
    const cells = row.map((cell) => safe(cell).replaceAll("\t", " ").split("\n"));
    const height = Math.max(...cells.map((lines) => lines.length));
    return Array.from({ length: height }, (_, line) => cells.map((lines) => lines[line] ?? ""));
  });
  const widths = (grid[0] ?? []).map((_, column, { length }) =>
    column === length - 1 ? 0 : grid.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  return grid
    .map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)))
    .map((row) => (decorated ? `${row.join("  ")}  ` : `${row.join("\t")}\t`));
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
