import { randomUUID } from "node:crypto";
import { sharedCluster } from "@davit/testkit";
import { expect, onTestFinished } from "vitest";
import { CONFIG_MAP, open } from "./support.ts";

export const kit = sharedCluster();
export const APPLY = { fieldManager: "test", force: true };

/** A new namespace, and a client that goes straight to the server. */
export async function direct(options = {}) {
  const namespace = await kit.createNamespace("kube");
  const at = (name, type = CONFIG_MAP) => ({ type, namespace, name });
  return { namespace, at, cluster: await open({ kubeconfig: kit.kubeconfig, ...options }) };
}

/** The same, through a proxy that counts requests and injects faults. */
export async function proxied({ http2, ...options } = {}) {
  const proxy = await kit.startProxy({ http2 });
  onTestFinished(() => proxy.stop());
  const failNext = (...faults) => proxy.intercept(() => faults.shift());
  return { proxy, failNext, ...(await direct({ kubeconfig: proxy.kubeconfig, ...options })) };
}

/** A new kind that takes any content, in these versions. */
export async function defineWidgets(versions = ["v1"]) {
  const group = `kube-${randomUUID().slice(0, 8)}.example.com`;
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  const definition = await kit.api.create({
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `widgets.${group}` },
    spec: {
      group,
      scope: "Namespaced",
      names: { kind: "Widget", plural: "widgets" },
      versions: versions.map((name, index) => ({ name, served: true, storage: index === 0, schema })),
    },
  });
  onTestFinished(() => kit.api.delete(definition));
  await expect.poll(() => kit.api.request("GET", `/apis/${group}/${versions[0]}/widgets`)).toBeDefined();
  const type = { group, version: versions[0], kind: "Widget", plural: "widgets", namespaced: true };
  const widget = (name, spec) => ({
    apiVersion: `${group}/${type.version}`,
    kind: "Widget",
    metadata: { name },
    spec,
  });
  return { type, widget, definition };
}
