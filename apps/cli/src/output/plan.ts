import { type Change, formatDiff, formatPath, formatRef, hasChanges, type Plan, reasonsOf } from "@davit/sdk";
import type { Color, Printer } from "../terminal.ts";

type Shown = Exclude<Change["op"], "unchanged" | "skip" | "retain">;

/** In the order in which they are listed: what is lost comes last, next to the question. */
const STYLES: Readonly<Record<Shown, readonly [sign: string, color: Color]>> = {
  create: ["+", "green"],
  import: ["~", "cyan"],
  adopt: ["~", "cyan"],
  update: ["~", "yellow"],
  release: ["=", "cyan"],
  hold: ["!", "magenta"],
  recreate: ["±", "red"],
  delete: ["-", "red"],
};

const MOST_DIFF_LINES = 200;
const INDENT = "    ";

export function planLines(plan: Plan, printer: Printer): string[] {
  const { group, apps, changes, server } = plan;
  const [subject, id] = group ? ["Group", group] : ["App", apps[0]?.record.app];
  if (!id || apps.length === 0) return ["There is no such app, so there is nothing to do."];
  const lines = [printer.text(`${subject} ${id.name} in namespace ${id.namespace} on ${server}`, "bold")];

  for (const { record, remove } of apps) {
    const own = changes.filter(({ app }) => app === record.app.name);
    const listed = Object.keys(STYLES).flatMap((op) =>
      own.flatMap((change) => (change.op === op ? changeLines(change, printer) : [])),
    );
    const goes = remove && !own.some(({ op }) => op === "hold");
    if (goes) listed.push(printer.text(`- delete   the record of app ${record.app.name}`, "red"));
    if (listed.length === 0) continue;
    lines.push("", ...(group ? [printer.text(`App ${record.app.name}`, "bold")] : []), listed.join("\n"));
  }
  if (plan.skipped.length > 0) lines.push("", printer.text(`Skipped: ${abridged(plan.skipped)}`, "dim"));
  return [...lines, "", summaryOf(plan)];
}

function changeLines(change: Change, printer: Printer): string[] {
  if (change.op === "unchanged" || change.op === "skip" || change.op === "retain") return [];
  const [sign, color] = STYLES[change.op];
  const head = `${printer.text(`${sign} ${change.op.padEnd(8)}`, color)} ${printer.text(formatRef(change.ref))}`;
  const later =
    "deferred" in change && change.deferred
      ? printer.text(`, validated after ${formatRef(change.deferred)}`, "dim")
      : "";
  const notes = notesOn(change).map((note) => printer.text(note));
  const hasDiff = "diff" in change && change.op !== "create" && change.diff.fields.length > 0;
  const diff = hasDiff
    ? formatDiff(change.diff, { color: printer.color, maxLines: MOST_DIFF_LINES }).split("\n")
    : [];
  return [head + later, ...[...notes, ...diff].map((line) => INDENT + line)];
}

function notesOn(change: Change): string[] {
  switch (change.op) {
    case "hold":
      return [`Not deleted: ${reasonsOf(change)}.`, change.hint];
    case "delete":
      return change.despite.length === 0
        ? []
        : [`Allowed, although ${reasonsOf({ holds: change.despite })}.`];
    case "release":
      return [`Left in the cluster: ${change.message}.`];
    case "recreate":
      return [`Cannot change in place: ${change.immutable.join(", ")}.`];
    case "create":
      return change.replaces === undefined ? [] : ["Waits for the one that is terminating to go."];
    case "update":
    case "adopt": {
      const { from, handover, overrides } = change;
      const taken = [
        ...(handover?.managers.map((manager) => `the fields of ${manager}`) ?? []),
        ...(handover?.fields.map(formatPath) ?? []),
      ];
      return [
        ...(from === undefined ? [] : [`Taken from ${from}.`]),
        ...(taken.length === 0 ? [] : [`First takes over ${taken.join(", ")}.`]),
        ...overrides.map(({ manager, fields }) => `Overrides what ${manager} set: ${abridged(fields)}.`),
      ];
    }
    default:
      return [];
  }
}

function abridged(items: readonly string[]): string {
  return items.length <= 6
    ? items.join(", ")
    : `${items.slice(0, 5).join(", ")} and ${items.length - 5} more`;
}

function summaryOf(plan: Plan): string {
  const counts = [...Object.keys(STYLES), "unchanged"].flatMap((op) => {
    const count = plan.changes.filter((change) => change.op === op).length;
    if (count === 0) return [];
    return op === "unchanged" ? `${count} unchanged` : op === "hold" ? `${count} held` : `${count} to ${op}`;
  });
  const lead = hasChanges(plan) ? "Plan" : "No changes";
  return counts.length > 0 ? `${lead}: ${counts.join(", ")}.` : `${lead}: no objects.`;
}
