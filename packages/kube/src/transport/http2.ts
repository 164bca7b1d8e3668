import {
  type ClientHttp2Session,
  type ClientHttp2Stream,
  connect,
  constants,
  type Settings,
} from "node:http2";
import type { Socket } from "node:net";
import { onAbort } from "../abort.ts";
import { withCode } from "../errors.ts";
import type { Incoming, Outgoing } from "./exchange.ts";

/** What the API server allows, assumed until its settings arrive so as not to wait a round trip. */
const ASSUMED_STREAMS = 100;
/** The default windows of 64 kB would cost a large list one round trip for every 64 kB. */
const STREAM_WINDOW = 8 << 20;
const SESSION_WINDOW = 64 << 20;
/** Node resets streams once 10 MB are buffered, which a few large writes exceed. */
const SESSION_MEMORY_MB = 4096;
/** Soon enough for a lock to be renewed on a new connection before it expires. */
const SILENT_SECONDS = { untilPing: 2, untilDead: 10 };

export class Http2Connection {
  readonly #session: ClientHttp2Session;
  readonly #streams = new Set<ClientHttp2Stream>();
  #capacity = ASSUMED_STREAMS;

  constructor(origin: string, socket: Socket, closed: AbortSignal) {
    const session = connect(origin, {
      createConnection: () => socket,
      maxSessionMemory: SESSION_MEMORY_MB,
      settings: { enablePush: false, initialWindowSize: STREAM_WINDOW },
    });
    // A caller may close from within the handler of an answer, where destroying the session corrupts Node 20's heap.
    const unsubscribe = onAbort(closed, () => setImmediate(() => session.destroy()));
    const healthCheck = checkHealth(session, socket);
    session
      // Each stream gets the session's error as its own.
      .on("error", () => {})
      .on("connect", () => session.destroyed || session.setLocalWindowSize(SESSION_WINDOW))
      .on("remoteSettings", ({ maxConcurrentStreams = ASSUMED_STREAMS }: Settings) => {
        this.#capacity = Math.max(1, maxConcurrentStreams);
      })
      // Streams beyond the server's real limit could wait behind watches forever. Cancel them, so that they are retried.
      .once("remoteSettings", () => {
        for (const stream of [...this.#streams].slice(this.#capacity)) cancel(stream);
      })
      .on("close", () => {
        unsubscribe();
        clearInterval(healthCheck);
      })
      .unref();
    this.#session = session;
  }

  /** False from GOAWAY on, while the streams that the server had accepted may still finish. */
  get isOpen(): boolean {
    return !this.#session.closed && !this.#session.destroyed;
  }

  get hasRoom(): boolean {
    return this.isOpen && this.#streams.size < this.#capacity;
  }

  send({ method, path, headers, body, signal }: Outgoing): Promise<Incoming> {
    return new Promise((resolve, reject) => {
      const stream = this.#session.request(
        { ":method": method, ":path": path, ...headers },
        { endStream: body === undefined },
      );
      if (this.#streams.add(stream).size === 1) this.#session.ref();
      let answered = false;
      stream
        .on("response", (answer) => {
          answered = true;
          // Node ends the body of a reset stream as if nothing had happened.
          const isComplete = () => !stream.rstCode;
          resolve({ status: answer[":status"] ?? 0, headers: answer, body: stream, isComplete });
        })
        .on("error", reject)
        .on("close", () => {
          unsubscribe();
          this.#streams.delete(stream);
          if (this.#streams.size === 0) this.#session.unref();
          if (!answered) reject(withCode("ECONNRESET", "the stream was closed"));
        });
      if (body !== undefined) stream.end(body);
      const unsubscribe = onAbort(signal, () => cancel(stream));
    });
  }

  /** Lets the requests in flight finish, and takes no more. */
  drain(): void {
    this.#session.close();
  }
}

function cancel(stream: ClientHttp2Stream): void {
  stream.close(constants.NGHTTP2_CANCEL);
  stream.destroy();
}

/** A NAT or a load balancer can drop a connection without notice, so a silent one is pinged. */
function checkHealth(session: ClientHttp2Session, socket: Socket): NodeJS.Timeout {
  let bytesRead = 0;
  let silentChecks = 0;
  return setInterval(() => {
    silentChecks = socket.bytesRead === bytesRead ? silentChecks + 1 : 0;
    bytesRead = socket.bytesRead;
    if (silentChecks === SILENT_SECONDS.untilPing && !session.destroyed) session.ping(() => {});
    if (silentChecks < SILENT_SECONDS.untilDead) return;
    session.destroy(withCode("ECONNRESET", "the connection went silent"));
    socket.destroy();
  }, 1000).unref();
}
