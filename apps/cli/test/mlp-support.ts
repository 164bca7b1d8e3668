import { createHash } from "node:crypto";
import { samples } from "@davit/testkit";
import { vi } from "vitest";
import { idle, setUp } from "./app-support.ts";

export const DEPLOY = "mia-platform.eu/deploy-checksum";
export const DEPENDENCIES = "mia-platform.eu/dependencies-checksum";
export const KEY = "davit.dev/checksum-key";
export const SMART = "--deploy-type smart_deploy";

export const hash = (text) => createHash("sha512-256").update(text).digest("hex");

export const sources = ({ level = "info", password = "hunter2", other = "a" } = {}) => [
  samples.configMap("settings", { level }),
  samples.secret("db", { password, other }),
];

/** Mounts the ConfigMap `settings`, and reads one key of the Secret `db`. */
export function reader(make, name, image = "web:1.2.3") {
  const env = [{ name: "PASSWORD", valueFrom: { secretKeyRef: { name: "db", key: "password" } } }];
  const volumes = [{ name: "settings", configMap: { name: "settings" } }];
  return make(name, { ...idle, pod: { containers: [{ name: "main", image, env }], volumes } });
}

export function cronJob(named, { pod } = {}) {
  const jobTemplate = { metadata: { labels: { run: "nightly" } }, spec: samples.job("", { pod }).spec };
  const spec = { schedule: "0 0 1 1 *", suspend: true, jobTemplate };
  return samples.object("batch/v1", "CronJob", named, { spec });
}

export const templateOf = ({ spec }) => (spec.jobTemplate?.spec ?? spec).template;

export const until = (condition) => vi.waitUntil(condition, { timeout: 30_000, interval: 50 });

/** These tests run side by side, so each passes its own context. */
export async function setUpMlp(context) {
  const { davit, ok, watched, ...app } = await setUp(context);
  const { admin, get, namespace, write } = app;
  const list = (apiVersion, kind) => admin.api.list(apiVersion, kind, { namespace });
  const deployWith =
    (run) =>
    async (manifests, flags = "", options = {}) => {
      await write({ "app/all.yaml": manifests });
      return run(`mlp deploy -f @app ${flags}`.trim(), options);
    };
  const deploy = deployWith(ok);
  return {
    ...app,
    list,
    native: ok,
    attempt: deployWith(davit),
    watched: deployWith(watched),
    deploy,
    smart: (manifests, flags = "") => deploy(manifests, `${SMART} ${flags}`),
    annotations: async (workload) => templateOf(await get(workload)).metadata?.annotations ?? {},
    /** A rollout adds one of these. */
    revisions: async () =>
      (await Promise.all([list("apps/v1", "ReplicaSet"), list("apps/v1", "ControllerRevision")]))
        .flat()
        .map(({ metadata }) => metadata.uid)
        .sort(),
  };
}
