import { Readable } from "node:stream";
import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { failureOf, opsOf } from "./support.ts";
import { start } from "./waiting-support.ts";
import {
  base64,
  changeOf,
  containerOf,
  containers,
  deployAsShown,
  expectSettled,
  kubectl,
  setUpFor,
} from "./writing-support.ts";

const { claim, configMap, deployment, job, secret, service, statefulSet } = samples;
const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

describe.concurrent.each([
  ["client-side", [], "kubectl-client-side-apply"],
  ["server-side", ["--server-side"], "kubectl"],
])("objects from a %s kubectl apply", (_how, flags, manager) => {
  async function appliedByKubectl(context, manifests) {
    const app = await setUpFor(context);
    await kubectl(app, ["apply", "--validate=false", ...flags, "-f", "-"], manifests);
    return app;
  }

  test("are adopted as they are: no rollout, and the replicas stay", async (context) => {
    const rest = [service("web"), job("migrate"), statefulSet("db"), claim("data")];
    const app = await appliedByKubectl(context, [deployment("web", { spec: { replicas: 2 } }), ...rest]);
    await app.poll(async () => (await app.get(claim("data"))).status.phase).toBe("Bound");
    await app.poll(async () => (await app.get(deployment("web"))).status.readyReplicas).toBe(2);
    const resources = [deployment("web"), ...rest];
    const specs = async () => (await Promise.all(resources.map(app.get))).map(({ spec }) => spec);
    const before = await specs();

    const plan = await deployAsShown(app, resources, { wait: true, forceConflicts: false });
    expect(plan.changes.map(({ op }) => op)).toEqual(resources.map(() => "adopt"));
    expect(changeOf(plan, "migrate").handover.managers).toEqual([manager]);
    expect(await specs()).toEqual(before);
    for (const { metadata } of await Promise.all(resources.map(app.get))) {
      expect(metadata.annotations?.[LAST_APPLIED]).toBeUndefined();
      expect(metadata.managedFields.map((entry) => entry.manager)).not.toContain(manager);
    }
    await expectSettled(app, resources);
  });

  test("lose the fields that the manifests drop, and keep those of others", async (context) => {
    const env = (...names) => names.map((name) => ({ name, value: "1" }));
    const web = (container, spec) =>
      deployment("web", { pod: containers(container), spec: { replicas: 0, ...spec } });
    const app = await appliedByKubectl(context, [
      configMap({ name: "settings", labels: { old: "1" } }, { kept: "1", old: "1" }),
      secret("password", { kept: "first value", old: "second value" }),
      service("web", { ports: [{ name: "http", port: 8080 }] }),
      web({ env: env("KEPT", "OLD"), readinessProbe: { tcpSocket: { port: 80 } } }),
    ]);
    await app.admin.api.patch(app.placed(configMap("settings")), { data: { theirs: "1" } });
    await app.poll(async () => (await app.get(web())).status.observedGeneration).toBeDefined();

    const resources = [
      configMap("settings", { kept: "2" }),
      secret("password", { kept: "first value" }),
      service("web"),
      web(
        { env: env("KEPT"), readinessProbe: { httpGet: { port: 80 } } },
        { strategy: { type: "Recreate" } },
      ),
    ];
    await deployAsShown(app, resources, { forceConflicts: false });
    const [settings, password, address, workload] = await Promise.all(resources.map(app.get));
    expect(settings.data).toEqual({ kept: "2", theirs: "1" });
    expect(settings.metadata.labels.old).toBeUndefined();
    expect(password.data).toEqual({ kept: base64("first value") });
    expect(address.spec.ports).toMatchObject([{ port: 80, targetPort: 80 }]);
    expect(containerOf(workload).env).toEqual(env("KEPT"));
    expect(containerOf(workload).readinessProbe.tcpSocket).toBeUndefined();
    expect(workload.spec.strategy).toEqual({ type: "Recreate" });
    await expectSettled(app, resources);
  });
});

test.concurrent("a kubectl apply over the app's own object is undone", async (context) => {
  const app = await setUpFor(context);
  await app.deploy([configMap("settings")]);
  await kubectl(app, ["apply", "--validate=false", "-f", "-"], [configMap("settings", { key: "hotfix" })]);
  const plan = await deployAsShown(app, [configMap("settings")]);
  expect(opsOf(plan)).toEqual(["update ConfigMap/settings"]);
  expect((await app.get(configMap("settings"))).data).toEqual({ key: "value" });
});

