import { arrayAt, type Json, stringAt, valueAt } from "@davit/core";
import { invalidKubeconfig } from "../errors.ts";
import type { ConnectionOptions, Environment } from "../options.ts";
import type { Entry } from "./entry.ts";
import { chooseProxy } from "./proxy.ts";

/** Where the server is, and how to recognise it. */
export interface Endpoint {
  /** For people: no password and no final slash. */
  readonly server: string;
  readonly url: URL;
  readonly ca?: string;
  /** Names the authorities to trust where there is no `ca`. */
  readonly env: Environment;
  readonly insecure: boolean;
  readonly tlsServerName?: string;
  readonly proxy?: URL;
  readonly compression: boolean;
  /** Passed to exec plugins exactly as written, since they may compare it or use it as a cache key. */
  readonly forPlugins: { readonly server: string; readonly proxyUrl?: string; readonly config?: Json };
}

export async function resolveEndpoint(
  cluster: Entry,
  options: ConnectionOptions,
  env: Environment,
): Promise<Endpoint> {
  const address = options.server || cluster.text("server");
  if (!address) throw cluster.invalid("server is missing");
  const trust = await resolveTrust(cluster, options);
  const url = parseServer(address);
  const proxyUrl = cluster.text("proxy-url");
  const plugin = arrayAt(cluster.fields, ["extensions"]).find(
    (extension) => stringAt(extension, ["name"]) === "client.authentication.k8s.io/exec",
  );
  return {
    ...trust,
    env,
    url,
    server: url.origin + url.pathname.replace(/\/+$/, ""),
    // The kubeconfig's tls-server-name does not apply to a server that an option names.
    tlsServerName: options.tlsServerName || (options.server ? undefined : cluster.text("tls-server-name")),
    proxy: chooseProxy(url, proxyUrl, env),
    compression: !(options.disableCompression || cluster.flag("disable-compression")),
    forPlugins: { server: address, proxyUrl, config: valueAt(plugin, ["extension"]) },
  };
}

/** Either option replaces both of the entry's settings. */
async function resolveTrust(
  cluster: Entry,
  { certificateAuthority, insecureSkipTlsVerify }: ConnectionOptions,
): Promise<Pick<Endpoint, "ca" | "insecure">> {
  if (insecureSkipTlsVerify && !certificateAuthority) return { insecure: true };
  const ca = await cluster.pem("certificate-authority", certificateAuthority);
  const insecure =
    insecureSkipTlsVerify ?? (!certificateAuthority && cluster.flag("insecure-skip-tls-verify"));
  if (ca && insecure) {
    throw invalidKubeconfig(
      "A certificate authority cannot be combined with insecure-skip-tls-verify.",
      "Remove one of them.",
    );
  }
  if (ca && !ca.includes("-----BEGIN "))
    throw cluster.invalid("certificate-authority-data is not base64 of PEM");
  return { ca, insecure };
}

function parseServer(address: string): URL {
  const text = address.includes("://") ? address : `https://${address}`;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password && !url.search) return url;
  throw invalidKubeconfig(
    "The server's address is not a plain http or https URL.",
    "Write it as https://HOST:PORT, with a path if need be.",
  );
}
