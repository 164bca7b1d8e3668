export interface Readiness {
  readonly state: "ready" | "progressing" | "failed";
  /** One short line, free of control characters. */
  readonly message: string;
  /** Dependants may start while the wait goes on. */
  readonly unblocks?: boolean;
  /** It has failed once it has been in this state for so long. */
  readonly failsAfterMs?: number;
}

/** A verdict with how it came about. */
export interface Assessment extends Readiness {
  /** What decided: the user's own rule, davit's rule for the kind, or a guess from the usual fields of a status. */
  readonly basis?: "rule" | "kind" | "convention";
  /** It is ready since it is paused or stopped on purpose. What its old pods use is still needed. */
  readonly paused?: true;
  /** It is ready since nothing says otherwise. It has no status, or one that means nothing to davit, and may yet get more. */
  readonly silent?: "no status" | "other status";
}

export function paused(message: string): Assessment {
  return { ...ready(message), paused: true };
}

export function ready(message: string): Readiness {
  return { state: "ready", message: oneLine(message) };
}

export function progressing(message: string): Readiness {
  return { state: "progressing", message: oneLine(message) };
}

export function failed(message: string): Readiness {
  return { state: "failed", message: oneLine(message) };
}

/** `1 replica` or `3 replicas`. */
export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

const LONGEST_MESSAGE = 300;

/** Controllers put anything in their messages, whole stack traces included. */
function oneLine(message: string): string {
  const line = message.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ").trim();
  return line.length > LONGEST_MESSAGE ? `${line.slice(0, LONGEST_MESSAGE - 1)}…` : line;
}