test.concurrent("an object with only a name, and so no managedFields, is adopted", async (context) => {
  const app = await setUpFor(context);
  await app.admin.api.create(app.placed(configMap("bare", {})));
  expect(opsOf(await deployAsShown(app, [configMap("bare")]))).toEqual(["adopt ConfigMap/bare"]);
  await expectSettled(app, [configMap("bare")]);
});

describe.concurrent("the output of kubectl get -o yaml", () => {
  const originals = [deployment("web"), service("web"), job("migrate"), secret("password"), claim("data")];

  /** Deploys objects as an app, and exports them for another namespace. */
  async function exported(context, manifests, target) {
    const source = await setUpFor(context);
    await source.deploy(manifests);
    const names = manifests.map(({ kind, metadata }) => `${kind}/${metadata.name}`);
    const text = await kubectl(source, ["get", "-o", "yaml", "--show-managed-fields", ...names]);
    const moved = text.replaceAll(
      `namespace: ${source.namespace}`,
      `namespace: ${(target ?? source).namespace}`,
    );
    return {
      source,
      text: moved,
      input: () => ({ files: ["-"], stdin: Readable.from([Buffer.from(moved)]) }),
    };
  }

  test("is no change where it came from", async (context) => {
    const { source, input } = await exported(context, originals);
    const { plan } = await source.deploy(undefined, input());
    expect(plan.changes.flatMap(({ diff }) => diff?.fields ?? [])).toEqual([]);
  });

  test("deploys into a fresh namespace, and then stays unchanged", async (context) => {
    const app = await setUpFor(context);
    const portable = originals.slice(0, -1);
    const { source, input } = await exported(context, portable, app);
    await source.admin.api.delete(source.placed(service("web")));

    expect((await app.deploy(undefined, input())).applied).toHaveLength(portable.length);
    expect((await app.get(job("migrate"))).status.succeeded).toBe(1);
    expect((await app.get(secret("password"))).data).toEqual({ password: base64("hunter2") });
    expect(opsOf(await app.plan(undefined, input()))).toEqual([]);
  });

  test("of a Service whose address is still taken is refused at that line", async (context) => {
    const app = await setUpFor(context);
    const { input, text } = await exported(context, [service("web")], app);
    const [problem] = (await failureOf(app.deploy(undefined, input()))).problems;
    expect(problem.message).toContain("already allocated");
    expect(text.split("\n")[problem.source.line - 1]).toContain("clusterIP");
  });

  test("of a claim waits for its volume, and binds once that is free", async (context) => {
    const app = await setUpFor(context);
    const { api } = app.admin;
    const { source, input } = await exported(context, [claim("data")], app);
    const { volumeName } = (await source.get(claim("data"))).spec;
    const volume = samples.object("v1", "PersistentVolume", volumeName);
    await api.patch(volume, { spec: { persistentVolumeReclaimPolicy: "Retain" } });
    await api.delete(source.placed(claim("data")));
    await app.poll(() => source.get(claim("data"))).toBeUndefined();

    const run = start(app, undefined, input());
    await run.untilWaitingFor("data");
    const { metadata } = await app.get(claim("data"));
    expect(metadata.annotations?.["pv.kubernetes.io/bind-completed"]).toBeUndefined();
    const claimRef = { namespace: app.namespace, uid: metadata.uid, resourceVersion: null };
    await api.patch(volume, { spec: { claimRef } });
    await app.poll(async () => (await api.get(volume)).status.phase).toBe("Bound");
    // The volume controller looks at a claim again when it changes, and otherwise only after 15 s.
    await api.patch(app.placed(claim("data")), { metadata: { annotations: { poke: "1" } } });
    await run.done;
    expect(await app.get(claim("data"))).toMatchObject({ spec: { volumeName }, status: { phase: "Bound" } });
    await api.patch(volume, { spec: { persistentVolumeReclaimPolicy: "Delete" } });
    await api.delete(app.placed(claim("data")));
  });
});
