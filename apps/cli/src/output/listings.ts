import type {
  AppSummary,
  ChartInfo,
  JsonObject,
  LogLine,
  PinResult,
  ProjectRevision,
  Revision,
} from "@davit/sdk";
import { type Color, oneLine, type Printer } from "../terminal.ts";
import { type Cell, paragraph, table, toSecond } from "./layout.ts";

const OUTCOMES: Readonly<Record<Revision["outcome"], Color>> = {
  succeeded: "green",
  failed: "red",
  running: "yellow",
};

const MOST_CHANGES = 3;

type Rows = readonly { readonly chart?: ChartInfo }[];

/** The columns are only there if some row has a chart. */
const chartTitles = (rows: Rows) => (rows.some(({ chart }) => chart) ? ["CHART", "APP VERSION"] : []);

function chartCells(chart: ChartInfo | undefined, rows: Rows): Cell[] {
  return [chart ? `${chart.name}-${chart.version}` : "-", chart?.appVersion ?? "-"].slice(
    0,
    chartTitles(rows).length,
  );
}

/** YAML that Helm reads back as the same values. It escapes control characters itself. */
export async function valuesText(values: JsonObject): Promise<string> {
  const { stringify } = (await import("yaml")).default;
  return stringify(values, { version: "1.1", lineWidth: 0, aliasDuplicateObjects: false }).replace(/\n$/, "");
}

const groupCell = ({ group, project, environment }: Partial<AppSummary>) =>
  project ? `${project}/${environment}` : (group ?? "-");

export function appLines(apps: readonly AppSummary[], printer: Printer): string[] {
  const rows = apps.map(({ namespace, name, objects, updatedAt, latest, problem, chart, ...app }): Cell[] => [
    namespace,
    name,
    groupCell(app),
    problem ? ["unreadable", "red"] : String(objects),
    updatedAt === undefined ? "-" : toSecond(updatedAt),
    latest ? [`${latest.number} ${latest.outcome}`, OUTCOMES[latest.outcome]] : "-",
    ...chartCells(chart, apps),
  ]);
  return table(
    printer,
    ["NAMESPACE", "NAME", "GROUP", "OBJECTS", "UPDATED", "REVISION", ...chartTitles(apps)],
    rows,
  );
}

export function deletedAppLines(apps: readonly AppSummary[], printer: Printer): string[] {
  const rows = apps.map(({ namespace, name, deletedAt, expiresAt, objects, latest, ...app }): Cell[] => [
    namespace,
    name,
    groupCell(app),
    toSecond(deletedAt),
    latest ? `${latest.action} by ${latest.by}` : "-",
    expiresAt === undefined ? `not while it has objects (${objects})` : toSecond(expiresAt),
  ]);
  return table(printer, ["NAMESPACE", "NAME", "GROUP", "DELETED", "HOW", "EXPIRES"], rows);
}

export function historyLines(
  revisions: readonly (Revision & Partial<ProjectRevision>)[],
  printer: Printer,
): string[] {
  const isProject = revisions.some(({ app }) => app);
  const places = isProject ? (["run", "cluster", "app"] as const) : [];
  const rows = revisions.map((revision): Cell[] => {
    const { number, startedAt, by, outcome, manifests, journal } = revision;
    return [
      ...places.map((key) => revision[key] ?? "-"),
      String(number),
      toSecond(startedAt),
      by,
      actionOf(revision),
      [outcome, OUTCOMES[outcome]],
      manifests ? "yes" : "no",
      journal ? "yes" : "no",
      ...chartCells(revision.chart, revisions),
      changesOf(revision),
    ];
  });
  return table(
    printer,
    [
      ...places.map((key) => key.toUpperCase()),
      "REVISION",
      "STARTED",
      "BY",
      "ACTION",
      "OUTCOME",
      "STORED",
      "UNDOABLE",
      ...chartTitles(revisions),
      "CHANGES",
    ],
    rows,
  );
}

const PINNED = {
  new: "Pinned",
  unchanged: "Still pinned",
  replaced: "Pinned to another cluster than before",
};

export function pinLines({ file, clusters }: PinResult, printer: Printer): string[] {
  const lines = clusters.flatMap(({ name, context, server, outcome, sharedWith }) => {
    const shared = sharedWith.length > 0 ? ` It shares that with ${sharedWith.join(", ")}.` : "";
    const left = outcome === "replaced" ? " If the earlier cluster still exists, its apps keep running." : "";
    const text = `${PINNED[outcome]}: ${name}, at ${server}${context ? ` (context ${context})` : ""}.${shared}${left}`;
    return paragraph(printer, text, { color: outcome === "replaced" || shared ? "yellow" : "green" });
  });
  return [...lines, ...paragraph(printer, `Commit ${file}.`)];
}

function actionOf({ action, restores, undoes }: Revision): string {
  if (undoes !== undefined) return `undo of ${undoes}`;
  return restores === undefined ? action : `${action} to ${restores}`;
}

function changesOf({ changes, counts }: Revision): string {
  const totals = Object.entries(counts).map(([op, count]) => `${op} ${count}`);
  // A revision that came from another tool has only its counts.
  if (changes.length === 0) return totals.join(", ") || "-";
  const shown = changes.slice(0, MOST_CHANGES);
  const left = Object.values(counts).reduce((sum, count) => sum + count, 0) - shown.length;
  return `${shown.join(", ")}${left > 0 ? ` and ${left} more` : ""}`;
}

// oxlint-disable-next-line no-control-regex -- a program's own colours are dropped, rather than spelled out
const COLOR_OR_FINAL_RETURN = /\u001b\[[\d;]*m|\r$/g;

export function logLine({ pod, container, line }: LogLine, printer: Printer): string {
  const origin = printer.text(oneLine(`${pod.name} ${container} |`), "cyan");
  return `${origin} ${printer.text(line.replace(COLOR_OR_FINAL_RETURN, ""))}`;
}
