import { cp, readFile } from "node:fs/promises";
import { join } from "node:path";
import { samples, startCluster } from "@davit/testkit";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { pathWith, withProject } from "./project-support.ts";
import { valuesOf } from "./schema.ts";

const { configMap, deployment } = samples;
const [a, b] = ["a", "b"].map((name) => configMap(name));
const second = configMap("a", { key: "second" });

let us;
beforeAll(async () => (us = await startCluster()) && undefined);
afterAll(() => us?.stop());

const withBoth = (context, options) => withProject(context, { others: { us }, ...options });

const refuseWriteOf = (proxy, name) =>
  proxy.intercept(({ method, path, dryRun }) =>
    method === "PATCH" && !dryRun && path.endsWith(`/${name}`) ? { status: 403 } : undefined,
  );

describe.concurrent("pins", () => {
  const staging = { clusters: [{ context: "us" }] };
  const prod = { clusters: [{ context: "eu" }] };

  async function withTwo(context) {
    const project = await withBoth(context, { pin: false });
    await project.declare({ web: [a] }, { prod, staging });
    return project;
  }

  test("another cluster is refused before any input or Secret is read, with its environment", async (context) => {
    const project = await withTwo(context);
    await project.succeeds("pin -e prod");
    await project.write({ "web.yaml": "kind: [" });
    expect(await project.refuses("deploy -e prod -y --context us")).toContain(
      "No environment is pinned to it",
    );
    await project.succeeds("pin -e staging");
    for (const command of ["plan", "deploy -y", "delete -y", "undo -y", "status", "history"]) {
      const { stderr, requests, writes } = await project.traced(`${command} -e prod --context us`, {
        code: 1,
      });
      expect(stderr).toMatch(
        /not the cluster that environment prod is pinned to. It is pinned to environment staging/,
      );
      expect(
        requests.us.filter(({ path }) => !/\/(kube-system|kube-root-ca.crt|namespaces\/[^/]+)$/.test(path)),
      ).toEqual([]);
      expect(writes).toEqual([]);
    }
  });

  test("an environment with no pin is refused, unless it is short-lived and keeps off the pinned clusters", async (context) => {
    const project = await withTwo(context);
    await project.succeeds("pin -e prod");
    expect(await project.refuses("deploy -e staging -y")).toContain("davit pin -e staging");
    await project.declare({ web: [a] }, { prod, staging: { ...staging, shortLived: true } });
    expect(await project.refuses("deploy -e staging -y --context eu")).toContain(
      "pinned to environment prod",
    );
    await project.succeeds("deploy -e staging -y");
    expect(await project.values(a)).toEqual([undefined, "value"]);
  });

  test("contexts with other names are found, and those that are swapped are refused", async (context) => {
    const project = await withBoth(context);
    await project.declare({ web: [a] });
    project.useContexts({ eu: "us", us: "eu" });
    expect(await project.refuses("deploy -e prod -y")).toContain("is not the cluster");
    project.useContexts({ mine: "us", yours: "eu" });
    await project.succeeds("deploy -e prod -y");
    // The proxies have other addresses than the pins, so only the flags can tell.
    await project.traced("plan -e prod --exit-code --context eu=yours --context us=mine");
  });

  test("a user with rights in one namespace pins and deploys", async (context) => {
    const project = await withTwo(context);
    const { namespace, admin } = project;
    await context.expect.poll(() => project.get(configMap("kube-root-ca.crt"))).toBeDefined();
    project.useContexts({ eu: { kubeconfig: await admin.userKubeconfig({ namespace }) }, us: "us" });
    await project.succeeds("pin -e prod");
    expect(await readFile(join(project.folder, "davit.lock"), "utf8")).not.toContain("kube-system");
    await project.succeeds("deploy -e prod -y");
    await project.refuses("deploy -e prod -y --context us");
    expect(await project.values(a)).toEqual(["value", undefined]);
  });
});

