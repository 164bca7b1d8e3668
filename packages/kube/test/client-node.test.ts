import { KubeConfig } from "@kubernetes/client-node";
import { expect, it, onTestFinished, vi } from "vitest";
import { connect } from "../src/index.ts";
import { authority, base64, folder, kubeconfig, open, serve, TARGET } from "./support.ts";

function loaded(content) {
  const config = new KubeConfig();
  config.loadFromFile(folder({ config: content, "ca.crt": authority.cert })("config"));
  return config;
}

it("connects with a KubeConfig alone", async () => {
  const { server, requests } = await serve();
  const { cert, key } = authority.issue("alice");
  const user = { "client-certificate-data": base64(cert), "client-key-data": base64(key), as: "bob" };
  const entry = { server, "certificate-authority": "ca.crt" };
  const cluster = await connect(loaded(kubeconfig({ cluster: entry, user, context: { namespace: "shop" } })));
  onTestFinished(() => cluster.close());
  await cluster.get(TARGET);
  expect(cluster).toMatchObject({ server, context: "main", namespace: "shop" });
  expect(requests).toMatchObject([{ identity: "alice", headers: { "impersonate-user": "bob" } }]);
});

it("lets other options override a KubeConfig, and leaves the object as it was", async () => {
  const { entry, requests } = await serve();
  const config = loaded(kubeconfig({ cluster: entry, user: { token: "first" } }));
  config.addUser({ name: "second", token: "second" });
  config.addContext({ name: "second", cluster: "main", user: "second" });
  const before = JSON.stringify(config);
  const cluster = await open({ kubeconfig: config, context: "second", namespace: "other" });
  await cluster.get(TARGET);
  expect(cluster.namespace).toBe("other");
  expect(requests).toMatchObject([{ headers: { authorization: "Bearer second" } }]);
  expect(JSON.stringify(config)).toBe(before);
});

it("uses the service account of a KubeConfig that was loaded in a pod", async () => {
  const { port, requests } = await serve();
  const account = "var/run/secrets/kubernetes.io/serviceaccount";
  const root = folder({ [`${account}/ca.crt`]: authority.cert, [`${account}/token`]: "of-the-pod\n" });
  vi.stubEnv("KUBERNETES_SERVICE_HOST", "127.0.0.1");
  vi.stubEnv("KUBERNETES_SERVICE_PORT", String(port));
  onTestFinished(() => vi.unstubAllEnvs());
  const config = new KubeConfig();
  config.loadFromCluster(root());
  await (await open({ kubeconfig: config })).get(TARGET);
  expect(requests).toMatchObject([{ headers: { authorization: "Bearer of-the-pod" } }]);
});

it("refuses an empty KubeConfig instead of looking for a file", async () => {
  const { entry } = await serve();
  const env = { KUBECONFIG: folder({ config: kubeconfig({ cluster: entry }) })("config") };
  await expect(open({ kubeconfig: new KubeConfig(), env })).rejects.toThrow("No cluster is configured");
});
