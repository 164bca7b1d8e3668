import { join } from "node:path";
import { expect, test } from "vitest";
import { davit as run } from "../../apps/cli/test/support.ts";
import { sharedCluster } from "../../packages/testkit/src/index.ts";
import { exec, ROOT } from "../support.ts";

async function setUp() {
  const cluster = sharedCluster();
  const namespace = await cluster.createNamespace();
  const env = { KUBECONFIG: await cluster.userKubeconfig({ namespace }) };
  const node = (line) => exec(process.execPath, line.split(" "), { env });
  async function davit(line, code = 0) {
    const args = line.split(" ").map((word) => (word.startsWith("examples/") ? join(ROOT, word) : word));
    const result = await run(args, { env });
    expect(result.code, result.stderr).toBe(code);
    return result.stdout;
  }
  const deployment = (name) => ({ apiVersion: "apps/v1", kind: "Deployment", metadata: { name, namespace } });
  return { api: cluster.api, namespace, node, davit, deployment };
}

test.concurrent("the plain app becomes ready, and is deleted", async () => {
  const { api, davit, deployment } = await setUp();
  await davit("deploy -a shop -f examples/shop --yes");
  expect((await api.get(deployment("web"))).status.readyReplicas).toBe(2);

  await davit("delete -a shop --yes");
  expect(await api.get(deployment("web"))).toBeUndefined();
});

test.concurrent("the group makes an app of each folder", async () => {
  const { api, davit, deployment } = await setUp();
  await davit("group deploy -g platform -d examples/platform --yes");
  expect((await davit("list")).match(/platform-\S+/g)).toEqual(["platform-10-cache", "platform-20-api"]);
  expect((await api.get(deployment("api"))).status.readyReplicas).toBe(1);

  await davit("group delete -g platform --yes");
  expect(await api.get(deployment("cache"))).toBeUndefined();
});

test.concurrent("the rebase rules keep the live replicas and image", async () => {
  const { api, davit, deployment } = await setUp();
  await davit("deploy -a worker -f examples/rebase --yes");
  const { spec } = await api.get(deployment("worker"));
  spec.template.spec.containers[0].image = "nginx:1.28";
  await api.patch(deployment("worker"), { spec: { ...spec, replicas: 3 } });

  await davit("plan -a worker -f examples/rebase --exit-code");
  expect(await davit("plan -a worker -f examples/rebase/worker.yaml --exit-code", 2)).toMatch(
    /replicas(:| 3 →) .*nginx:1\.28/s,
  );
});

test.concurrent("the SDK program deploys, prunes, and refuses an empty list", async () => {
  const { namespace, node } = await setUp();
  expect(await node("examples/sdk/deploy.js north south")).toContain("applied ConfigMap/tenant-south");
  expect(await node("examples/sdk/deploy.js north")).toBe(
    `deleted ConfigMap/tenant-south (${namespace})\n1 unchanged\n`,
  );
  await expect(node("examples/sdk/deploy.js")).rejects.toThrow("EMPTY_INPUT: ");
});

test.concurrent("the packages deploy without the SDK, with steps of the program's own", async () => {
  const { api, deployment, node } = await setUp();
  const program = "examples/packages/deploy.js shop payments";
  expect(await node(`${program} examples/shop`)).toMatch(/^[1-9] written, 0 deleted/);
  expect((await api.get(deployment("web"))).metadata.labels.team).toBe("payments");
  expect(await node(`${program} examples/shop`)).toMatch(/^0 written/);
  await expect(node(`${program} examples/rebase/worker.yaml`)).rejects.toThrow("Ask the network team");
  expect(await api.get(deployment("worker"))).toBeUndefined();
});
