import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { devNull } from "node:os";
import { join } from "node:path";
import {
  type ApiType,
  apiVersionOf,
  groupBy,
  type Json,
  refusalOf,
  type Resource,
  stringifyJson,
} from "@davit/core";

/** The cluster as a chart sees it. */
export interface ClusterView {
  /** As the server gives it at `/version`. */
  readonly version: Json;
  readonly types: readonly ApiType[];
  /** The answer to a `lookup`. Without a name, it is for all objects of the kind. */
  readonly lookup: (type: ApiType, namespace: string, name?: string) => Promise<readonly Resource[]>;
}

/**
 * Plays the API server for Helm, on loopback and under a secret path. So Helm gets no credential and can write
 * nothing, and it can be shown the kinds that a chart's CRDs are about to bring.
 */
export async function startRelay() {
  const views = new Map<string, ClusterView>();
  const server = createServer(({ method, url = "" }, response) => {
    const [, secret = "", ...path] = url.replace(/\?.*/s, "").split("/");
    const view = method === "GET" ? views.get(secret) : undefined;
    const send = (status: number, body: Json) =>
      response.writeHead(status, { "content-type": "application/json" }).end(stringifyJson(body));
    const refuse = (code: number, reason: string, message: string) =>
      send(code, { apiVersion: "v1", kind: "Status", status: "Failure", code, reason, message });
    void Promise.resolve(view && answer(view, path)).then(
      (body) => (body ? send(200, body) : refuse(404, "NotFound", "not found")),
      // Helm takes any 404 for an absent object, and only the server's own NotFound is that.
      (error: unknown) =>
        refuse(refusalOf(error)?.status === 403 ? 403 : 502, "", error instanceof Error ? error.message : ""),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    /** The environment in which Helm sees this view, and nothing of the user's own connection. */
    envFor(view: ClusterView) {
      const secret = randomUUID();
      views.set(secret, view);
      const unset = ["CONTEXT", "TOKEN", "ASUSER", "ASGROUPS", "CAFILE"].map(
        (name) => [`HELM_KUBE${name}`, undefined] as const,
      );
      return {
        ...Object.fromEntries(unset),
        HELM_KUBEAPISERVER: `http://127.0.0.1:${(server.address() as AddressInfo).port}/${secret}`,
        HELM_DRIVER: undefined,
        HELM_BURST_LIMIT: "10000",
        HELM_QPS: "10000",
        KUBECONFIG: devNull,
        KUBERNETES_SERVICE_HOST: undefined,
        // Nothing can be written there.
        KUBECACHEDIR: join(devNull, "cache"),
      };
    },
    close() {
      server.close().closeAllConnections();
    },
  };
}

async function answer(
  { version, types, lookup }: ClusterView,
  path: readonly string[],
): Promise<Json | undefined> {
  const [root, ...rest] = path.map(decodeURIComponent);
  if (root === "version") return version;
  if (root !== "api" && root !== "apis") return undefined;
  if (rest.length === 0) return root === "api" ? { kind: "APIVersions", versions: ["v1"] } : groupsOf(types);

  const groupVersion = rest.splice(0, root === "api" ? 1 : 2).join("/");
  const served = types.filter((type) => apiVersionOf(type) === groupVersion);
  if (served.length === 0) return undefined;
  if (rest.length === 0) {
    const resources = served.map(({ plural, kind, namespaced }) => ({
      name: plural,
      kind,
      namespaced,
      verbs: ["get", "list"],
    }));
    return { kind: "APIResourceList", groupVersion, resources };
  }
  const [, namespace = ""] = rest[0] === "namespaces" && rest.length > 2 ? rest.splice(0, 2) : [];
  const [plural, name] = rest;
  const type = served.find((one) => one.plural === plural);
  const items = type && (await lookup(type, namespace, name));
  return name || !items
    ? items?.[0]
    : { apiVersion: groupVersion, kind: `${type?.kind}List`, metadata: {}, items };
}

function groupsOf(types: readonly ApiType[]): Json {
  const groups = [
    ...groupBy(
      types.filter(({ group }) => group),
      ({ group }) => group,
    ),
  ].map(([name, own]) => {
    const versions = [...new Set(own.map(({ version }) => version))].map((version) => ({
      groupVersion: `${name}/${version}`,
      version,
    }));
    return { name, versions, preferredVersion: versions[0] };
  });
  return { kind: "APIGroupList", groups };
}
