import { constants, openSync } from "node:fs";
import { Socket } from "node:net";
import { PassThrough, pipeline } from "node:stream";
import { Unreadable } from "./unreadable.ts";

const NOTICE_MS = 3000;
/** Node's timers fire at once past this. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** An ordinary open waits for a writer in a thread that nothing can stop, not even the end of the process. */
export function openPipe(path: string): Socket {
  return new Socket({ fd: openSync(path, constants.O_RDONLY | constants.O_NONBLOCK), writable: false });
}

interface PipeOptions {
  readonly timeoutMs: number;
  readonly onWait: () => void;
  readonly signal: AbortSignal | undefined;
}

/** What a pipe gives, unless it takes too long. A stream that is given up is closed, so that the process can end. */
export async function* readPipe(
  source: AsyncIterable<Uint8Array | string>,
  { timeoutMs, onWait, signal }: PipeOptions,
): AsyncGenerator<Uint8Array> {
  // Unlike the source, this can be stopped while it waits.
  const stream = new PassThrough();
  pipeline(source, stream, () => {});
  const hint = "Check the command that writes to it, or allow longer with --timeout.";
  const giveUp = () =>
    stream.destroy(new Unreadable(`The input did not end within ${timeoutMs / 1000} s`, hint));
  const stop = () => stream.destroy();
  const timers = [
    setTimeout(onWait, NOTICE_MS),
    setTimeout(giveUp, Math.min(timeoutMs || Infinity, LONGEST_TIMER_MS)),
  ];
  signal?.addEventListener("abort", stop);
  try {
    yield* stream as AsyncIterable<Uint8Array>;
  } finally {
    for (const timer of timers) clearTimeout(timer);
    signal?.removeEventListener("abort", stop);
  }
}
