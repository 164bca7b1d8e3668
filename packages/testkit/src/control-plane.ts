import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { type Api, createApi } from "./api.ts";
import { type FindOptions, findBinary } from "./binaries/find.ts";
import { createAuthority } from "./certificates.ts";
import { writeKubeconfig } from "./kubeconfig.ts";
import { openSandbox, type Sandbox } from "./sandbox.ts";
import { createTransport } from "./transport.ts";
import { until } from "./until.ts";

export interface ControlPlaneOptions extends FindOptions {
  /** Whether to run kube-controller-manager. Defaults to true. */
  readonly controllers?: boolean;
  /** More flags for kube-apiserver. They come last, so they win. */
  readonly apiServerFlags?: readonly string[];
}

interface ControlPlane {
  readonly kubeconfig: string;
  stop(): Promise<void>;
}

interface Files {
  readonly etcd: string;
  readonly apiServer: string;
  readonly controllerManager?: string;
}

const START_TIMEOUT_MS = 120_000;

export async function startControlPlane(options: ControlPlaneOptions): Promise<ControlPlane> {
  // One after the other: conda does not like two installs at once.
  const files = {
    etcd: await findBinary("etcd", options),
    apiServer: await findBinary("kube-apiserver", options),
    controllerManager:
      options.controllers === false ? undefined : await findBinary("kube-controller-manager", options),
  };
  for (let attempt = 1; ; attempt++) {
    const sandbox = await openSandbox();
    try {
      const kubeconfig = await launch(sandbox, files, options.apiServerFlags ?? []);
      return { kubeconfig, stop: () => sandbox.close() };
    } catch (error) {
      await sandbox.close();
      // Another process can take a port between our finding it free and the server's binding it.
      if (attempt === 3 || !String(error).includes("address already in use")) throw error;
    }
  }
}

async function launch(sandbox: Sandbox, files: Files, apiServerFlags: readonly string[]): Promise<string> {
  const { folder } = sandbox;
  const save = async (name: string, text: string) => {
    await writeFile(join(folder, name), text, { mode: 0o600 });
    return join(folder, name);
  };
  const authority = createAuthority();
  const serving = authority.issue("kube-apiserver");
  const ca = await save("ca.crt", authority.cert);
  const cert = await save("server.crt", serving.cert);
  const key = await save("server.key", serving.key);
  const tokenKey = await save("tokens.key", authority.issue("tokens").key);

  const port = await freePort();
  // Sockets in the private folder, under the kind of name that etcd asks for. They cost less than TLS.
  const [etcdUrl, peerUrl] = ["unix://etcd:1", "unix://etcd:2"];
  // A token, since the server would verify a client certificate anew for each request: a seventh of its time.
  const admin = { server: `https://127.0.0.1:${port}`, ca: authority.cert, token: randomUUID() };
  const users = await save("users.csv", `${admin.token},admin,admin,system:masters\n`);
  const kubeconfig = await writeKubeconfig(admin, { folder });

  sandbox.run("etcd", {
    file: files.etcd,
    args: [
      `--data-dir=${join(folder, "etcd")}`,
      `--listen-client-urls=${etcdUrl}`,
      `--advertise-client-urls=${etcdUrl}`,
      `--listen-peer-urls=${peerUrl}`,
      "--unsafe-no-fsync",
      // With etcd 3.4 only this tells the API server that its cache is current. Without it, a watch
      // that names no resourceVersion fails after three seconds.
      "--experimental-watch-progress-notify-interval=2s",
    ],
  });
  sandbox.run("kube-apiserver", {
    file: files.apiServer,
    args: [
      `--etcd-servers=${etcdUrl}`,
      "--bind-address=127.0.0.1",
      "--advertise-address=127.0.0.1",
      `--secure-port=${port}`,
      // A loopback address is not valid in the Endpoints of the `kubernetes` Service.
      "--endpoint-reconciler-type=none",
      `--tls-cert-file=${cert}`,
      `--tls-private-key-file=${key}`,
      `--client-ca-file=${ca}`,
      `--token-auth-file=${users}`,
      "--authorization-mode=RBAC",
      "--service-account-issuer=https://kubernetes.default.svc.cluster.local",
      `--service-account-key-file=${tokenKey}`,
      `--service-account-signing-key-file=${tokenKey}`,
      "--service-cluster-ip-range=10.96.0.0/16",
      "--allow-privileged",
      "--profiling=false",
      ...apiServerFlags,
    ],
  });

  const transport = createTransport(admin);
  const api = createApi(transport);
  const waitFor = (name: string, isReady: (api: Api) => Promise<boolean>) =>
    until(
      name,
      async () => {
        sandbox.assertRunning();
        return isReady(api).catch(() => false);
      },
      { timeoutMs: START_TIMEOUT_MS },
    ).catch((cause: Error) => {
      sandbox.assertRunning();
      throw new Error(`${cause.message} Its log ends:\n${sandbox.logTail(name)}`, { cause });
    });

  try {
    await waitFor("kube-apiserver", isServing);
    if (files.controllerManager) {
      sandbox.run("kube-controller-manager", {
        file: files.controllerManager,
        args: [
          `--kubeconfig=${kubeconfig}`,
          `--root-ca-file=${ca}`,
          `--service-account-private-key-file=${tokenKey}`,
          "--secure-port=0",
          "--leader-elect=false",
          "--kube-api-qps=500",
          "--kube-api-burst=1000",
          // The default is a folder under /usr, which it would create.
          `--flex-volume-plugin-dir=${join(folder, "volume-plugins")}`,
        ],
      });
      await waitFor("kube-controller-manager", areControllersWorking);
    }
  } finally {
    transport.close();
  }
  return kubeconfig;
}

async function isServing(api: Api): Promise<boolean> {
  await api.request("GET", "/readyz");
  await api.request("GET", "/api/v1/namespaces/default/services/kubernetes");
  return true;
}

async function areControllersWorking(api: Api): Promise<boolean> {
  await api.request("GET", "/api/v1/namespaces/default/serviceaccounts/default");
  await api.request("GET", "/api/v1/namespaces/default/configmaps/kube-root-ca.crt");
  // Rules flow from `view` to `edit` to `admin`, and only `view` contributes the right to read logs.
  const admin = await api.request("GET", "/apis/rbac.authorization.k8s.io/v1/clusterroles/admin");
  return JSON.stringify(admin).includes('"pods/log"');
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
