import type { Plan } from "@davit/sdk";
import { type Io, type Printer, printerFor } from "../../terminal.ts";
import { linesDisplay, type Step } from "./lines.ts";
import { liveDisplay } from "./live.ts";
import { Region } from "./region.ts";
import { Tracker } from "./tracker.ts";

export interface Progress {
  /** For stderr. What it prints stays above what is redrawn. */
  readonly log: Printer;
  planning(): void;
  /** Nothing more is shown until the plan's first event, so a question can be asked meanwhile. */
  expect(plan: Plan): void;
  see(event: Step): void;
  /** Call it before anything is written to stdout, which may be the same terminal. */
  stop(): void;
}

export function progressFor({ stderr, env }: Io): Progress {
  // Some CI systems give a job a terminal, and keep every frame in its log.
  const isWatched = stderr.isTTY && env.TERM !== "dumb" && (!env.CI || env.CI === "false");
  const region = isWatched ? new Region(stderr) : undefined;
  const log = printerFor(region ?? stderr, env);
  const display = region ? liveDisplay(region, log) : linesDisplay(log);
  let plan: Plan | undefined;
  let tracker: Tracker | undefined;
  return {
    log,
    planning: () => display.planning(),
    expect(next) {
      [plan, tracker] = [next, undefined];
    },
    see(event) {
      if (!plan) return;
      if (!tracker) {
        tracker = new Tracker(plan);
        display.applying(tracker);
      }
      tracker.see(event);
      display.see(event, tracker);
    },
    stop() {
      display.stop();
      log.lines();
    },
  };
}
