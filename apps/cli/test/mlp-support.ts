import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { samples, sharedCluster } from "@davit/testkit";
import { afterAll, expect, vi } from "vitest";
import { davit, yamlOf } from "./support.ts";

export const DEPLOY = "mia-platform.eu/deploy-checksum";
export const DEPENDENCIES = "mia-platform.eu/dependencies-checksum";

/** Mounts the ConfigMap `settings`, and reads one key of the Secret `db`. */
export function reader(make, name, image = "web:1.2.3") {
  const env = [{ name: "PASSWORD", valueFrom: { secretKeyRef: { name: "db", key: "password" } } }];
  const volumes = [{ name: "settings", configMap: { name: "settings" } }];
  return make(name, { pod: { containers: [{ name: "main", image, env }], volumes } });
}

export function cronJob(named, options = {}) {
  const jobTemplate = { metadata: { labels: { run: "nightly" } }, spec: samples.job("", options).spec };
  return samples.object("batch/v1", "CronJob", named, { spec: { schedule: "0 0 1 1 *", jobTemplate } });
}

export const templateOf = ({ spec }) => (spec.jobTemplate?.spec ?? spec).template;

const cleanUps = [];
afterAll(() => Promise.all(cleanUps.map((step) => step())));

/** These tests run side by side, so neither a single test's hooks nor `expect.poll` can be used. */
export const cleanUp = (step) => cleanUps.push(step);

export const until = (condition) => vi.waitUntil(condition, { timeout: 30_000, interval: 50 });

/** A namespace, a proxy and a folder of the test's own. */
export async function setUpMlp() {
  const admin = sharedCluster();
  const [namespace, proxy, folder] = await Promise.all([
    admin.createNamespace(),
    admin.startProxy(),
    mkdtemp(join(tmpdir(), "davit-mlp-")),
  ]);
  cleanUp(() => Promise.all([proxy.stop(), rm(folder, { recursive: true })]));
  const get = (manifest) => admin.api.get({ ...manifest, metadata: { namespace, ...manifest.metadata } });
  const list = (apiVersion, kind) => admin.api.list(apiVersion, kind, { namespace });
  async function write(files) {
    for (const [path, content] of Object.entries(files)) {
      await mkdir(dirname(join(folder, path)), { recursive: true });
      await writeFile(join(folder, path), Array.isArray(content) ? yamlOf(content) : content);
    }
  }
  async function attempt(manifests, flags = "") {
    await write({ "app/all.yaml": manifests });
    const args = ["deploy", "-f", join(folder, "app"), "-n", namespace, ...flags.split(" ").filter(Boolean)];
    return davit(["mlp", ...args], { env: { KUBECONFIG: proxy.kubeconfig } });
  }
  async function deploy(manifests, flags = "") {
    const result = await attempt(manifests, flags);
    expect(result.code, result.stderr).toBe(0);
    return result;
  }
  return {
    admin,
    namespace,
    proxy,
    folder,
    write,
    get,
    uids: async (manifests) => (await Promise.all(manifests.map(get))).map((object) => object?.metadata.uid),
    list,
    attempt,
    deploy,
    smart: (manifests, flags = "") => deploy(manifests, `--deploy-type smart_deploy ${flags}`.trim()),
    annotations: async (workload) => templateOf(await get(workload)).metadata?.annotations ?? {},
    /** A rollout adds one of these. */
    revisions: async () =>
      (await Promise.all([list("apps/v1", "ReplicaSet"), list("apps/v1", "ControllerRevision")]))
        .flat()
        .map(({ metadata }) => metadata.uid)
        .sort(),
  };
}
