import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { parse, stringify } from "yaml";

/** What a kubeconfig's current context comes down to. Certificates and keys are PEM. */
export interface Connection {
  readonly server: string;
  readonly ca?: string;
  readonly servername?: string;
  readonly insecure?: boolean;
  readonly cert?: string;
  readonly key?: string;
  readonly token?: string;
  readonly namespace?: string;
}

type Section = Readonly<Record<string, string | undefined>>;
type Entries<Key extends string> = readonly ({ name: string } & Record<Key, Section>)[];

interface Kubeconfig {
  "current-context"?: string;
  contexts?: Entries<"context">;
  clusters?: Entries<"cluster">;
  users?: Entries<"user">;
}

const UNSUPPORTED = ["exec", "auth-provider", "username", "as", "proxy-url"];

export function readKubeconfig(path: string): Connection {
  const config = (parse(readFileSync(path, "utf8"), { prettyErrors: false }) ?? {}) as Kubeconfig;
  const context = config.contexts?.find(({ name }) => name === config["current-context"])?.context;
  const cluster = config.clusters?.find(({ name }) => name === context?.cluster)?.cluster;
  const user = config.users?.find(({ name }) => name === context?.user)?.user ?? {};
  if (!cluster?.server?.startsWith("https://")) {
    throw new Error(`${path} has no current context with an https server.`);
  }
  const unsupported = UNSUPPORTED.find((field) => user[field] ?? cluster[field]);
  if (unsupported) {
    throw new Error(`${path} uses "${unsupported}". The test kit needs a token or a client certificate.`);
  }

  const file = (name?: string) => (name ? readFileSync(resolve(dirname(path), name), "utf8") : undefined);
  const pem = (section: Section, field: string) => {
    const data = section[`${field}-data`];
    return data ? Buffer.from(data, "base64").toString() : file(section[field]);
  };
  return {
    server: cluster.server.replace(/\/$/, ""),
    ca: pem(cluster, "certificate-authority"),
    servername: cluster["tls-server-name"],
    insecure: String(cluster["insecure-skip-tls-verify"]) === "true",
    cert: pem(user, "client-certificate"),
    key: pem(user, "client-key"),
    token: user.token ?? file(user.tokenFile)?.trim(),
    namespace: context?.namespace,
  };
}

/** Writes a new kubeconfig into `folder` and returns its path. */
export async function writeKubeconfig(connection: Connection, { folder }: { folder: string }) {
  const { server, ca, servername, insecure, cert, key, token, namespace } = connection;
  const base64 = (text?: string) => text && Buffer.from(text).toString("base64");
  const name = "davit-test";
  const cluster = {
    server,
    "certificate-authority-data": base64(ca),
    "tls-server-name": servername,
    "insecure-skip-tls-verify": insecure || undefined,
  };
  const user = { "client-certificate-data": base64(cert), "client-key-data": base64(key), token };
  const config = {
    apiVersion: "v1",
    kind: "Config",
    "current-context": name,
    contexts: [{ name, context: { cluster: name, user: name, namespace } }],
    clusters: [{ name, cluster }],
    users: [{ name, user }],
  };
  const path = join(folder, `kubeconfig-${randomUUID().slice(0, 8)}`);
  await writeFile(path, stringify(config, { version: "1.1", lineWidth: 0 }), { mode: 0o600, flag: "wx" });
  return path;
}
