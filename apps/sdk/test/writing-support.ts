import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { diff } from "@davit/diff";
import { findBinary, samples } from "@davit/testkit";
import { expect, onTestFinished as onCurrentTestFinished } from "vitest";
import { formatPath, reportOf } from "../src/index.ts";
import { eventually, stage } from "./guard-support.ts";
import { opsOf, proxied, setUp } from "./support.ts";

/** `setUp` for a concurrent test, which must use the hook and the `poll` of its own context. */
export async function setUpFor({ onTestFinished, expect: { poll } }, options) {
  return { ...(await setUp({ ...options, onTestFinished })), onTestFinished, poll };
}

/** Deploys without waiting, and gives the `stage` of that app through a proxy. */
export async function deployedWith(context, input) {
  const { deploy, namespace } = await stage(context);
  await deploy(input, { wait: false });
  return stage(context, { namespace, proxy: true });
}

export const config = (sections) => ({ apiVersion: "kapp.k14s.io/v1alpha1", kind: "Config", ...sections });

export const annotated = (name, annotations) => ({ name, annotations });

export const base64 = (text) => Buffer.from(text).toString("base64");

/** A pod spec's `containers`, with more fields on the only one. */
export const containers = (fields) => ({
  containers: [{ name: "main", image: "registry.k8s.io/pause:3.10", ...fields }],
});

/** A Deployment for which the controller makes nothing, whatever its count. */
export const paused = (named, { spec, ...options } = {}) =>
  samples.deployment(named, { ...options, spec: { paused: true, ...spec } });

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
  // This waits until the kind is served, and asks for less than a discovery does.
  await app.admin.api.list(`${group}/${versions[0].name}`, "Widget");
  await eventually(async () => {
    const { types } = await app.cluster.discover({ refresh: true });
    expect(types).toContainEqual(expect.objectContaining({ group, version: versions[0].name }));
  });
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

/** A plan, and the paths of the dry runs that it took. */
export async function watchPlan(app, resources, options) {
  const { plan, proxy } = app.proxy ? app : await proxied(app);
  proxy.reset();
  return { plan: await plan(resources, options), dryRuns: dryRunsOf({ proxy }).map(({ path }) => path) };
}

/** Checks that another deploy would change nothing, and knows that without a dry run. */
export async function expectSettled(app, resources) {
  const { plan, dryRuns } = await (app.watchPlan?.(resources) ?? watchPlan(app, resources));
  expect(opsOf(plan)).toEqual([]);
  expect(dryRuns).toEqual([]);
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
