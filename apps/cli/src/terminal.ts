interface Output {
  write(text: string): unknown;
  readonly isTTY?: boolean;
}

/** All that a run touches besides files and the cluster. */
export interface Io {
  readonly stdin: NodeJS.ReadableStream & { readonly isTTY?: boolean };
  readonly stdout: Output;
  readonly stderr: Output;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly signal?: AbortSignal;
}

const COLORS = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, magenta: 35, cyan: 36 };

export type Color = keyof typeof COLORS;

export interface Printer {
  readonly color: boolean;
  /** Makes text from files or the cluster safe to show, and colours it. */
  text(text: string, color?: Color): string;
  /** Prints what `text` returned, and fixed wording. */
  lines(...lines: readonly string[]): void;
  /** Prints within a few milliseconds, or before the next `lines`. A write for each of 10,000 objects is slow. */
  soon(line: string): void;
}

// oxlint-disable-next-line no-control-regex -- these are what must not reach the terminal
const CONTROL = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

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
    text(text, tint) {
      const safe = text.replace(
        CONTROL,
        (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
      );
      return color && tint ? `\u001b[${COLORS[tint]}m${safe}\u001b[0m` : safe;
    },
    lines,
    soon(line) {
      pending.push(line);
      timer ??= setTimeout(lines, BATCH_MS);
    },
  };
}
