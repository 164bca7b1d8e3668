import type { IncomingHttpHeaders, OutgoingHttpHeaders } from "node:http";
import type { Readable } from "node:stream";

export interface Outgoing {
  readonly method: string;
  readonly path: string;
  readonly headers: OutgoingHttpHeaders;
  readonly body?: string;
  /** Also cuts the answer's body, at any time. */
  readonly signal: AbortSignal;
}

/** An answer whose body is still arriving. */
export interface Incoming {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly body: Readable;
  /** After the body has ended: whether the server meant it to. */
  isComplete(): boolean;
}
