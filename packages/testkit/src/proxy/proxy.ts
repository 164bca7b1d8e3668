import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { readKubeconfig, writeKubeconfig } from "../kubeconfig.ts";
import { scratchFolder } from "../sandbox.ts";
import { createTransport, readAll } from "../transport.ts";
import { checkFault, type Fault, faultAnswer, type Interceptor } from "./faults.ts";
import { type Exchange, listen } from "./listener.ts";
import { type Network, startNetwork } from "./network.ts";
import { endToEnd, relay, relayHalf } from "./relay.ts";
import { describeRequest, type ProxyRequest } from "./request.ts";

export interface ProxyOptions {
  /** The user to act as. Defaults to the cluster's administrator. */
  readonly kubeconfig?: string;
  /** Added to each round trip, half on the way in and half on the way out. */
  readonly latencyMs?: number;
  /** False offers HTTP/1.1 only. */
  readonly http2?: boolean;
}

export interface Proxy {
  readonly kubeconfig: string;
  readonly server: string;
  /** In order of arrival. */
  readonly requests: readonly ProxyRequest[];
  /** The requests that are neither reads nor dry runs, whether or not they succeeded. */
  writes(): ProxyRequest[];
  /** Handlers are asked in the order added, and the first fault wins. Returns a function that removes it. */
  intercept(handler: Interceptor): () => void;
  /** Another way to this proxy, which can be slow, silent or down. It stops with the proxy. */
  network(): Promise<Network & { readonly kubeconfig: string }>;
  /** Clears the log and the handlers. */
  reset(): void;
  /** Rejects if a handler threw, so that an assertion inside one is not lost. */
  stop(): Promise<void>;
}

export async function startProxy(options: ProxyOptions & { kubeconfig: string }): Promise<Proxy> {
  const { latencyMs = 0, http2 = true } = options;
  const upstream = readKubeconfig(options.kubeconfig);
  // Only the proxy's own token stands for the user. The server judges any other, or none, for itself.
  const token = randomUUID();
  const asUser = createTransport(upstream);
  const asStranger = createTransport({ ...upstream, cert: undefined, key: undefined, token: undefined });
  const handlers = new Set<Interceptor>();
  const handlerErrors: unknown[] = [];
  let requests: ProxyRequest[] = [];
  let stopped = false;

  async function chooseFault(request: ProxyRequest): Promise<Fault | undefined> {
    try {
      for (const handler of handlers) {
        const fault = await handler(request);
        if (fault) return checkFault(fault);
      }
      return undefined;
    } catch (error) {
      handlerErrors.push(error);
      return { status: 500, message: `A handler of the test proxy threw: ${String(error)}` };
    }
  }

  async function serve(exchange: Exchange): Promise<void> {
    const { incoming, outgoing } = exchange;
    const { method = "GET", url = "/", httpVersion } = incoming;
    let abandoned = false;
    outgoing.on("close", () => (abandoned = true));
    const body = await readAll(incoming);
    const headers = endToEnd(incoming.headers);
    const request = describeRequest({ method, url, headers, httpVersion }, body);
    requests.push(request);

    const inboundMs = Math.floor(latencyMs / 2);
    if (inboundMs > 0) await sleep(inboundMs);
    const fault = await chooseFault(request);
    if (stopped || fault === "reset-before") return exchange.reset();
    if (typeof fault === "object") {
      const answer = faultAnswer(fault);
      request.status = fault.status;
      if (latencyMs > 0) await sleep(latencyMs - inboundMs);
      outgoing.writeHead(fault.status, answer.headers);
      return void outgoing.end(answer.body);
    }

    // A request that has left its client takes effect even if that client has since been killed.
    const { authorization, ...anonymous } = headers;
    const answer = await (authorization === `Bearer ${token}`
      ? asUser.send({ method, path: url, headers: anonymous, body })
      : asStranger.send({ method, path: url, headers, body }));
    request.status = answer.statusCode;
    if (abandoned || fault === "reset-after") {
      answer.destroy();
      if (fault === "reset-after") exchange.reset();
    } else if (fault === "cut-body") {
      await relayHalf(answer, exchange, request.watch || request.query.follow === "true");
    } else {
      relay(answer, exchange, latencyMs - inboundMs);
    }
  }

  const folder = await scratchFolder();
  const listener = await listen((exchange) => void serve(exchange).catch(exchange.reset), { http2 });
  const { server, ca } = listener;
  const kubeconfigFor = (server: string) =>
    writeKubeconfig({ server, ca, token, namespace: upstream.namespace }, { folder });
  const kubeconfig = await kubeconfigFor(server);
  const networks: Network[] = [];

  return {
    kubeconfig,
    server,
    get requests() {
      return requests;
    },
    writes: () => requests.filter(({ method, dryRun }) => method !== "GET" && method !== "HEAD" && !dryRun),
    intercept(handler) {
      handlers.add(handler);
      return () => void handlers.delete(handler);
    },
    async network() {
      const network = await startNetwork(server);
      networks.push(network);
      return Object.assign(network, { kubeconfig: await kubeconfigFor(network.server) });
    },
    reset() {
      requests = [];
      handlers.clear();
    },
    async stop() {
      stopped = true;
      await Promise.all(networks.map((network) => network.down()));
      await listener.close();
      asUser.close();
      asStranger.close();
      await rm(kubeconfig, { force: true });
      if (handlerErrors.length > 0) throw handlerErrors.splice(0)[0];
    },
  };
}
