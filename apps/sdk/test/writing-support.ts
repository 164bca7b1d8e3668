import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { diff } from "@davit/diff";
import { findBinary } from "@davit/testkit";
import { expect, onTestFinished as onCurrentTestFinished } from "vitest";
import { formatPath, reportOf } from "../src/index.ts";
import { opsOf, setUp } from "./support.ts";

/** `setUp` for a concurrent test, which must use the hook and the `poll` of its own context. */
export async function setUpFor({ onTestFinished, expect: { poll } }, options) {
  return { ...(await setUp({ ...options, onTestFinished })), onTestFinished, poll };
}

export const config = (sections) => ({ apiVersion: "kapp.k14s.io/v1alpha1", kind: "Config", ...sections });

export const annotated = (name, annotations) => ({ name, annotations });

export const base64 = (text) => Buffer.from(text).toString("base64");

/** A pod spec's `containers`, with more fields on the only one. */
export const containers = (fields) => ({
  containers: [{ name: "main", image: "registry.k8s.io/pause:3.10", ...fields }],
});

export const containerOf = (workload) => workload.spec.template.spec.containers[0];

export const dryRunsOf = ({ proxy }) =>
  proxy.requests.filter(({ dryRun, path }) => dryRun && !path.endsWith("reviews"));

export const changeOf = (planned, name) => reportOf(planned).changes.find(({ ref }) => ref.name === name);

/** `op path` for each field that a plan changes in one object. */
export const fieldsOf = (planned, name) =>
  changeOf(planned, name).fields.map(({ op, path }) => `${op} ${formatPath(path)}`);

/** Removes cluster-scoped objects when the test ends. */
export function cleanUp({ admin, onTestFinished = onCurrentTestFinished }, ...manifests) {
  onTestFinished(() => Promise.all(manifests.map((manifest) => admin.api.delete(manifest))));
}

/** Installs a CRD that is no part of the app. */
export async function install(app, crd) {
  cleanUp(app, crd);
  await app.admin.api.create(crd);
  const { group, versions } = crd.spec;
  await (app.poll ?? expect.poll)(
    async () => (await app.cluster.discover({ refresh: true })).types,
  ).toContainEqual(expect.objectContaining({ group, version: versions[0].name }));
}

/** Runs the real kubectl in the app's namespace, with manifests on its stdin. */
export async function kubectl(app, args, manifests = []) {
  const { admin, namespace, onTestFinished = onCurrentTestFinished } = app;
  const cache = await mkdtemp(join(tmpdir(), "davit-test-"));
  onTestFinished(() => rm(cache, { recursive: true, force: true }));
  const connection = ["--kubeconfig", admin.kubeconfig, "--cache-dir", cache, "-n", namespace];
  const running = promisify(execFile)(await findBinary("kubectl"), [...connection, ...args]);
  running.child.stdin.end(manifests.map((manifest) => JSON.stringify(manifest)).join("\n"));
  return (await running).stdout;
}

/** Checks that another deploy would change nothing, and knows that without a dry run. */
export async function expectSettled(app, resources) {
  app.proxy.reset();
  expect(opsOf(await app.plan(resources))).toEqual([]);
  expect(dryRunsOf(app).map(({ path }) => path)).toEqual([]);
}

/** Deploys, and checks that each existing object kept its uid and changed in just the way that its diff showed. */
export async function deployAsShown(app, resources, options = {}) {
  const objects = resources.filter(({ kind }) => kind !== "Config");
  const before = await Promise.all(objects.map(app.get));
  const { plan } = await app.deploy(resources, { wait: false, ...options });
  const after = await Promise.all(objects.map(app.get));

  // The Deployment controller numbers its revisions in an annotation, at a time of its own.
  const byDavit = (fields) =>
    fields.filter((field) => !/deployment.kubernetes.io.revision/.test(JSON.stringify(field.path)));
  for (const [index, { kind, metadata }] of objects.entries()) {
    if (!before[index]) continue;
    const shown = reportOf(plan).changes.find(({ ref }) => ref.kind === kind && ref.name === metadata.name);
    expect(after[index].metadata.uid).toBe(before[index].metadata.uid);
    expect(byDavit(shown.fields ?? [])).toEqual(byDavit(diff(before[index], after[index]).fields));
  }
  return plan;
}