describe.concurrent("an environment of two clusters", () => {
  test("is planned whole, asked for once, and undone as one run", async (context) => {
    const project = await withBoth(context);
    await project.declare({ web: [a] });
    const answers = ["y", "n"];
    await project.succeeds("deploy -e prod", { answers });
    expect([answers, await project.values(a)]).toEqual([["n"], ["value", "value"]]);
    await project.succeeds("plan -e prod --exit-code");
    await project.expectSettled();

    await project.deploy({ web: [second] });
    await project.us.admin.api.delete(await project.us.get(a));
    expect((await project.run("plan -e prod --exit-code")).code).toBe(2);
    await project.succeeds("deploy -e prod -y");
    const history = valuesOf(await project.run("history -e prod -o json"));
    expect(JSON.stringify(history).match(/"cluster":"\w+"/g)).toHaveLength(5);
    await project.succeeds("undo -e prod -y --allow-mass-delete");
    expect(await project.values(a)).toEqual(["second", undefined]);
  });

  test("a refusal in the last cluster comes before any write to the first", async (context) => {
    const project = await withBoth(context);
    await project.declare({ web: [a] });
    (await project.proxyOf("us")).intercept(({ dryRun }) => (dryRun ? { status: 403 } : undefined));
    expect(await project.refuses("deploy -e prod -y")).toMatch(/\bus\b/);
  });

  test("a failure stops the later clusters", async (context) => {
    const project = await withBoth(context);
    await project.declare({ web: [a] });
    refuseWriteOf(await project.proxyOf("eu"), "a");
    const result = await project.traced("deploy -e prod -y -o json", { code: 1 });
    expect(
      valuesOf(result)
        .at(-1)
        .clusters.map(({ outcome }) => outcome),
    ).toEqual(["failed", "not-started"]);
    expect((await project.proxyOf("us")).writes()).toEqual([]);
  });

  test("--atomic takes a failure back in the clusters before it", async (context) => {
    const project = await withBoth(context);
    await project.deploy({ web: [a], api: [b] });
    await project.declare({ web: [second], api: { manifests: [b, configMap("new")], needs: ["web"] } });
    refuseWriteOf(await project.proxyOf("us"), "new");
    const { writes } = await project.traced("deploy -e prod -y --atomic", { code: 1 });
    // The first cluster got as far as making it.
    expect(writes).toContainEqual(expect.stringMatching(/^DELETE .*\/configmaps\/new$/));
    expect([await project.values(a), await project.values(configMap("new"))]).toEqual([
      ["value", "value"],
      [undefined, undefined],
    ]);
  });

  test.for([
    { order: "in turn", clusters: [{ context: "eu" }, { context: "us" }], meanwhile: undefined },
    { order: "in one step", clusters: [[{ context: "eu" }, { context: "us" }]], meanwhile: "value" },
  ])("clusters go $order", async ({ clusters, meanwhile }, context) => {
    const project = await withBoth(context);
    const slow = deployment("slow", { behaviour: "unready" });
    await project.declare({ web: [a, slow] }, { prod: { clusters } });
    const deploying = project.succeeds("deploy -e prod -y");
    await context.expect.poll(async () => (await project.get(slow))?.status.replicas).toBe(1);
    await context.expect.poll(() => project.values(a)).toEqual(["value", meanwhile]);
    for (const { admin } of [project.eu, project.us])
      await admin.releasePods({ namespace: project.namespace });
    await deploying;
  });

  test("a saved plan is applied as it is, and refused whole once one cluster has moved on", async (context) => {
    const project = await withBoth(context);
    await project.declare({ web: [a] });
    await project.succeeds("plan -e prod --out @plan.json");
    await project.declare({ web: [second] });
    await project.succeeds("apply @plan.json -e prod -y");
    expect(await project.values(a)).toEqual(["value", "value"]);

    await project.traced("plan -e prod --out @plan.json");
    await project.us.admin.api.patch(await project.us.get(a), { data: { key: "by hand" } });
    expect(await project.refuses("apply @plan.json -e prod -y")).toContain("ConfigMap/a");
  });

  test("every command's JSON fits the schema", async (context) => {
    const project = await withBoth(context, { pin: false });
    await project.declare({ web: [a], api: { manifests: [b], needs: ["web"] } });
    const last = async (command) => valuesOf(await project.run(`${command} -e prod -o json`)).at(-1).type;
    const types = [];
    for (const command of ["pin", "plan", "deploy -y", "status", "delete -y", "undo -y"])
      types.push(await last(command));
    expect(types).toEqual([
      "pinned",
      "project-plan",
      "project-result",
      "project-status",
      "project-result",
      "project-result",
    ]);
  });
});

test.concurrent("the example project is deployed to two environments, and shows no secret", async (context) => {
  const project = await withBoth(context, { pin: false });
  const { folder, namespace } = project;
  await cp(new URL("../../../examples/project", import.meta.url), folder, { recursive: true });
  project.useContexts({ staging: "eu", "prod-eu": "eu", "prod-us": "us" });
  await project.write({
    // The shared cluster may have seen this test before.
    "davit.yaml": (await readFile(join(folder, "davit.yaml"), "utf8")).replaceAll("shop-", `${namespace}-`),
  });
  const env = {
    PATH: await pathWith("helm", "kustomize", "sops"),
    SOPS_AGE_KEY_FILE: join(folder, "example-key.txt"),
  };
  let output = "";
  for (const environment of ["staging", "prod"])
    for (const command of ["pin", "deploy -y", "plan --exit-code", "status"])
      output += await project.succeeds(`${command} -e ${environment}`, { env });

  const passwords = [];
  for (const [{ admin }, environment, replicas] of [
    [project.eu, "staging", [1, 1]],
    [project.eu, "prod", [3, 2]],
    [project.us, "prod", [3, 2]],
  ]) {
    const place = { namespace: `${namespace}-${environment}` };
    const workloads = await admin.api.list("apps/v1", "Deployment", place);
    expect(workloads.map(({ status }) => status.readyReplicas)).toEqual(replicas);
    passwords.push(
      atob(Object.values((await admin.api.get(samples.secret({ name: "api", ...place }))).data)[0]),
    );
  }
  expect(new Set(passwords).size).toBe(2);
  for (const password of passwords) expect(output).not.toContain(password);
});
