import { expect } from "vitest";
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

/** Checks that the app's objects are what a first deploy of these manifests gives, and that another deploy has nothing to do. */
export async function expectAsFresh(app, resources) {
  const namespace = await app.admin.createNamespace();
  await app.deploy(resources, { namespace, wait: false });
  for (const resource of resources) {
    const fresh = await app.get({ ...resource, metadata: { ...resource.metadata, namespace } });
    const upgraded = await app.get(resource);
    expect(comparable(upgraded)).toEqual(comparable(fresh));
    expect(upgraded.metadata.managedFields.map(({ manager }) => manager)).not.toContain("davit-replace");
  }
  await expectSettled(app, resources);
}

/** Deploys one manifest and then the other, in place, and as the plan showed. */
export async function upgrade(app, before, after) {
  if (before) await app.deploy([before], { wait: false });
  const plan = await deployAsShown(app, [after]);
  expect(opsOf(plan)).toHaveLength(1);
  await expectAsFresh(app, [after]);
  return plan;
}
