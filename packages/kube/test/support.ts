import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createSecureServer } from "node:http2";
import { createServer as createHttpsServer } from "node:https";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { createAuthority } from "@davit/testkit";
import { connect } from "../src/index.ts";

const type = (group, kind, plural, namespaced = true) => ({ group, version: "v1", kind, plural, namespaced });

export const CONFIG_MAP = type("", "ConfigMap", "configmaps");
export const SECRET = type("", "Secret", "secrets");
export const SERVICE = type("", "Service", "services");
export const NAMESPACE = type("", "Namespace", "namespaces", false);
export const TARGET = { type: CONFIG_MAP, namespace: "shop", name: "settings" };

export const configMap = (name, fields = {}, metadata = {}) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name, ...metadata },
  ...fields,
});

export const authority = createAuthority();
export const base64 = (text) => Buffer.from(text).toString("base64");

export const failure = (promise) =>
  promise.then(
    () => Promise.reject(new Error("It did not fail.")),
    (error) => error,
  );

/** A temporary folder with these files. Anything but a string is written as JSON. */
export function folder(files = {}) {
  const root = mkdtempSync(join(tmpdir(), "davit-kube-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    const text = typeof content === "string" ? content : JSON.stringify(content);
    writeFileSync(join(root, name), text, { mode: 0o700 });
  }
  return (name = "") => join(root, name);
}

export const kubeconfig = ({ name = "main", cluster = {}, user = {}, context = {} }) => ({
  "current-context": name,
  contexts: [{ name, context: { cluster: name, user: name, ...context } }],
  clusters: [{ name, cluster }],
  users: [{ name, user }],
});

/** A cluster that is closed after the test, and sees nothing of the contributor's environment. */
export async function open(options) {
  const cluster = await connect({ env: { HOME: folder()() }, ...options });
  onTestFinished(() => cluster.close());
  return cluster;
}

export async function listen(server) {
  const sockets = [];
  server.on("connection", (socket) => sockets.push(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(stop);
  return { port: server.address().port, sockets, stop };
}

export function reply(response, body = configMap("settings"), status = 200, headers = {}) {
  const isText = typeof body === "string";
  response.writeHead(status, { "content-type": isText ? "text/plain" : "application/json", ...headers });
  response.end(isText ? body : JSON.stringify(body));
}

/** A loopback server for what the API server cannot be made to do: it shows the wire, and misbehaves on it. */
export async function serve(handle = (_request, response) => reply(response), options = {}) {
  const { protocol = "h2", ...rest } = options;
  const requests = [];
  const onRequest = (request, response) => {
    const { url, method, headers, httpVersion, socket } = request;
    const identity = socket.getPeerCertificate?.().subject?.CN;
    requests.push({ url, method, headers, httpVersion, identity });
    handle(request, response, requests.length);
  };
  const tls = {
    ...authority.issue("server"),
    ca: authority.cert,
    requestCert: true,
    rejectUnauthorized: false,
  };
  const create = { h2: createSecureServer, https: createHttpsServer, http: createServer }[protocol];
  const listening = await listen(create({ ...tls, ...rest }, onRequest));
  const server = `${protocol === "http" ? "http" : "https"}://127.0.0.1:${listening.port}`;
  const entry = { server, "certificate-authority-data": base64(authority.cert) };
  return {
    ...listening,
    server,
    entry,
    requests,
    open: ({ cluster, user, ...connection } = {}) => {
      const kubeconfigText = JSON.stringify(kubeconfig({ cluster: { ...entry, ...cluster }, user }));
      return open({ kubeconfigText, ...connection });
    },
  };
}
