import { samples, sharedCluster } from "@davit/testkit";
import { expect, test } from "vitest";
import { createVerifier } from "../src/verify.ts";

const cluster = sharedCluster();
const { api } = cluster;

test.each([
  ["is missing", (object) => api.delete(object)],
  ["differs from its manifest", (object) => api.patch(object, { stringData: { password: "other" } })],
  ["was recreated", (object) => api.delete(object).then(() => api.create(object))],
  ["was written needlessly", (object) => api.patch(object, { metadata: { labels: { touched: "yes" } } })],
])("a tool fails if an object %s", async (fault, misdeed) => {
  const namespace = await cluster.createNamespace();
  const objects = [samples.secret({ name: "a", namespace })];
  const verify = createVerifier(cluster, namespace);
  await api.create(objects[0]);
  await verify({ objects }, { mayRewrite: false });
  await expect(verify({ objects: [] }, { mayRewrite: false })).rejects.toThrow("was not pruned");
  await misdeed(objects[0]);
  await expect(verify({ objects }, { mayRewrite: false })).rejects.toThrow(fault);
});
