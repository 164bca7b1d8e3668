import { abridged, type Color, oneLine, paint, printable, wrap } from "@davit/sdk/internal";

export { abridged, type Color, oneLine, wrap };

export interface Output {
  write(text: string): unknown;
  readonly isTTY?: boolean;
  readonly columns?: number;
  readonly rows?: number;
  on?(event: "resize" | "error", listener: () => void): unknown;
  off?(event: "resize" | "error", listener: () => void): unknown;
}

/** All that a run touches besides files and the cluster. */
export interface Io {
  readonly stdin: NodeJS.ReadableStream & { readonly isTTY?: boolean };
  readonly stdout: Output;
  readonly stderr: Output;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly signal?: AbortSignal;
}

/** Touching stdin opens it, so it is only handed on if it is named. */
export function stdinFor(files: readonly string[], io: Io): Io["stdin"] | undefined {
  return files.includes("-") ? io.stdin : undefined;
}

/** The options with which the SDK reads these files. */
export function readingOf(files: readonly string[], io: Io) {
  const onInputWait = (file: string) => void io.stderr.write(`Waiting for input from ${printable(file)}.\n`);
  return { stdin: stdinFor(files, io), env: io.env, signal: io.signal, onInputWait };
}

export interface Printer {
  readonly color: boolean;
  /** The terminal's, at this moment. A pipe has no limit. */
  readonly width: number;
  /** Makes text from files or the cluster safe to show, and colours it. */
  text(text: string, color?: Color): string;
  /** Prints what `text` returned, and fixed wording. */
  lines(...lines: readonly string[]): void;
  /** Prints within a few milliseconds, or before the next `lines`. A write for each of 10,000 objects is slow. */
  soon(line: string): void;
}

const BATCH_MS = 10;

export function printerFor(output: Output, { NO_COLOR, FORCE_COLOR, TERM }: Io["env"]): Printer {
  const color = !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== "0" : output.isTTY === true && TERM !== "dumb");
  const pending: string[] = [];
  let timer: NodeJS.Timeout | undefined;
  function lines(...more: readonly string[]): void {
    clearTimeout(timer);
    timer = undefined;
    const all = [...pending.splice(0), ...more];
    if (all.length > 0) output.write(`${all.join("\n")}\n`);
  }
  return {
    color,
    get width() {
      return (output.isTTY && output.columns) || Number.POSITIVE_INFINITY;
    },
    text: (text, tint) => (color && tint ? paint(printable(text), tint) : printable(text)),
    lines,
    soon(line) {
      pending.push(line);
      timer ??= setTimeout(lines, BATCH_MS);
    },
  };
}
