import { credentialSource } from "../auth/choose.ts";
import type { CredentialSource } from "../auth/credentials.ts";
import { impersonationHeaders } from "../auth/impersonation.ts";
import { invalidKubeconfig } from "../errors.ts";
import type { ConnectionOptions } from "../options.ts";
import { type Endpoint, resolveEndpoint } from "./endpoint.ts";
import { findPod } from "./in-cluster.ts";
import { findEntry, loadKubeconfig } from "./kubeconfig.ts";

export interface Settings {
  readonly endpoint: Endpoint;
  readonly context: string | undefined;
  readonly namespace: string;
  readonly credentials: CredentialSource;
  readonly impersonation: Readonly<Record<string, string | string[]>>;
}

/** Options come first, then the kubeconfig, then the pod that we run in. There is no default server. */
export async function resolveSettings(options: ConnectionOptions): Promise<Settings> {
  const env = options.env ?? process.env;
  const [kubeconfig, pod] = await Promise.all([
    loadKubeconfig(options, env),
    findPod(env, options.serviceAccountDirectory),
  ]);
  const contextName = options.context || kubeconfig.currentContext;
  const context = findEntry(kubeconfig, "context", contextName);
  const clusterName = options.cluster || context.text("cluster");
  const userName = options.user || context.text("user");

  // The pod's token goes to the pod's own cluster, never to a server that was named some other way.
  const ownPod = clusterName || options.server ? undefined : pod;
  if (!clusterName && !options.server && !ownPod) {
    throw invalidKubeconfig(
      "No cluster is configured.",
      kubeconfig.entries.length > 0
        ? "Choose a context with --context, or set current-context in the kubeconfig."
        : "Name a kubeconfig with --kubeconfig or KUBECONFIG, or a server with --server.",
    );
  }
  // A context may name an entry that is missing, if options take its place.
  const givesServer = !options.cluster && Boolean(options.server);
  const givesUser = !options.user && Boolean(options.token || options.username || options.clientCertificate);
  const cluster = ownPod?.cluster ?? findEntry(kubeconfig, "cluster", clusterName, { optional: givesServer });
  const user =
    ownPod && !userName ? ownPod.user : findEntry(kubeconfig, "user", userName, { optional: givesUser });
  const endpoint = await resolveEndpoint(cluster, options, env);
  // In a CI runner, a mistyped KUBECONFIG would lead to the cluster that the runner lives in.
  if (ownPod && (env.KUBECONFIG || options.kubeconfig || options.kubeconfigText !== undefined)) {
    throw invalidKubeconfig(
      "The kubeconfig that was named is missing, or selects no cluster.",
      `Mend it. To use this pod's own cluster, ${endpoint.server}, name none.`,
    );
  }
  return {
    endpoint,
    context: contextName,
    namespace: options.namespace || context.text("namespace") || pod?.namespace || "default",
    credentials: await credentialSource(user, endpoint, options),
    impersonation: impersonationHeaders(user, options),
  };
}
