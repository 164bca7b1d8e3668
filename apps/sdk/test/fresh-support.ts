import { expect } from "vitest";
import { withMetadata } from "./guard-support.ts";
import { opsOf } from "./support.ts";
import { deployAsShown, expectSettled } from "./writing-support.ts";

const ALLOCATED = /^(?:clusterIPs?|nodePort|healthCheckNodePort|(?:batch.kubernetes.io\/)?controller-uid)$/;
const KEPT_BY_KUBERNETES = /^(?:davit.dev\/app|deployment.kubernetes.io\/|deprecated.daemonset)/;

/** An object without what the server allocates, and what tells one install from another. */
export function comparable({ metadata: { labels, annotations }, status: _status, ...rest }) {
  const own = (map = {}) =>
    Object.fromEntries(Object.entries(map).filter(([key]) => !KEPT_BY_KUBERNETES.test(key)));
  const text = JSON.stringify(
    { labels: own(labels), annotations: own(annotations), ...rest },
    (key, value) => (ALLOCATED.test(key) && String(value) !== "None" ? undefined : value),
  );
  return JSON.parse(text);
}

let emptyNamespace;

/** What the server makes of a manifest where there is no such object yet. */
async function freshInstallOf({ admin, cluster }, manifest) {
  const namespace = await (emptyNamespace ??= admin.createNamespace());
  const { apiVersion, kind } = manifest;
  const root = apiVersion === "v1" ? "api" : "apis";
  const { plural } = (await cluster.discover()).types.find((type) => type.kind === kind);
  const path = `/${root}/${apiVersion}/namespaces/${namespace}/${plural}?dryRun=All`;
  // Every install has a mark, and the server gives a Job without labels those of its pods.
  const labels = { ...manifest.metadata.labels, "davit.dev/app": "fresh" };
  return admin.api.request("POST", path, { body: withMetadata(manifest, { labels }) });
}

/** Checks that the app's objects are what a fresh install of these manifests gives, and that another deploy has nothing to do. */
export async function expectAsFresh(app, resources) {
  for (const resource of resources) {
    const upgraded = await app.get(resource);
    expect(comparable(upgraded)).toEqual(comparable(await freshInstallOf(app, resource)));
    expect(upgraded.metadata.managedFields.map(({ manager }) => manager)).not.toContain("davit-replace");
  }
  await expectSettled(app, resources);
}

/** Upgrades an object to this manifest: in place, as the plan showed, and to what a fresh install gives. */
export async function upgrade(app, manifest) {
  expect(opsOf(await deployAsShown(app, [manifest]))).toHaveLength(1);
  await expectAsFresh(app, [manifest]);
}
