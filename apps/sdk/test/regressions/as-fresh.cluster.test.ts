import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { formatPlan, reportOf, undo } from "../../src/index.ts";
import { comparable, expectAsFresh, upgrade } from "../fresh-support.ts";
import { failureOf, opsOf, setUp } from "../support.ts";
import { changeOf, containerOf, containers, install, kubectl } from "../writing-support.ts";

// An upgrade gives what a fresh install would.

const { configMap, crd, deployment, job, object, secret, service, widget } = samples;

const web = (pod = {}, spec = {}) => deployment("web", { pod, spec: { replicas: 0, ...spec } });
const env = (...names) => containers({ env: names.map((name) => ({ name, value: "x" })) });
const policy = (spec) =>
  object("networking.k8s.io/v1", "NetworkPolicy", "web", { spec: { podSelector: {}, ...spec } });
const daemons = (spec) => ({ ...samples.statefulSet("web", { spec }), kind: "DaemonSet" });

describe("what the server derived from the old manifest", () => {
  test.each([
    ["a service account", web({ serviceAccountName: "runner" }), web()],
    ["a service account under its old name", web({ serviceAccount: "runner" }), web()],
    [
      "a service account that changes its spelling",
      web({ serviceAccountName: "a" }),
      web({ serviceAccount: "b" }),
    ],
    ["policy types", policy({ ingress: [{}] }), policy({ ingress: [{}], egress: [{}] })],
    ["policy types, the other way", policy({ egress: [{}] }), policy({})],
    ["a pull policy", web(containers({ image: "app:1" })), web(containers({ image: "app:latest" }))],
    ["a rolling update", daemons({}), daemons({ updateStrategy: { type: "OnDelete" } })],
    ["an IP family policy", service("web", { ipFamilyPolicy: "PreferDualStack" }), service("web")],
  ])("%s follows the new one", async (_, before, after) => {
    await upgrade(await setUp(), before, after);
  });

  test("also where a quota allows no second object", async () => {
    const app = await setUp();
    await app.deploy([web({ serviceAccountName: "runner" })]);
    const quota = object("v1", "ResourceQuota", "one", { spec: { hard: { "count/deployments.apps": "1" } } });
    await app.admin.api.create(app.placed(quota));
    await expect.poll(async () => (await app.get(quota)).status.used).toBeDefined();
    await upgrade(app, undefined, web());
  });

  test.each([
    ["a headless Service", service("web", { clusterIP: "None" }), service("web")],
    ["a Job's completions", job("once"), job("once", { spec: { parallelism: 2 } })],
  ])("%s cannot change in place, and so needs --recreate", async (_, before, after) => {
    const app = await setUp();
    await app.deploy([before]);
    expect((await failureOf(app.deploy([after]))).code).toBe("IMMUTABLE");
    await app.deploy([after], { recreate: true });
    await expectAsFresh(app, [after]);
  });

  test("also where a hotfix has made the change first", async () => {
    const app = await setUp();
    await app.deploy([policy({})]);
    await app.admin.api.patch(
      app.placed(policy({})),
      { spec: { egress: [{}] } },
      { manager: "kubectl-patch" },
    );
    await upgrade(app, undefined, policy({ egress: [{}] }));
  });

  test("what was allocated stays", async () => {
    const app = await setUp();
    await app.deploy([service("web", { type: "NodePort" })]);
    const { spec } = await app.get(service("web"));
    const ports = [{ name: "http", port: 80, nodePort: spec.ports[0].nodePort }];
    await app.deploy([
      service("web", { type: "NodePort", clusterIP: spec.clusterIP, ports, sessionAffinity: "ClientIP" }),
    ]);
    await app.deploy([service("web", { type: "NodePort" })]);
    expect((await app.get(service("web"))).spec).toEqual(spec);
  });

  test("an undo puts it back", async () => {
    const app = await setUp();
    await app.deploy([web({ serviceAccountName: "runner" })]);
    const before = await app.get(web());
    await app.deploy([web()]);
    await undo(app.cluster, { app: "shop" });
    expect(comparable(await app.get(web()))).toEqual(comparable(before));
    await upgrade(app, undefined, web());
  });

  test.each([1, 2])("a run that stops after %i of its writes is finished by the next", async (writes) => {
    const app = await setUp();
    await app.deploy([web({ ...env("A"), serviceAccountName: "runner" })]);
    let seen = 0;
    app.proxy.intercept(({ method, path, dryRun }) =>
      method === "PATCH" && !dryRun && path.includes("/deployments/") && ++seen > writes
        ? { status: 403 }
        : undefined,
    );
    await failureOf(app.deploy([web(env("A", "B"))]));
    app.proxy.reset();
    await upgrade(app, undefined, web(env("C")));
  });
});

describe("a map or list that is declared empty", () => {
  const auto = { type: "object", properties: { heal: { type: "boolean" } } };
  const steps = { type: "array", items: { type: "string" }, "x-kubernetes-list-type": "set" };
  const typed = { type: "object", required: ["auto"], properties: { auto, steps } };

  test.each([
    ["in a typed custom resource", typed],
    ["in an untyped one", undefined],
  ])("is empty %s", async (_, schema) => {
    const [app, definition] = [await setUp(), crd({ schema })];
    await install(app, definition);
    const after = widget(definition, "w", { auto: {}, steps: [] });
    await upgrade(app, widget(definition, "w", { auto: { heal: true }, steps: ["a"] }), after);
    expect((await app.get(after)).spec).toEqual({ auto: {}, steps: [] });
  });

  test("is empty in a built-in kind", async () => {
    const affinity = {
      nodeAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 1, preference: {} }] },
    };
    await upgrade(await setUp(), web({ affinity }), web({ affinity: {} }));
  });
});

