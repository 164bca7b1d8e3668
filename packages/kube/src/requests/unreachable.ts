import { DavitError } from "@davit/core";
import type { Endpoint } from "../config/endpoint.ts";
import { codeOf, oneLine } from "../errors.ts";

interface Diagnosis {
  readonly codes: RegExp;
  /** Default: the error's own message. */
  readonly fault?: string;
  readonly hint: string;
  readonly hintWithoutAuthority?: string;
}

const CHECK_NETWORK = "Check the server's address, and your network, VPN or proxy.";

const DIAGNOSES: readonly Diagnosis[] = [
  {
    codes: /^ECONNREFUSED$/,
    fault: "the connection was refused",
    hint: "Check that the cluster is running and that the context is the right one.",
  },
  { codes: /^(ENOTFOUND|EAI_)/, fault: "the name was not found in DNS", hint: CHECK_NETWORK },
  { codes: /^(EHOSTUNREACH|ENETUNREACH)$/, fault: "there is no route to it", hint: CHECK_NETWORK },
  { codes: /^ETIMEDOUT$/, fault: "the connection timed out", hint: CHECK_NETWORK },
  { codes: /^REQUEST_TIMEOUT$/, hint: "Try again, or raise --request-timeout." },
  { codes: /^PROXY_REFUSED$/, hint: "Check the proxy's credentials, or exempt the server with NO_PROXY." },
  {
    codes: /^ERR_TLS_CERT_ALTNAME/,
    fault: "its TLS certificate is for another name",
    hint: "Use an address that the certificate lists, or set --tls-server-name.",
  },
  {
    codes: /^CERT_(HAS_EXPIRED|NOT_YET_VALID)$/,
    fault: "its TLS certificate has expired or is not yet valid",
    hint: "Check this machine's clock and the cluster's certificates.",
  },
  {
    codes: /^ERR_SSL_.*ALERT.*(CERTIFICATE|UNKNOWN_CA)/,
    fault: "it refused the TLS client certificate",
    hint: "Check the user's client certificate in the kubeconfig.",
  },
  {
    codes: /^(ERR_SSL_|EPROTO$)/,
    fault: "the TLS handshake failed",
    hint: "Check the port, and whether the server speaks https.",
  },
  {
    codes: /CERT|^UNABLE_TO_|^INVALID_CA$/,
    fault: "its TLS certificate is not trusted",
    hint: "Check certificate-authority in the kubeconfig, which is stale if the cluster was made anew.",
    hintWithoutAuthority:
      "Add its authority to the system's store, or name a file that has it in SSL_CERT_FILE.",
  },
  { codes: /^(ECONNRESET|EPIPE|ERR_HTTP2_)/, fault: "the connection was cut", hint: CHECK_NETWORK },
];

export function unreachable(cause: unknown, { server, proxy, ca }: Endpoint): DavitError {
  const diagnosis = DIAGNOSES.find(({ codes }) => codes.test(codeOf(cause)));
  const fault = diagnosis?.fault ?? oneLine(cause instanceof Error ? cause.message : String(cause));
  const route = proxy ? ` through the proxy ${proxy.protocol}//${proxy.host}` : "";
  const message = `Cannot reach ${server}${route}: ${fault}.`;
  const hint = (ca ? undefined : diagnosis?.hintWithoutAuthority) ?? diagnosis?.hint ?? CHECK_NETWORK;
  return new DavitError({ code: "UNREACHABLE", message, hint }, { cause });
}
