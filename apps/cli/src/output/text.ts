import {
  ApplyError,
  formatPlanMarkdown,
  formatRef,
  hasChanges,
  type Plan,
  type Problem,
  type RunEvent,
} from "@davit/sdk";
import { abridged, type Io, oneLine, printerFor } from "../terminal.ts";
import { paragraph } from "./layout.ts";
import { appLines, deletedAppLines, historyLines, logLine, valuesText } from "./listings.ts";
import { failureLines, notesOf, tallyOf } from "./outcome.ts";
import { planLines } from "./plan.ts";
import { boundedProblemLines } from "./problems.ts";
import { progressFor } from "./progress/progress.ts";
import type { Reporter, Target } from "./reporter.ts";
import { statusLines } from "./status.ts";

/** With `markdown`, only plans look different. */
export function textReporter(
  io: Io,
  options: { full?: boolean; markdown?: boolean; context?: string } = {},
): Reporter {
  const out = printerFor(io.stdout, io.env);
  const progress = progressFor(io);
  const { log } = progress;
  const warned = new Set<string>();
  let target: Target | undefined;
  let hasPlanned = false;
  let hasBegun = false;
  let fault: Problem | undefined;
  let shown: Plan | undefined;
  const notUndone = new Set<string>();

  function warn(problems: readonly Problem[]): void {
    for (const { code, ref } of problems) if (code === "NOT_UNDONE" && ref) notUndone.add(formatRef(ref));
    const fresh = problems.filter(({ message, source }) => {
      const key = JSON.stringify([message, source]);
      return !warned.has(key) && warned.add(key);
    });
    log.lines(...boundedProblemLines(fresh, "warning", log));
  }

  function plan(planned: Plan): void {
    progress.stop();
    const undoing =
      fault && planned.action === "rollback" && `The run failed, and --atomic undoes it. ${fault.message}`;
    // A front end may make several runs. Only a plan that was never begun has been overtaken.
    const why =
      undoing ||
      (fault && planned.action === "hooks" && "The run failed, so its SyncFail hooks run.") ||
      (hasPlanned && !hasBegun && "Another run came first, so this is the plan now:");
    if (why) log.lines("", ...paragraph(log, why, { indent: "", color: "yellow" }));
    [hasPlanned, hasBegun, fault] = [true, false, planned.action === "hooks" ? fault : undefined];
    shown = planned;
    notUndone.clear();
    warn(planned.warnings);
    const settings = { context: target?.context, namespace: target?.namespace, full: options.full };
    out.lines(
      ...(options.markdown ? [formatPlanMarkdown(planned, settings)] : planLines(planned, out, settings)),
    );
    progress.expect(planned);
  }

  function wayBack({ action, undoable, group, apps }: Plan): void {
    const id = group ?? apps[0]?.record.app;
    if (action !== "delete" || !undoable || !id) return;
    const context = options.context === undefined ? "" : ` --context ${quoted(options.context)}`;
    const command = `davit ${group ? "group undo -g" : "undo -a"} ${id.name} -n ${id.namespace}${context}`;
    out.lines(oneLine(`To bring it back: ${command}`));
  }

  function event(happening: RunEvent): void {
    if (happening.type === "planned") return plan(happening.plan);
    if (happening.type === "warning") return warn([happening.problem]);
    if (happening.type === "log") return log.soon(logLine(happening, log));
    if (happening.type === "failed") fault ??= happening.problem;
    hasBegun ||= happening.type !== "locked-out";
    progress.see(happening);
  }

  return {
    connected: (to) => (target = to),
    planning() {
      if (!hasPlanned) progress.planning();
    },
    plan,
    saved: (file) => log.lines(oneLine(`Saved. To carry it out: davit apply ${quoted(file)}`)),
    event,
    result(result) {
      progress.stop();
      if (!hasChanges(result.plan)) return;
      const isPartial = notUndone.size > 0;
      const lead = isPartial ? "Undone in part" : "Done";
      const rest = isPartial ? ` Not as it was: ${abridged([...notUndone])}.` : "";
      out.lines(
        ...paragraph(out, `${lead}: ${tallyOf(result)}.${rest}`, { color: isPartial ? "yellow" : "green" }),
      );
      wayBack(result.plan);
      const notes = notesOf(result);
      if (notes) out.lines("", ...notes.split("\n").map((line) => out.text(line)));
    },
    tested({ applied }) {
      progress.stop();
      const names = applied.map(({ ref }) => formatRef(ref));
      out.lines(
        ...paragraph(out, names.length > 0 ? `Passed: ${abridged(names)}.` : "The app has no tests.", {
          color: "green",
        }),
      );
    },
    async values(values) {
      out.lines(await valuesText(values));
    },
    apps(apps, { deleted } = {}) {
      if (apps.length === 0) return log.lines(deleted ? "No deleted apps." : "No apps.");
      out.lines((deleted ? deletedAppLines : appLines)(apps, out).join("\n"));
      warn(apps.flatMap(({ problem }) => problem ?? []));
    },
    status: (status) => out.lines(statusLines(status, target, out).join("\n")),
    history: (revisions) =>
      revisions.length === 0
        ? log.lines("No revisions.")
        : out.lines(historyLines(revisions, out).join("\n")),
    log: (line) => out.soon(logLine(line, out)),
    note: (text) => log.soon(log.text(oneLine(text), "dim")),
    warning: (message) => warn([{ code: "API_ERROR", message }]),
    failure(error) {
      progress.stop();
      out.lines();
      log.lines(failureLines(error, log).join("\n"));
      if (shown && error instanceof ApplyError && error.result.deleted.length > 0) wayBack(shown);
    },
    close() {
      progress.stop();
      out.lines();
    },
  };
}

function quoted(path: string): string {
  return /^[\w./=:@+-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}
