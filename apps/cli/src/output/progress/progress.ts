import type { Plan } from "@davit/sdk";
import { type Io, printerFor } from "../../terminal.ts";
import { linesDisplay, type Step } from "./lines.ts";
import { liveDisplay } from "./live.ts";
import { Region } from "./region.ts";
import { Tracker } from "./tracker.ts";

export function progressFor({ stderr, env }: Io) {
  // Some CI systems give a job a terminal, and keep every frame in its log.
  const isInteractive = stderr.isTTY && env.TERM !== "dumb" && (!env.CI || env.CI === "false");
  const region = isInteractive ? new Region(stderr) : undefined;
  const log = printerFor(region ?? stderr, env);
  const display = region ? liveDisplay(region, log) : linesDisplay(log);
  let plan: Plan | undefined;
  let tracker: Tracker | undefined;
  return {
    /** For stderr. What it prints stays above what is redrawn. */
    log,
    planning: () => display.planning(),
    /** Nothing more is shown until the plan's first event, so a question can be asked meanwhile. */
    expect(next: Plan) {
      [plan, tracker] = [next, undefined];
    },
    see(event: Step) {
      if (!plan) return;
      if (!tracker) {
        tracker = new Tracker(plan);
        display.applying(tracker);
      }
      tracker.see(event);
      display.see(event, tracker);
    },
    /** Call it before anything is written to stdout, which may be the same terminal. */
    stop() {
      display.stop();
      log.lines();
    },
  };
}
