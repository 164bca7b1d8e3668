import {
  ApplyError,
  type ApplyEvent,
  type ApplyResult,
  formatRef,
  hasChanges,
  type Plan,
  reasonsOf,
} from "@davit/sdk";
import { type Io, printerFor } from "../terminal.ts";
import { planLines } from "./plan.ts";
import { problemLines, problemsOf } from "./problems.ts";
import type { Reporter } from "./reporter.ts";

export function textReporter({ stdout, stderr, env }: Io): Reporter {
  const out = printerFor(stdout, env);
  const log = printerFor(stderr, env);
  let plans = 0;

  function plan(planned: Plan): void {
    if (plans++ > 0) log.lines("Another run came first, so this is the plan now:");
    log.lines(...problemLines(planned.warnings, "warning", log));
    out.lines(...planLines(planned, out));
  }

  return {
    plan,
    event(event) {
      if (event.type === "planned") return plan(event.plan);
      if (event.type === "warning") return log.lines(...problemLines([event.problem], "warning", log));
      if (event.type === "log") return log.soon(log.text(`${event.pod.name} ${event.container} | ${event.line}`));
      const line = progressOf(event);
      if (line !== undefined) log.soon(log.text(line));
    },
    result(result) {
      log.lines();
      if (hasChanges(result.plan)) out.lines(out.text(`Done: ${tallyOf(result)}.`, "green"));
    },
    apps(apps) {
      if (apps.length === 0) return log.lines("No apps.");
      const rows = apps.map(({ namespace, name, group, objects, updatedAt, problem }) => [
        namespace,
        name,
        group ?? "-",
        problem ? "unreadable" : String(objects),
        updatedAt?.replace(/\.\d+Z$/, "Z") ?? "-",
      ]);
      out.lines(out.text(table([["NAMESPACE", "NAME", "GROUP", "OBJECTS", "UPDATED"], ...rows])));
      log.lines(
        ...problemLines(
          apps.flatMap(({ problem }) => problem ?? []),
          "warning",
          log,
        ),
      );
    },
    status({ name, namespace, objects }) {
      const rows = objects.map(({ ref, state, message }) => [
        ref.namespace || "-",
        `${ref.kind}/${ref.name}`,
        state,
        message,
      ]);
      const ready = objects.filter(({ state }) => state === "ready").length;
      out.lines(
        out.text(table([["NAMESPACE", "OBJECT", "STATE", "MESSAGE"], ...rows])),
        "",
        out.text(`App ${name} in namespace ${namespace}: ${ready} of ${objects.length} ready.`),
      );
    },
    warning: (text) => log.lines(`${log.text("warning:", "yellow")} ${log.text(text)}`),
    failure(error) {
      log.lines(problemLines(problemsOf(error), "error", log).join("\n"));
      if (error instanceof ApplyError) log.lines(`Stopped: ${tallyOf(error.result)}.`);
    },
  };
}

const PAST = { create: "created", update: "updated", adopt: "adopted", recreate: "recreated" };

export function progressOf(event: Exclude<ApplyEvent, { type: "warning" }>): string | undefined {
  // Problems are told together at the end.
  if (event.type === "failed" || event.type === "applying") return undefined;
  if (event.type === "locked-out") return `waiting   for the lock of ${event.name}, held by ${event.holder}`;
  const line = (verb: string, detail?: string) =>
    `${verb.padEnd(9)} ${formatRef(event.ref)}${detail ? `: ${detail}` : ""}`;
  if (event.type === "applied") return line(PAST[event.op]);
  if (event.type === "waiting") return line("waiting", event.message);
  if (event.type !== "spared") return line(event.type);
  const { verdict } = event;
  return line("spared", verdict.op === "hold" ? `${reasonsOf(verdict)}. ${verdict.hint}` : verdict.message);
}

export function tallyOf({ applied, deleted, terminating, held, released, unchanged, notDone }: ApplyResult): string {
  const counts = [
    ...Object.entries(PAST).map(
      ([op, verb]) => [applied.filter((write) => write.op === op).length, verb] as const,
    ),
    [deleted.length, "deleted"],
    [terminating.length, "still terminating"],
    [released.length, "released"],
    [held.length, "held"],
    [unchanged, "unchanged"],
    [notDone.length, "not done"],
  ] as const;
  const parts = counts.filter(([count]) => count > 0).map(([count, verb]) => `${count} ${verb}`);
  return parts.join(", ") || "no object was touched";
}

function table(rows: readonly (readonly string[])[]): string {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}
