import { Agent, request } from "node:http";
import type { Socket } from "node:net";
import { onAbort } from "../abort.ts";
import type { Endpoint } from "../config/endpoint.ts";
import { type Dialer, isForwarded } from "./dial.ts";
import type { Incoming, Outgoing } from "./exchange.ts";
import { proxyAuthorization } from "./tunnel.ts";

/** Kept-alive connections, one for each request in flight. The dialer adds TLS, so Node sees plain HTTP. */
export class Http1Pool {
  readonly #agent = new Agent({ keepAlive: true });
  readonly #origin: string;
  readonly #headers: Record<string, string>;

  /** `first` is the connection on which the server declined HTTP/2. */
  constructor(endpoint: Endpoint, dialer: Dialer, first: Socket, closed: AbortSignal) {
    const forwarder = isForwarded(endpoint) ? endpoint.proxy : undefined;
    this.#origin = forwarder ? endpoint.url.origin : "";
    this.#headers = { host: endpoint.url.host, ...(forwarder && proxyAuthorization(forwarder)) };
    const unused = [first.unref()];
    Object.assign(this.#agent, {
      createConnection(_options: unknown, done: (error: unknown, socket?: Socket) => void) {
        const spare = unused.pop();
        if (spare?.writable) done(null, spare.ref());
        else dialer.dial(["http/1.1"]).then((socket) => done(null, socket), done);
      },
    });
    onAbort(closed, () => {
      first.destroy();
      this.#agent.destroy();
    });
  }

  send({ method, path, headers, body, signal }: Outgoing): Promise<Incoming> {
    return new Promise((resolve, reject) => {
      const outgoing = request({
        agent: this.#agent,
        method,
        path: this.#origin + path,
        headers: { ...this.#headers, ...headers },
      });
      const unsubscribe = onAbort(signal, () => {
        outgoing.destroy();
        // A request that is still waiting for its connection would report nothing until then.
        reject(signal.reason);
      });
      outgoing
        .on("response", (answer) => {
          const isComplete = () => answer.complete;
          resolve({ status: answer.statusCode ?? 0, headers: answer.headers, body: answer, isComplete });
        })
        .on("error", reject)
        .on("close", unsubscribe)
        // With a string, Node would encode the headers as UTF-8 too.
        .end(body === undefined ? undefined : Buffer.from(body));
    });
  }
}
