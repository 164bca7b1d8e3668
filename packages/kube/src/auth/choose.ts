import { readFile } from "node:fs/promises";
import { invalidOption } from "@davit/core";
import type { Endpoint } from "../config/endpoint.ts";
import type { Entry } from "../config/entry.ts";
import { codeOf, credentialsFailed, invalidKubeconfig } from "../errors.ts";
import type { ConnectionOptions } from "../options.ts";
import {
  basic,
  bearer,
  type ClientCertificate,
  type Credential,
  type CredentialSource,
} from "./credentials.ts";
import { execPlugin } from "./exec-plugin.ts";
import { oidcProvider } from "./oidc.ts";

/** The kubelet replaces a projected token well before it expires. */
const TOKEN_FILE_REREAD_MS = 60_000;

/** Picks the way to authenticate. As in kubectl, any other credential keeps an exec plugin from running. */
export async function credentialSource(
  user: Entry,
  endpoint: Endpoint,
  options: ConnectionOptions,
): Promise<CredentialSource> {
  if (endpoint.url.protocol === "http:") return withoutTls(options);
  const certificate = await clientCertificate(user, options);
  const header = headerSource(user, options);
  if (header) {
    return { ...header, obtain: async (signal) => ({ ...(await header.obtain(signal)), ...certificate }) };
  }
  return user.fields.exec && !certificate.cert
    ? execPlugin(user, endpoint, options.env ?? process.env)
    : fixed(certificate);
}

/** Credentials never travel in the clear. kubectl leaves them out too, which `kubectl proxy` relies on. */
function withoutTls(options: ConnectionOptions): CredentialSource {
  const { token, username, password, clientCertificate, clientKey } = options;
  if (!(token || username || password || clientCertificate || clientKey)) return fixed({});
  throw invalidOption("Credentials are not sent to an http:// server.", "Use https://, or leave them out.");
}

async function clientCertificate(user: Entry, options: ConnectionOptions): Promise<ClientCertificate> {
  const cert = await user.pem("client-certificate", options.clientCertificate);
  const key = await user.pem("client-key", options.clientKey);
  if (Boolean(cert) === Boolean(key)) return { cert, key };
  throw invalidKubeconfig("A client certificate and its key must come together.", "Add the missing one.");
}

function headerSource(user: Entry, options: ConnectionOptions): CredentialSource | undefined {
  const basicByOption = options.username || options.password;
  if (options.token && basicByOption) throw invalidOption("Give either a token or a password, not both.");
  if (options.token) return fixed({ authorization: bearer(options.token) });

  const username = options.username || user.text("username");
  const password = options.password || user.text("password");
  const token = user.text("token");
  const file = user.path("tokenFile");
  if (username || password) {
    if (!basicByOption && (token || file)) throw user.invalid("a token and a password cannot both be set");
    return fixed({ authorization: basic(username, password) });
  }
  if (file) return tokenFile(file, token);
  if (token) return fixed({ authorization: bearer(token) });
  return user.fields["auth-provider"] ? authProvider(user) : undefined;
}

/** kubectl has dropped every provider but oidc in favour of exec plugins. */
function authProvider(user: Entry): CredentialSource {
  const name = user.text("auth-provider", "name") ?? "";
  if (name === "oidc") return oidcProvider(user);
  // client-node's `loadFromCluster` names the service account's token this way.
  const file = name === "tokenFile" && user.path("auth-provider", "config", "tokenFile");
  if (file) return tokenFile(file, undefined);
  throw user.invalid(`the auth-provider "${name}" must give way to an exec plugin`);
}

function fixed(credential: Credential): CredentialSource {
  return { renewable: false, obtain: () => Promise.resolve(credential) };
}

/** While the file is unreadable or empty, as it may be during a rotation, the last token stays in use. */
function tokenFile(path: string, initial: string | undefined): CredentialSource {
  let token = initial;
  return {
    renewable: true,
    async obtain() {
      let fault = "it is empty";
      try {
        token = (await readFile(path, "utf8")).trim() || token;
      } catch (error) {
        fault = codeOf(error);
      }
      if (!token)
        throw credentialsFailed(`Cannot read the token file ${path} (${fault}).`, "Check tokenFile.");
      return { authorization: bearer(token), expiresAt: Date.now() + TOKEN_FILE_REREAD_MS };
    },
  };
}
