import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Environment } from "../options.ts";
import { Entry } from "./entry.ts";

interface Pod {
  readonly cluster: Entry;
  readonly user: Entry;
  readonly namespace: string;
}

/** The pod's service account as kubeconfig entries, if this process runs in a pod that has one. */
export async function findPod(
  env: Environment,
  directory = "/var/run/secrets/kubernetes.io/serviceaccount",
): Promise<Pod | undefined> {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = env;
  if (!host || !port || !existsSync(join(directory, "token"))) return undefined;
  const origin = { name: "in-cluster", file: directory, directory };
  const server = `https://${host.includes(":") ? `[${host}]` : host}:${port}`;
  const authority = existsSync(join(directory, "ca.crt")) ? "ca.crt" : undefined;
  const namespace =
    env.POD_NAMESPACE || (await readFile(join(directory, "namespace"), "utf8").catch(() => ""));
  return {
    cluster: new Entry({ ...origin, section: "cluster" }, { server, "certificate-authority": authority }),
    user: new Entry({ ...origin, section: "user" }, { tokenFile: "token" }),
    namespace: namespace.trim(),
  };
}
