import { describe, expect, test } from "vitest";
import { openCluster, sharedCluster } from "../src/index.ts";

const cluster = sharedCluster();
const { api } = cluster;
const configMap = (namespace, name, data = {}, labels = {}) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name, namespace, labels },
  data,
});

describe("the admin client", () => {
  test("creates, reads, patches and deletes", async () => {
    const object = configMap(await cluster.createNamespace(), "a", { x: "1" });
    expect(await api.get(object)).toBeUndefined();
    await api.create(object);
    await api.patch(object, { data: { y: "2" } });
    expect((await api.get(object)).data).toEqual({ x: "1", y: "2" });
    await api.delete(object);
    await api.delete(object);
    expect(await api.get(object)).toBeUndefined();
  });

  test("applies by force, as the named manager", async () => {
    const namespace = await cluster.createNamespace();
    await api.apply(configMap(namespace, "a", { x: "1" }), { manager: "first" });
    const live = await api.apply(configMap(namespace, "a", { x: "2" }), { manager: "second & last" });
    expect(live.data).toEqual({ x: "2" });
    expect(live.metadata.managedFields.map(({ manager }) => manager)).toContain("second & last");
  });

  test("lists by label, and the items can be passed back", async () => {
    const namespace = await cluster.createNamespace();
    await api.create(configMap(namespace, "a", {}, { pick: "me" }));
    await api.create(configMap(namespace, "b"));
    const items = await api.list("v1", "ConfigMap", { namespace, labelSelector: "pick=me" });
    expect(items).toEqual([await api.get(configMap(namespace, "a"))]);
  });

  test("throws with the status and the server's message", async () => {
    await expect(api.create(configMap("default", "Not Valid"))).rejects.toMatchObject({
      status: 422,
      message: expect.stringContaining("RFC 1123"),
    });
  });

  test("refuses a ref without a name, which would mean the whole collection", async () => {
    const namespace = await cluster.createNamespace();
    await expect(api.delete(configMap(namespace, ""))).rejects.toThrow("no metadata.name");
  });

  test("uses a kind whose CRD was created a moment ago", async () => {
    const namespace = await cluster.createNamespace();
    const group = `${namespace}.example.com`;
    const widget = { apiVersion: `${group}/v1`, kind: "Widget", metadata: { name: "w", namespace } };
    expect(await api.get(widget)).toBeUndefined();
    const crd = await api.create({
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: { name: `widgets.${group}` },
      spec: {
        group,
        scope: "Namespaced",
        names: { kind: "Widget", plural: "widgets" },
        versions: [
          { name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type: "object" } } },
        ],
      },
    });
    expect(await api.apply(widget)).toMatchObject(widget);
    await api.delete(crd);
  });
});

describe("a user", () => {
  test("can edit one namespace and nothing else", async () => {
    const namespace = await cluster.createNamespace();
    const user = openCluster(await cluster.userKubeconfig({ namespace })).api;
    await user.create(configMap(namespace, "a"));
    await expect(user.create(configMap("default", "a"))).rejects.toMatchObject({ status: 403 });
    await expect(user.list("v1", "Namespace")).rejects.toMatchObject({ status: 403 });
  });

  test("with rules has only those", async () => {
    const namespace = await cluster.createNamespace();
    const rules = [{ apiGroups: [""], resources: ["secrets"], verbs: ["list"] }];
    const user = openCluster(await cluster.userKubeconfig({ namespace, rules })).api;
    expect(await user.list("v1", "Secret", { namespace })).toEqual([]);
    await expect(user.create(configMap(namespace, "a"))).rejects.toMatchObject({ status: 403 });
  });

  test("cannot be given a role that does not exist", async () => {
    const namespace = await cluster.createNamespace();
    await expect(cluster.userKubeconfig({ namespace, clusterRole: "edti" })).rejects.toThrow(
      "no ClusterRole",
    );
  });
});

describe("the controllers", () => {
  test("collect an object whose owner is gone", async () => {
    const namespace = await cluster.createNamespace();
    const owner = await api.create(configMap(namespace, "owner"));
    const child = await api.create(configMap(namespace, "child"));
    const ownerReferences = [{ apiVersion: "v1", kind: "ConfigMap", name: "owner", uid: owner.metadata.uid }];
    await api.patch(child, { metadata: { ownerReferences } });
    await api.delete(owner);
    await expect.poll(() => api.get(child)).toBeUndefined();
  });

  test("publish the root certificate in a new namespace", async () => {
    const ref = configMap(await cluster.createNamespace(), "kube-root-ca.crt");
    await expect.poll(async () => (await api.get(ref))?.data["ca.crt"]).toContain("BEGIN CERTIFICATE");
  });
});
