import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { formatPlan, reportOf, undo } from "../../src/index.ts";
import { comparable, expectAsFresh, upgrade } from "../fresh-support.ts";
import { eventually, withMetadata } from "../guard-support.ts";
import { shared } from "../shared-support.ts";
import { storiesInOneApp } from "../story-support.ts";
import { failureOf, opsOf, proxied, setUp } from "../support.ts";
import { changeOf, containerOf, containers, install, kubectl, paused } from "../writing-support.ts";

// An upgrade gives what a fresh install would.

const { configMap, crd, deployment, job, object, secret, service, widget } = samples;

const web = (pod = {}, spec = {}) => paused("web", { pod, spec });
const env = (...names) => containers({ env: names.map((name) => ({ name, value: "x" })) });
const policy = (spec) =>
  object("networking.k8s.io/v1", "NetworkPolicy", "web", { spec: { podSelector: {}, ...spec } });
const daemons = (spec) => ({
  ...samples.statefulSet("web", { spec, pod: { nodeSelector: { pool: "none" } } }),
  kind: "DaemonSet",
});
const quickly = { wait: false };

const story = storiesInOneApp();

/** An object is deployed as `first`, gets its `hotfix`, is deployed as `second` if there is one, and is upgraded to `last`. */
function upgrades(title, { first, hotfix, second, last }) {
  story(title, async (app, name) => {
    const named = (manifest) => withMetadata(manifest, { name });
    await app.deploy([named(first)]);
    await hotfix?.(app, app.placed(named(first)));
    if (second) await app.deploy([named(second)]);
    await upgrade(app, named(last));
  });
}

const patchBy = (manager, spec) => (app, ref) => app.admin.api.patch(ref, { spec }, { manager });

describe("what the server derived from the old manifest", () => {
  for (const [what, first, last] of [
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
  ])
    upgrades(`${what} follows the new one`, { first, last });

  upgrades("also where a hotfix has made the change first", {
    first: policy({}),
    hotfix: patchBy("kubectl-patch", { egress: [{}] }),
    last: policy({ egress: [{}] }),
  });

  test("also where a quota allows no second object", async () => {
    const app = await setUp();
    const { api } = app.admin;
    await app.deploy([web({ serviceAccountName: "runner" })], quickly);
    const hard = { "count/deployments.apps": "1" };
    const quota = await api.create(app.placed(object("v1", "ResourceQuota", "one", { spec: { hard } })));
    // After a change of discovery, the quota controller may take half a minute to count.
    await api.patch(quota, { status: { hard, used: hard } }, { subresource: "status" });
    const path = `/apis/apps/v1/namespaces/${app.namespace}/deployments?dryRun=All`;
    await expect
      .poll(() => api.request("POST", path, { body: deployment("second") }).then(() => "accepted", String))
      .toContain("exceeded quota");
    await upgrade(app, web());
  });

  describe("cannot change in place, and so needs --recreate:", () => {
    const suspended = (spec) => job("completions", { spec: { suspend: true, ...spec } });
    const input = [service("headless"), suspended({ parallelism: 2 })];
    const recreated = shared(async (context) => {
      const app = await setUp(context);
      await app.deploy([service("headless", { clusterIP: "None" }), suspended()], quickly);
      const { problems } = await failureOf(app.deploy(input));
      await app.deploy(input, { recreate: true, ...quickly });
      return { app, problems };
    });

    test.for([
      ["a headless Service", "headless"],
      ["a Job's completions", "completions"],
    ])("%s", async ([, name]) => {
      const { problems } = await recreated();
      expect(problems.filter(({ ref }) => ref.name === name)).toMatchObject([{ code: "IMMUTABLE" }]);
    });

    test("which gives what a fresh install does", async () => expectAsFresh((await recreated()).app, input));
  });

  story("what was allocated stays", async (app, name) => {
    const exposed = (spec) => service(name, { type: "NodePort", ...spec });
    await app.deploy([exposed()]);
    const { spec } = await app.get(exposed());
    const ports = [{ name: "http", port: 80, nodePort: spec.ports[0].nodePort }];
    await app.deploy([exposed({ clusterIP: spec.clusterIP, ports, sessionAffinity: "ClientIP" })]);
    await app.deploy([exposed()]);
    expect((await app.get(exposed())).spec).toEqual(spec);
  });

  test("an undo puts it back", async () => {
    const app = await setUp();
    await app.deploy([web({ serviceAccountName: "runner" })], quickly);
    const before = await app.get(web());
    await app.deploy([web()], quickly);
    await undo(app.cluster, { app: "shop", ...quickly });
    expect(comparable(await app.get(web()))).toEqual(comparable(before));
    await upgrade(app, web());
  });

  test.each([1, 2])("a run that stops after %i of its writes is finished by the next", async (writes) => {
    const app = await setUp();
    await app.deploy([web({ ...env("A"), serviceAccountName: "runner" })], quickly);
    const { deploy, proxy } = await proxied(app);
    // Only a write that went through counts: one that meets the controller's is sent again.
    const isWrite = ({ method, path, dryRun }) =>
      method === "PATCH" && !dryRun && path.includes("/deployments/");
    const written = () => proxy.requests.filter((one) => isWrite(one) && one.status === 200).length;
    proxy.intercept((request) => (isWrite(request) && written() >= writes ? { status: 403 } : undefined));
    await failureOf(deploy([web(env("A", "B"))], quickly));
    await upgrade(app, web(env("C")));
  });
});

