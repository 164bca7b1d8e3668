import { dirname } from "node:path";
import { findBinary, samples, startCluster } from "@davit/testkit";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { connect } from "../../src/index.ts";
import { anchor, eventually, holdsOf, stage } from "../guard-support.ts";
import { folderWith, opsOf, setUp } from "../support.ts";

const { configMap, object, widget } = samples;

// These would disturb other tests: while an APIService does not answer, no Namespace can be deleted.
let admin;
beforeAll(async () => {
  admin = await startCluster({ controllers: false });
  await breakGroup("metrics.example.com");
});
afterAll(() => admin?.stop());

/** Hands an API group to a Service that does not exist. */
async function breakGroup(group) {
  const service = { name: "missing", namespace: "default" };
  const spec = { group, version: "v1", groupPriorityMinimum: 1000, versionPriority: 15, service };
  const metadata = { name: `v1.${group}`, labels: { "kube-aggregator.kubernetes.io/automanaged": "false" } };
  await admin.api.apply(object("apiregistration.k8s.io/v1", "APIService", metadata, { spec }));
  // The group's own path and discovery follow at different moments.
  const cluster = await connect({ kubeconfig: admin.kubeconfig });
  await eventually(async () => {
    expect(await admin.api.request("GET", `/apis/${group}/v1`).catch(String)).toMatch(/503/);
    const { unavailable } = await cluster.discover({ refresh: true });
    expect(unavailable.map((one) => one.group)).toContain(group);
  }).finally(() => cluster.close());
}

describe.concurrent("while an APIService is down", () => {
  test("an app that does not use it deploys, prunes and is deleted", async (context) => {
    const { deploy, expectGone, remove } = await stage(context, { admin });
    await deploy([anchor, configMap("settings")]);
    expect(opsOf((await deploy([anchor])).plan)).toEqual(["delete ConfigMap/settings"]);
    await remove();
    await expectGone(anchor, configMap("settings"));
  });

  test("a chart that asks for it prunes nothing", async ({ onTestFinished }) => {
    const app = await setUp({ admin, onTestFinished });
    const scaler = `{{ if .Capabilities.APIVersions.Has "metrics.example.com/v1" }}\n${JSON.stringify(configMap("scaler"))}\n{{ end }}`;
    const files = {
      "Chart.yaml": "{apiVersion: v2, name: a, version: 1.0.0}",
      "templates/a.yaml": [anchor],
      "templates/b.yaml": scaler,
    };
    const options = {
      chart: await folderWith(files, { onTestFinished }),
      env: { PATH: dirname(await findBinary("helm")) },
    };
    await app.deploy([anchor, configMap("scaler")]);
    const { plan, deleted } = await app.deploy(undefined, options);
    expect([deleted, plan.warnings.map(({ code }) => code)]).toEqual([[], ["API_UNAVAILABLE"]]);
  });

  test("an app that uses it gets a clear error, and nothing is forgotten until the user says so", async (context) => {
    const { deploy, forget, recorded, refusal, remove } = await stage(context, { proxy: true, admin });
    const crd = samples.crd();
    await deploy([crd], { app: "operator" });
    await deploy([anchor, widget(crd, "one")]);
    await breakGroup(crd.spec.group);

    const unavailable = { code: "API_UNAVAILABLE", message: expect.stringContaining(crd.spec.group) };
    expect(await refusal(() => deploy([anchor, widget(crd, "one")]))).toMatchObject(unavailable);
    expect(await refusal(() => deploy([anchor]))).toMatchObject(unavailable);
    expect(await refusal(() => remove())).toMatchObject(unavailable);
    expect(await recorded()).toEqual(["ConfigMap/anchor", "Widget/one"]);

    await forget({ objects: ["Widget/one"] });
    expect(opsOf((await deploy([anchor])).plan)).toEqual([]);
  });

  test("a dropped Namespace is held, since what is in it cannot be checked", async (context) => {
    const { deploy, witness } = await stage(context, { admin });
    const space = samples.namespace("unchecked");
    await deploy([anchor, space]);
    const survived = await witness(space);
    expect(holdsOf(await deploy([anchor]))).toEqual(["Namespace/unchecked: unchecked"]);
    await survived();
  });
});

test.concurrent("a system namespace is never deleted, whatever the flags", async (context) => {
  const { deletes, deploy, recorded, remove, witness } = await stage(context, { proxy: true, admin });
  const system = ["default", "kube-system", "kube-public", "kube-node-lease"].map(samples.namespace);
  await deploy(system, { takeOwnership: true });
  const survived = await witness(system);
  const { released } = await remove({ allowDelete: ["Namespace"] });
  expect(released.map(({ reason }) => reason)).toEqual(system.map(() => "system"));
  expect(deletes()).toEqual([]);
  expect(await recorded()).toBeUndefined();
  await survived();
});
