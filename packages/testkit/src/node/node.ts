import { setMaxListeners } from "node:events";
import { type Api, createApi } from "../api.ts";
import type { Connection } from "../kubeconfig.ts";
import { createTransport } from "../transport.ts";
import { until } from "../until.ts";
import { createController, type NodeContext } from "./controller.ts";
import { startKubelet } from "./kubelet.ts";
import { type Service, timestamp } from "./objects.ts";
import { createPodController, NODE_IP, NODE_LABELS, NODE_NAME } from "./pods.ts";
import { createStorage, DEFAULT_CLASS } from "./storage.ts";

const HEARTBEAT_MS = 10_000;
const node = { apiVersion: "v1", kind: "Node", metadata: { name: NODE_NAME, labels: NODE_LABELS } };

/** Registers a node that runs nothing, and reports what a real one would. Returns a function that stops it. */
export async function startNode(connection: Connection): Promise<() => void> {
  const transport = createTransport(connection);
  const api = createApi(transport);
  const aborter = new AbortController();
  setMaxListeners(0, aborter.signal);
  const context = { api, transport, signal: aborter.signal };
  // A missed beat is made up for by the next.
  const heartbeat = setInterval(() => void reportReady(api).catch(() => {}), HEARTBEAT_MS);
  const stop = () => {
    clearInterval(heartbeat);
    aborter.abort();
    transport.close();
  };

  const storage = createStorage(context, { onChange: () => pods.revisit(({ spec }) => !spec.nodeName) });
  const pods = createPodController(context, storage.prepareClaims);
  try {
    const kubeletEndpoint = { Port: await startKubelet(pods, aborter.signal) };
    const status = { daemonEndpoints: { kubeletEndpoint } };
    await Promise.all([api.create({ ...node, status }), api.create(DEFAULT_CLASS)]);
    await reportReady(api);
    await Promise.all([...storage.controllers, pods, loadBalancers(context)].map((one) => one.start()));
    await until("the node to be schedulable", async () => {
      const live = await api.get<{ spec: { taints?: unknown[] } }>(node);
      return !live?.spec.taints?.length;
    });
    return stop;
  } catch (error) {
    stop();
    throw error;
  }
}

function reportReady(api: Api) {
  const ready = {
    type: "Ready",
    status: "True",
    reason: "Simulated",
    lastHeartbeatTime: timestamp(Date.now()),
  };
  const status = { conditions: [ready], addresses: [{ type: "InternalIP", address: NODE_IP }] };
  return api.patch(node, { status }, { subresource: "status" });
}

function loadBalancers(context: NodeContext) {
  let addresses = 0;
  return createController<Service>(context, {
    path: "/api/v1/services",
    async reconcile(service) {
      const { spec, status } = service;
      // A class asks for another implementation, so such a Service stays without an address.
      if (spec.type !== "LoadBalancer" || spec.loadBalancerClass || status.loadBalancer?.ingress?.length)
        return;
      // A range that is reserved for documentation.
      const ingress = [{ ip: `192.0.2.${(addresses++ % 254) + 1}` }];
      const metadata = { resourceVersion: service.metadata.resourceVersion };
      await context.api.patch(
        service,
        { metadata, status: { loadBalancer: { ingress } } },
        { subresource: "status" },
      );
    },
  });
}
