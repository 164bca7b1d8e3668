import { join } from "node:path";
import { samples } from "@davit/testkit";
import { expect, vi } from "vitest";
import { davit, setUp } from "./support.ts";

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

export const until = (condition) => vi.waitUntil(condition, { timeout: 30_000, interval: 50 });

/** These tests run side by side, so each passes its own context. */
export async function setUpMlp(context) {
  const { admin, namespace, proxy, folder, get, uids, write } = await setUp(context);
  const list = (apiVersion, kind) => admin.api.list(apiVersion, kind, { namespace });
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
    uids,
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
