import { oneLine, type Printer, wrap } from "../../terminal.ts";
import { elapsed } from "../layout.ts";
import { type Display, progressOf } from "./lines.ts";
import type { Region } from "./region.ts";
import type { Activity, Tracker } from "./tracker.ts";

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const WIDEST_BAR = 40;
const MOST_ACTIVITIES = 5;
const QUIET_MS = 500;

/** For a terminal: a bar, and what is being applied or awaited. Only the lines about spared objects stay on the screen. */
export function liveDisplay(region: Region, printer: Printer): Display {
  const spinner = () =>
    printer.text(SPINNER.charAt(Math.floor(performance.now() / 100) % SPINNER.length), "cyan");
  return {
    planning() {
      const startedAt = performance.now();
      region.show(() => {
        const ms = performance.now() - startedAt;
        return ms < QUIET_MS ? [] : [`${spinner()} Planning, ${elapsed(ms)}`];
      });
    },
    applying(tracker) {
      region.show(() => [
        `${spinner()} ${barOf(tracker, printer)}`,
        ...activityLines(tracker, region.rows, printer),
      ]);
    },
    see(event) {
      const line = event.type === "spared" ? progressOf(event) : undefined;
      if (line !== undefined) printer.soon(oneLine(line));
    },
    stop: region.hide,
  };
}

function barOf({ done, total, startedAt }: Tracker, printer: Printer): string {
  const count = `${String(done).padStart(String(total).length)}/${total}`;
  // Room for the longest time, so that the bar keeps its length.
  const width = Math.max(0, Math.min(WIDEST_BAR, printer.width - count.length - 12));
  const filled = Math.floor((width * done) / Math.max(total, 1));
  const bar = printer.text("━".repeat(filled), "green") + printer.text("─".repeat(width - filled), "dim");
  return `${bar} ${count} ${printer.text(elapsed(performance.now() - startedAt), "dim")}`;
}

function activityLines(tracker: Tracker, rows: number, printer: Printer): string[] {
  const blocks = tracker.activities(MOST_ACTIVITIES).map((activity) => blockOf(activity, printer));
  // Half of the screen is left to the plan.
  while (blocks.length > 1 && blocks.flat().length > rows / 2 - 2) blocks.pop();
  const left = tracker.busy - blocks.length;
  return [...blocks.flat(), ...(left > 0 ? [printer.text(`  and ${left} more`, "dim")] : [])];
}

/** The reason gets lines of its own where it does not fit, since it is the part that says something new. */
function blockOf({ verb, subject, reason }: Activity, printer: Printer): string[] {
  const width = printer.width - 1;
  const name = clip(oneLine(subject), width - verb.length - 3);
  const head = `  ${printer.text(verb, verb === "waiting" ? "yellow" : "green")} ${name}`;
  if (!reason) return [head];
  const tail = `: ${oneLine(reason)}`;
  if (verb.length + 3 + name.length + tail.length <= width) return [head + printer.text(tail, "dim")];
  const lines = wrap(reason, width - 4);
  const shown = lines.length > 3 ? [...lines.slice(0, 2), lines.slice(2).join(" ")] : lines;
  return [head, ...shown.map((line) => `    ${printer.text(clip(line, width - 4), "dim")}`)];
}

function clip(text: string, width: number): string {
  return text.length <= width ? text : `${text.slice(0, Math.max(0, width - 1)).replace(/\p{Cs}$/u, "")}…`;
}
