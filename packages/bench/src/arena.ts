import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type ClusterOptions, startCluster, type TestCluster } from "@davit/testkit";
import { type Timing, timeProcess } from "./process.ts";
import type { Tool } from "./tools.ts";
import { type Workload, writeFiles } from "./workload.ts";

export interface Sample extends Timing {
  readonly requests?: number;
}

export interface Arena {
  readonly cluster: TestCluster;
  readonly namespace: string;
  /** Deploys with an empty home folder, as in a CI job, and rejects unless the cluster then matches. */
  readonly deploy: (tool: Tool, workload: Workload, options?: DeployOptions) => Promise<Sample>;
}

interface DeployOptions {
  readonly latencyMs?: number;
  readonly onOutput?: (text: string) => void;
}

/** A new control plane for each contender, so that none pays for what another left behind. */
export async function inArena<T>(
  contest: (arena: Arena) => Promise<T>,
  options: ClusterOptions = { controllers: false },
): Promise<T> {
  const cluster = await startCluster(options);
  const root = await mkdtemp(join(tmpdir(), "davit-bench-"));
  try {
    const namespace = await cluster.createNamespace("bench");
    const kubeconfig = await administratorOf(cluster, namespace);
    let before: Workload = { objects: [] };

    async function deploy(
      tool: Tool,
      workload: Workload,
      { latencyMs, onOutput }: DeployOptions = {},
    ): Promise<Sample> {
      const invocation = tool.deploy(await writeFiles(workload, root), namespace);
      const proxy = latencyMs === undefined ? undefined : await cluster.startProxy({ kubeconfig, latencyMs });
      const env = {
        ...invocation.env,
        HOME: await mkdtemp(join(root, "home-")),
        KUBECONFIG: proxy?.kubeconfig ?? kubeconfig,
      };
      const counted = await requestCount(cluster);
      const timing = await timeProcess({ ...invocation, env }, onOutput);
      const requests = (await requestCount(cluster)) - counted;
      await verify({ cluster, namespace }, { before, after: workload });
      before = workload;
      return { ...timing, requests };
    }
    return await contest({ cluster, namespace, deploy });
  } finally {
    await Promise.all([cluster.stop(), rm(root, { recursive: true })]);
  }
}

/** A ServiceAccount, as pipelines use. Unlike the test kit's own user it is subject to the server's flow control. */
async function administratorOf(cluster: TestCluster, namespace: string): Promise<string> {
  const apiGroup = "rbac.authorization.k8s.io";
  await cluster.api.create({
    apiVersion: `${apiGroup}/v1`,
    kind: "ClusterRoleBinding",
    metadata: { name: namespace },
    roleRef: { apiGroup, kind: "ClusterRole", name: "cluster-admin" },
    subjects: [{ apiGroup, kind: "Group", name: `system:serviceaccounts:${namespace}` }],
  });
  return cluster.userKubeconfig({ namespace, clusterRole: "cluster-admin" });
}

/** The server's own count of ServiceAccounts' requests, so that no proxy has to stand in the way of the timing. */
async function requestCount(cluster: TestCluster): Promise<number> {
  const metrics = await cluster.api.request<string>("GET", "/metrics");
  const counters =
    /^apiserver_flowcontrol_(?:dispatched|rejected)_requests_total\{flow_schema="service-accounts".*\} (\S+)$/gm;
  return [...metrics.matchAll(counters)].reduce((sum, [, count]) => sum + Number(count), 0);
}

/** Every wanted object exists, every dropped one is gone, and ConfigMaps have their content. */
async function verify(
  { cluster, namespace }: Omit<Arena, "deploy">,
  { before, after }: { before: Workload; after: Workload },
) {
  type Item = Workload["objects"][number];
  const keyOf = ({ kind, metadata }: Item) =>
    `${kind}/${metadata.name} in ${metadata.namespace ?? namespace}`;
  const types = new Map(
    [...before.objects, ...after.objects].map(({ apiVersion, kind }) => [kind, apiVersion]),
  );
  const live = new Map<string, Item>();
  for (const [kind, apiVersion] of types) {
    for (const item of await cluster.api.list<Item>(apiVersion, kind))
      live.set(keyOf({ ...item, kind }), item);
  }
  const wanted = new Map(after.objects.map((object) => [keyOf(object), object]));
  for (const [key, { kind, data }] of wanted) {
    if (!live.has(key)) throw new Error(`${key} is missing`);
    if (kind === "ConfigMap" && data && !isDeepStrictEqual(live.get(key)?.data, data))
      throw new Error(`${key} has the wrong data`);
  }
  const leftover = before.objects.map(keyOf).find((key) => !wanted.has(key) && live.has(key));
  if (leftover !== undefined) throw new Error(`${leftover} was not pruned`);
}
