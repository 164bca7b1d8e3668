import { once } from "node:events";
import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { readAll } from "../transport.ts";
import type { Exchange } from "./listener.ts";

const HOP_BY_HOP = new Set(["host", "connection", "keep-alive", "transfer-encoding", "upgrade", "te"]);

export function endToEnd(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  return Object.fromEntries(
    Object.entries(headers).filter(([name]) => !name.startsWith(":") && !HOP_BY_HOP.has(name)),
  );
}

/** Streams an answer to the client, each piece of it `delayMs` late. */
export function relay(answer: IncomingMessage, { outgoing, reset }: Exchange, delayMs: number): void {
  // Timers of one duration fire in the order in which they were set.
  const later = (step: () => unknown) => (delayMs > 0 ? setTimeout(step, delayMs) : step());
  let open = true;
  outgoing.on("close", () => {
    open = false;
    answer.destroy();
  });
  outgoing.on("drain", () => answer.resume());
  later(() => {
    if (!open) return;
    outgoing.writeHead(answer.statusCode ?? 502, endToEnd(answer.headers));
    // A quiet watch must still be seen to have started.
    if (!answer.headers["content-length"]) outgoing.flushHeaders?.();
  });
  answer.on("data", (chunk: Buffer) => later(() => open && !outgoing.write(chunk) && answer.pause()));
  answer.on("end", () => later(() => open && outgoing.end()));
  answer.on("error", () => later(() => open && reset()));
}

/** Sends the headers and half of the body, or half of a stream's first piece, and hangs up. */
export async function relayHalf(answer: IncomingMessage, exchange: Exchange, endless: boolean) {
  const { outgoing, hangUp } = exchange;
  outgoing.on("close", () => answer.destroy());
  outgoing.writeHead(answer.statusCode ?? 502, endToEnd(answer.headers));
  outgoing.flushHeaders?.();
  // A quiet watch has nothing to cut, and is hung up on all the same.
  const [bytes] = endless
    ? await Promise.race([once(answer, "data") as Promise<Buffer[]>, sleep(100, [])])
    : [await readAll(answer)];
  const half = bytes?.subarray(0, bytes.length >> 1) ?? "";
  await new Promise((resolve) => outgoing.write(half, resolve));
  // HTTP/2 reports a write before its frame has left.
  setImmediate(hangUp);
}
