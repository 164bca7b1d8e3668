// Starts a control plane and runs the real CLI against it. It checks what it claims, and fails if it is not so.
import assert from "node:assert/strict";
import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { run } from "@davit/cli";
import { startCluster } from "@davit/testkit";

const say = (text) => console.log(`\n# ${text}`);

say("Starting etcd, kube-apiserver, kube-controller-manager and a simulated node on loopback.");
const cluster = await startCluster({ onProgress: console.log });
const folder = await mkdtemp(join(tmpdir(), "davit-demo-"));

async function davit(line, { exitCode = 0 } = {}) {
  console.log(`$ davit ${line}`);
  const env = { ...process.env, KUBECONFIG: cluster.kubeconfig };
  assert.equal(await run(line.split(" "), { env }), exitCode);
}

async function edit(file, from, to) {
  await writeFile(file, (await readFile(file, "utf8")).replace(from, to));
}

async function uids() {
  const kinds = [
    ["v1", "ConfigMap"],
    ["v1", "Secret"],
    ["v1", "Service"],
    ["apps/v1", "Deployment"],
  ];
  const objects = kinds.map(([apiVersion, kind]) =>
    cluster.api.get({ apiVersion, kind, metadata: { name: "web" } }),
  );
  return (await Promise.all(objects)).flatMap((object) => object?.metadata.uid ?? []);
}

try {
  await cp(new URL("shop", import.meta.url), join(folder, "shop"), { recursive: true });
  process.chdir(folder);

  say("The first deploy creates the app and waits until it is ready.");
  await davit("deploy -a shop -f shop --yes");
  const deployed = await uids();
  assert.equal(deployed.length, 4);

  say("A new image and a new key. The diff is the server's own dry run, with Secrets masked.");
  await edit("shop/web.yaml", "nginx:1.27", "nginx:1.28");
  await edit("shop/config.yaml", "not-a-real-key", "another-key");
  await davit("deploy -a shop -f shop --yes");

  say("Someone loses the --- between two documents. Read carelessly, the first would vanish and be pruned.");
  await edit("shop/config.yaml", "---\n", "");
  await davit("deploy -a shop -f shop --yes", { exitCode: 1 });

  say("Nothing was lost: all four objects are the ones that were first created.");
  await davit("status -a shop");
  assert.deepEqual(await uids(), deployed);

  say("Cleaning up.");
  await davit("delete -a shop --yes");
  assert.deepEqual(await uids(), []);
} finally {
  process.chdir(tmpdir());
  await Promise.all([cluster.stop(), rm(folder, { recursive: true })]);
}