describe("a map or list that is declared empty", () => {
  const auto = { type: "object", properties: { heal: { type: "boolean" } } };
  const steps = { type: "array", items: { type: "string" }, "x-kubernetes-list-type": "set" };
  const typed = { type: "object", required: ["auto"], properties: { auto, steps } };
  const untyped = { type: "object", "x-kubernetes-preserve-unknown-fields": true };
  const definition = crd({ schema: { type: "object", properties: { typed, untyped } } });
  let installed;

  for (const field of ["typed", "untyped"]) {
    story(`is empty in a custom resource, where it is ${field}`, async (app, name) => {
      await (installed ??= install(app, definition));
      await app.deploy([widget(definition, name, { [field]: { auto: { heal: true }, steps: ["a"] } })]);
      const emptied = widget(definition, name, { [field]: { auto: {}, steps: [] } });
      await upgrade(app, emptied);
      expect((await app.get(emptied)).spec).toEqual(emptied.spec);
    });
  }

  const nodeAffinity = { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 1, preference: {} }] };
  upgrades("is empty in a built-in kind", {
    first: web({ affinity: { nodeAffinity } }),
    last: web({ affinity: {} }),
  });
});

describe("a field that the input drops", () => {
  test("goes although a hotfix set it first, and what people added stays and is mentioned", async () => {
    const app = await setUp();
    await app.deploy([web(env("A"))], quickly);
    await kubectl(app, ["set", "env", "deployment/web", "DEBUG=x", "EXTRA=x"]);
    await app.deploy([web(env("A", "DEBUG"))], quickly);

    const { plan } = await app.deploy([web(env("A"))], { forceConflicts: false, ...quickly });
    expect(containerOf(await app.get(web())).env.map(({ name }) => name)).toEqual(["A", "EXTRA"]);
    expect(formatPlan(plan)).toMatch(/Leaves what kubectl-set set: .*env\[name=EXTRA\]\./);
    const again = await app.plan([web(env("A"))]);
    expect(opsOf(again)).toEqual([]);
    expect(formatPlan(again)).toMatch(/Left as others set it: Deployment\/web .*EXTRA/);
  });

  upgrades("goes with the server's copy of it", {
    first: web(),
    hotfix: patchBy("kubectl-set", { template: { spec: { serviceAccountName: "runner" } } }),
    second: web({ serviceAccountName: "runner" }, { minReadySeconds: 1 }),
    last: web(),
  });

  const probed = web(containers({ livenessProbe: { httpGet: { port: 80 } } }), { minReadySeconds: 1 });
  upgrades("goes with the defaults that came with the hotfix", {
    first: web(),
    hotfix: patchBy("kubectl-patch", { template: probed.spec.template }),
    second: probed,
    last: web(),
  });

  upgrades("goes although a person has changed its value since", {
    first: web({}, { minReadySeconds: 5 }),
    hotfix: patchBy("k9s", { minReadySeconds: 9 }),
    last: web(),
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

  story("stays if a controller has set it too", async (app, name) => {
    await app.deploy([configMap(name, { a: "1", b: "2" })]);
    await app.admin.api.apply(app.placed(configMap(name, { b: "2" })), { manager: "syncer" });
    await app.deploy([configMap(name, { a: "1" })]);
    expect((await app.get(configMap(name))).data).toEqual({ a: "1", b: "2" });
  });
});

describe("an adopted object", () => {
  const forget = (app, manifest) =>
    app.admin.api.patch(app.placed(manifest), { metadata: { managedFields: [{}] } });
  const numbered = (app, manifest) =>
    eventually(async () => expect((await app.get(manifest)).metadata.annotations).toBeDefined());

  story("without managedFields loses what the input lacks", async (app, name) => {
    const having = (...names) => deployment(name, { pod: env(...names), spec: { replicas: 0 } });
    await app.admin.api.create(app.placed(having("A", "OLD")));
    await numbered(app, having());
    await forget(app, having());
    await upgrade(app, having("A"));
  });

  story(
    "without managedFields keeps what the cluster set, and a Secret's values, and restarts nothing",
    async (app, name) => {
      const login = `${name}-login`;
      const others = [job(name, { spec: { suspend: true } }), service(name)];
      const input = [deployment(name), secret(login, { a: "1" }), ...others];
      const restarted = deployment(name, { spec: { replicas: 2 } });
      restarted.spec.template.metadata.annotations = {
        "kubectl.kubernetes.io/restartedAt": "2025-01-01T00:00:00Z",
      };
      for (const one of [restarted, secret(login, { a: "1", b: "2" }), ...others])
        await app.admin.api.create(app.placed(one));
      await numbered(app, restarted);
      for (const one of input) await forget(app, one);
      const contents = async () =>
        (await Promise.all(input.map(app.get))).map(({ spec, data }) => spec ?? data);
      const before = await contents();

      const { plan } = await app.deploy(input);
      expect(await contents()).toEqual(before);
      expect(reportOf(plan).changes.filter(({ restarts }) => restarts)).toEqual([]);
      expect(changeOf(plan, login).left).toEqual([{ manager: "before-first-apply", fields: ["data.b"] }]);
      expect(opsOf(await app.plan(input))).toEqual([]);
    },
  );

  const takeover = storiesInOneApp({ takeOwnership: true, ...quickly });

  for (const [installer, upgrader] of [
    ["terraform-provider-helm_v2.13.0_x5", "terraform-provider-helm_v2.17.0_x5"],
    ["some-installer-1.2.0", "some-installer-1.3.0"],
  ]) {
    takeover(
      `that ${installer} installed with Helm's library loses what the input lacks`,
      async (app, name) => {
        const annotations = {
          "meta.helm.sh/release-name": "gone",
          "meta.helm.sh/release-namespace": app.namespace,
        };
        const installed = app.placed(paused({ name, annotations }, { pod: env("A", "OLD") }));
        const { metadata } = await app.admin.api.create(installed, { manager: installer });
        await patchBy(upgrader, { minReadySeconds: 3 })(app, installed);

        const input = [paused(name, { pod: env("A") })];
        expect(opsOf((await app.deploy(input)).plan)).toHaveLength(1);
        expect(await app.uids(input)).toEqual([metadata.uid]);
        await expectAsFresh(app, input);
      },
    );
  }
});
