import { randomBytes } from "node:crypto";
import { resolve } from "node:path";
import { type Api, createApi } from "./api.ts";
import { type ControlPlaneOptions, startControlPlane } from "./control-plane.ts";
import { readKubeconfig, writeKubeconfig } from "./kubeconfig.ts";
import { type ReleaseOptions, releasePods } from "./node/behaviours.ts";
import { startNode } from "./node/node.ts";
import { type Proxy, type ProxyOptions, startProxy } from "./proxy/proxy.ts";
import { scratchFolder } from "./sandbox.ts";
import { createTransport } from "./transport.ts";
import { createUser, type UserOptions } from "./users.ts";

export interface Cluster {
  /** The path of an administrator's kubeconfig. */
  readonly kubeconfig: string;
  readonly server: string;
  readonly api: Api;
  /** Creates a namespace with a unique name, and returns that name. */
  createNamespace(prefix?: string): Promise<string>;
  /** The path of a kubeconfig for a new ServiceAccount with rights in one namespace, which is its default. */
  userKubeconfig(options: UserOptions): Promise<string>;
  startProxy(options?: ProxyOptions): Promise<Proxy>;
  /** Waits for `unready` or `running` pods (see `podSpec`), then lets them become ready, or exit. */
  releasePods(options: ReleaseOptions): Promise<void>;
}

export interface TestCluster extends Cluster {
  /** Ends the programs and the cluster's proxies, and removes their files. */
  stop(): Promise<void>;
}

export interface ClusterOptions extends ControlPlaneOptions {
  /** Whether to simulate a node, which needs the controllers. Defaults to whether they run. */
  readonly node?: boolean;
}

/** Starts a control plane on loopback, and resolves when it is ready for use. */
export async function startCluster(options: ClusterOptions = {}): Promise<TestCluster> {
  const { controllers = true, node = controllers } = options;
  if (node && !controllers) throw new Error("The simulated node needs the controllers.");
  const controlPlane = await startControlPlane(options);
  let stopNode: (() => void) | undefined;
  try {
    if (node) stopNode = await startNode(readKubeconfig(controlPlane.kubeconfig));
  } catch (error) {
    await controlPlane.stop();
    throw error;
  }

  const cluster = openCluster(controlPlane.kubeconfig);
  const proxies: Proxy[] = [];
  return {
    ...cluster,
    async startProxy(options) {
      const proxy = await cluster.startProxy(options);
      proxies.push(proxy);
      return proxy;
    },
    async stop() {
      stopNode?.();
      await Promise.all(proxies.map((proxy) => proxy.stop())).finally(() => controlPlane.stop());
    },
  };
}

/** A handle on a cluster that is already running. */
export function openCluster(path: string): Cluster {
  const kubeconfig = resolve(path);
  const connection = readKubeconfig(kubeconfig);
  const api = createApi(createTransport(connection));
  return {
    kubeconfig,
    server: connection.server,
    api,
    async createNamespace(prefix = "test") {
      const name = `${prefix.slice(0, 54)}-${randomBytes(4).toString("hex")}`;
      await api.create({ apiVersion: "v1", kind: "Namespace", metadata: { name } });
      return name;
    },
    async userKubeconfig(options) {
      const [token, folder] = await Promise.all([createUser(api, options), scratchFolder()]);
      const user = { cert: undefined, key: undefined, token, namespace: options.namespace };
      return writeKubeconfig({ ...connection, ...user }, { folder });
    },
    startProxy: (options) => startProxy({ ...options, kubeconfig: options?.kubeconfig ?? kubeconfig }),
    releasePods: (options) => releasePods(api, options),
  };
}

/** The cluster named in `DAVIT_TEST_KUBECONFIG`. `KUBECONFIG` is never read: it may name one that matters. */
export function sharedCluster(): Cluster {
  const kubeconfig = process.env.DAVIT_TEST_KUBECONFIG;
  if (!kubeconfig) {
    throw new Error(
      "DAVIT_TEST_KUBECONFIG is not set. Set it to the kubeconfig of a disposable cluster, " +
        "for example from startCluster() in your test runner's global set-up.",
    );
  }
  return openCluster(kubeconfig);
}
