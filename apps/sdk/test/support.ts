import { randomUUID } from "node:crypto";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { sharedCluster } from "@davit/testkit";
import { expect, onTestFinished as onCurrentTestFinished } from "vitest";
import { connect, deleteApp, deploy, plan, reportOf } from "../src/index.ts";

/**
 * A namespace of its own, and an app in it. With `proxy: true` the app reaches the server through a proxy, which nearly
 * doubles the cost of a request.
 */
export async function setUp(options = {}) {
  // A concurrent test must pass the hook of its own context.
  const { admin = sharedCluster(), user, onTestFinished = onCurrentTestFinished } = options;
  const namespace = options.namespace ?? (await admin.createNamespace());
  const kubeconfig = user ? await admin.userKubeconfig({ namespace, ...user }) : admin.kubeconfig;
  const proxy = options.proxy ? await admin.startProxy({ kubeconfig }) : undefined;
  const cluster = await connect({ kubeconfig: proxy?.kubeconfig ?? kubeconfig, namespace });
  onTestFinished(async () => {
    cluster.close();
    await proxy?.stop();
  });

  const placed = (manifest) => ({ ...manifest, metadata: { namespace, ...manifest.metadata } });
  const get = (manifest) => admin.api.get(placed(manifest));
  const app = "shop";
  return {
    admin,
    cluster,
    kubeconfig,
    namespace,
    proxy,
    placed,
    get,
    /** Undefined for an object that is absent or terminating. */
    async uids(...manifests) {
      const objects = await Promise.all(manifests.flat().map(get));
      return objects.map((object) => (object?.metadata.deletionTimestamp ? undefined : object?.metadata.uid));
    },
    plan: (resources, options = {}) => plan(cluster, { app, resources, ...options }),
    deploy: (resources, options = {}) => deploy(cluster, { app, resources, timeoutMs: 60_000, ...options }),
    remove: (options = {}) => deleteApp(cluster, { app, timeoutMs: 60_000, ...options }),
    /** `Kind/name` of each entry in the stored record, or undefined if there is no such app. */
    async recorded(name = app) {
      const record = await get({
        apiVersion: "v1",
        kind: "ConfigMap",
        metadata: { name: `davit.app.${name}` },
      });
      if (!record || record.metadata.labels["davit.dev/role"] === "deleted") return undefined;
      return JSON.parse(record.data["record.json"]).entries.map(({ kind, name }) => `${kind}/${name}`);
    },
  };
}

/** The same app and user through a proxy, for just the runs whose requests are read or disturbed. */
export function proxied({ admin, kubeconfig, namespace, onTestFinished }) {
  return setUp({ admin: { ...admin, kubeconfig }, namespace, onTestFinished, proxy: true });
}

/** `op Kind/name` for all but the unchanged objects of a plan. */
export function opsOf(planned) {
  const { changes } = reportOf(planned);
  return changes.filter(({ op }) => op !== "unchanged").map(({ op, ref }) => `${op} ${ref.kind}/${ref.name}`);
}

/** The writes through a proxy, but for each try that met a controller's write, and so was refused and sent again. */
export function settledWrites(proxy) {
  return proxy
    .writes()
    .filter(
      ({ method, path, status }, index, all) =>
        status !== 409 ||
        !all.slice(index + 1).some((later) => later.method === method && later.path === path),
    );
}

/** The error of a call that must fail. */
export function failureOf(call) {
  return call.then(
    () => expect.unreachable("The call succeeded."),
    (error) => error,
  );
}

export const uniqueName = (prefix) => `${prefix}-${randomUUID().slice(0, 8)}`;

/** A temporary folder. A file's content is text, or a list of manifests. */
export async function folderWith(files, { onTestFinished = onCurrentTestFinished } = {}) {
  const folder = await mkdtemp(join(tmpdir(), "davit-test-"));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  for (const [path, content] of Object.entries(files)) {
    // kubectl 1.30 takes a file that starts with a brace for JSON throughout.
    const text = Array.isArray(content)
      ? content.map((item) => `---\n${JSON.stringify(item, null, 2)}\n`).join("")
      : content;
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), text);
  }
  return folder;
}