describe("a field that the input drops", () => {
  const namesIn = async (app) => containerOf(await app.get(web())).env?.map(({ name }) => name);

  test("goes although a hotfix set it first, and what people added stays and is mentioned", async () => {
    const app = await setUp();
    await app.deploy([web(env("A"))]);
    await kubectl(app, ["set", "env", "deployment/web", "DEBUG=x", "EXTRA=x"]);
    await app.deploy([web(env("A", "DEBUG"))]);

    const { plan } = await app.deploy([web(env("A"))], { forceConflicts: false });
    expect(await namesIn(app)).toEqual(["A", "EXTRA"]);
    expect(formatPlan(plan)).toMatch(/Leaves what kubectl-set set: .*env\[name=EXTRA\]\./);
    const again = await app.plan([web(env("A"))]);
    expect(opsOf(again)).toEqual([]);
    expect(formatPlan(again)).toMatch(/Left as others set it: Deployment\/web .*EXTRA/);
  });

  test("goes with the server's copy of it", async () => {
    const app = await setUp();
    await app.deploy([web()]);
    await kubectl(app, ["set", "serviceaccount", "deployment/web", "runner"]);
    await upgrade(app, web({ serviceAccountName: "runner" }, { paused: true }), web());
  });

  test("goes although a person has changed its value since", async () => {
    const app = await setUp();
    await app.deploy([web({}, { minReadySeconds: 5 })]);
    await app.admin.api.patch(app.placed(web()), { spec: { minReadySeconds: 9 } }, { manager: "k9s" });
    await upgrade(app, undefined, web());
  });

  test("goes with the defaults that came with the hotfix", async () => {
    const app = await setUp();
    const probed = web(containers({ livenessProbe: { httpGet: { port: 80 } } }), { paused: true });
    await app.deploy([web()]);
    await kubectl(app, [
      "patch",
      "deployment/web",
      "-p",
      JSON.stringify({ spec: { template: probed.spec.template } }),
    ]);
    await upgrade(app, probed, web());
  });

  test("is refused if it is the only copy of a value", async () => {
    const app = await setUp();
    await app.deploy([secret("s", { user: "u", password: "" })]);
    await app.admin.api.patch(
      app.placed(secret("s")),
      { stringData: { password: "p" } },
      { manager: "kubectl-patch" },
    );
    expect((await failureOf(app.deploy([secret("s", { user: "u" })]))).code).toBe("HELD");
  });

  test("stays if a controller has set it too", async () => {
    const app = await setUp();
    await app.deploy([configMap("c", { a: "1", b: "2" })]);
    await app.admin.api.apply(app.placed(configMap("c", { b: "2" })), { manager: "syncer" });
    await app.deploy([configMap("c", { a: "1" })]);
    expect((await app.get(configMap("c"))).data).toEqual({ a: "1", b: "2" });
  });
});

describe("an adopted object", () => {
  const forget = (app, manifest) =>
    app.admin.api.patch(app.placed(manifest), { metadata: { managedFields: [{}] } });

  test("without managedFields loses what the input lacks", async () => {
    const app = await setUp();
    await app.admin.api.create(app.placed(web(env("A", "OLD"))));
    await expect.poll(async () => (await app.get(web())).metadata.annotations).toBeDefined();
    await forget(app, web());
    await upgrade(app, undefined, web(env("A")));
  });

  test("without managedFields keeps what the cluster set, and a Secret's values, and restarts nothing", async () => {
    const app = await setUp();
    const input = [deployment("web"), job("once"), service("web"), secret("s", { a: "1" })];
    for (const one of input) await app.admin.api.create(app.placed(one));
    await kubectl(app, ["rollout", "restart", "deployment/web"]);
    await kubectl(app, ["scale", "deployment/web", "--replicas=2"]);
    await app.admin.api.patch(app.placed(secret("s")), { stringData: { b: "2" } });
    for (const one of input) await forget(app, one);
    const contents = async () =>
      (await Promise.all(input.map(app.get))).map(({ spec, data }) => spec ?? data);
    const before = await contents();

    const { plan } = await app.deploy(input);
    expect(await contents()).toEqual(before);
    expect(reportOf(plan).changes.filter(({ restarts }) => restarts)).toEqual([]);
    expect(changeOf(plan, "s").left).toEqual([{ manager: "before-first-apply", fields: ["data.b"] }]);
    expect(opsOf(await app.plan(input))).toEqual([]);
  });

  test.each([
    ["terraform-provider-helm_v2.13.0_x5", "terraform-provider-helm_v2.17.0_x5"],
    ["some-installer-1.2.0", "some-installer-1.3.0"],
  ])("that %s installed with Helm's library loses what the input lacks", async (installer, upgrader) => {
    const app = await setUp();
    const annotations = {
      "meta.helm.sh/release-name": "gone",
      "meta.helm.sh/release-namespace": app.namespace,
    };
    const installed = app.placed({ ...web(env("A", "OLD")), metadata: { name: "web", annotations } });
    await app.admin.api.create(installed, { manager: installer });
    await app.admin.api.patch(installed, { spec: { minReadySeconds: 3 } }, { manager: upgrader });
    await app.deploy([web(env("A"))], { takeOwnership: true });
    await expectAsFresh(app, [web(env("A"))]);
  });
});
