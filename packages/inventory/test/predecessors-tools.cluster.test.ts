import { execFile } from "node:child_process";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inspect, promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { findBinary, peers, samples } from "@davit/testkit";
import { describe, expect, it } from "vitest";
import { marked, NEARBY, namesOf, setUp } from "./predecessors-support.ts";
import { failureOf } from "./support.ts";

const { configMap, secret, service } = samples;
const RBAC = "rbac.authorization.k8s.io/v1";
// kubectl 1.30 takes a file that starts with a brace for JSON throughout.
const documents = (manifests) =>
  manifests.map((one) => `---\n${typeof one === "string" ? one : JSON.stringify(one)}\n`).join("");

/** Runs the real program in a folder of its own, in which `manifests` are the templates of a chart. */
async function run({ admin, namespace }, program, args, { manifests = [], env }) {
  const folder = await mkdtemp(join(tmpdir(), "davit-predecessor-"));
  try {
    await mkdir(join(folder, "templates"));
    await writeFile(join(folder, "Chart.yaml"), "apiVersion: v2\nname: shop\nversion: 1.0.0\n");
    await writeFile(join(folder, "templates/all.yaml"), documents(manifests));
    await promisify(execFile)(
      await findBinary(program),
      [...args, "--kubeconfig", admin.kubeconfig, "-n", namespace],
      {
        cwd: folder,
        env: { HOME: folder, ...env },
      },
    );
  } finally {
    await rm(folder, { recursive: true });
  }
}

const upgrade = (test, manifests, { env, flags = [] } = {}) =>
  run(test, "helm", ["upgrade", "--install", "shop", ".", "--disable-openapi-validation", ...flags], {
    manifests,
    env,
  });

const apply = (test, parent, manifests, ...flags) =>
  run(
    test,
    "kubectl",
    ["apply", "-f", "templates", "--prune", "--validate=false", `--applyset=${parent}`, ...flags],
    {
      manifests,
      env: { KUBECTL_APPLYSET: "true" },
    },
  );

describe.concurrent("a Helm release", () => {
  const hook = (name) => configMap({ name, annotations: { "helm.sh/hook": "pre-install" } });
  const releasedIn = ({ namespace }) => ({
    "meta.helm.sh/release-name": "shop",
    "meta.helm.sh/release-namespace": namespace,
  });
  /** One revision as Helm stores it. */
  const store = ({ api, here }, content, status = "deployed") => {
    const labels = { owner: "helm", name: "shop", version: "1", status };
    return api.apply(
      here(
        secret(
          { name: "sh.helm.release.v1.shop.v1", labels },
          { release: gzipSync(content).toString("base64") },
        ),
      ),
    );
  };

  it("has what the deployed revision and a newer failed one made, and its hooks", async (context) => {
    const test = await setUp(context, { clusterRole: "edit", proxy: true });
    const kept = configMap({ name: "dropped", annotations: { "helm.sh/resource-policy": "keep" } });
    await upgrade(test, [kept]);
    const repeatsKey =
      "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: sloppy\n  labels: {a: b}\n  labels: {a: c}";
    const postHook = (name) => configMap({ name, annotations: { "helm.sh/hook": "post-upgrade" } });
    const second = [
      secret("password"),
      configMap("moved"),
      configMap("taken"),
      repeatsKey,
      "# Only a comment",
    ];
    await upgrade(test, [...second, postHook("migrate"), hook("never-ran")], {
      flags: ["--server-side=false"],
    });
    await failureOf(upgrade(test, [...second, configMap("half-way"), service("invalid", { ports: [] })]));
    await test.api.create(test.here(hook("never-ran")));
    await test.api.patch(test.here(configMap("moved")), {
      metadata: { annotations: { "meta.helm.sh/release-name": "other" } },
    });
    await test.api.patch(test.here(configMap("taken")), marked);

    const found = await test.find("helm");
    expect(namesOf(found.members)).toEqual([
      "ConfigMap/half-way",
      "ConfigMap/migrate",
      "ConfigMap/sloppy",
      "Secret/password",
    ]);
    expect(found.members[0]).toMatchObject({ from: "Helm", plural: "configmaps", uid: expect.any(String) });
    expect(namesOf(found.warnings).sort()).toEqual(["ConfigMap/moved", "ConfigMap/never-ran"]);
    expect(
      found.records.map(({ ref, resourceVersion }) => [ref.name.slice(-2), Boolean(resourceVersion)]),
    ).toEqual([
      ["v1", false],
      ["v3", false],
      ["v2", true],
    ]);
    expect(test.proxy.writes()).toEqual([]);
  });

  it("is read from ConfigMaps too, with its cluster-scoped objects", async (context) => {
    const test = await setUp(context);
    const role = samples.object(RBAC, "ClusterRole", test.namespace);
    context.onTestFinished(() => test.api.delete(role));
    await upgrade(test, [role], { env: { HELM_DRIVER: "configmap" } });
    expect(await test.find("helm")).toMatchObject({
      members: [{ ref: { kind: "ClusterRole", namespace: "" } }],
      records: [{ plural: "configmaps" }],
    });
  });

  it("is refused while it is pending", async (context) => {
    const test = await setUp(context);
    await store(test, '{"name":"shop"}', "pending-upgrade");
    expect((await failureOf(test.find("helm"))).message).toMatch(/is pending-upgrade/);
  });

  it("is refused while a Flux HelmRelease drives it, and not for the labels that one left", async (context) => {
    const test = await setUp(context);
    const group = "helm.toolkit.fluxcd.io";
    const crd = samples.crd({ group, versions: ["v2"] });
    crd.metadata.name = `helmreleases.${group}`;
    crd.spec.names = { kind: "HelmRelease", plural: "helmreleases" };
    if (!(await test.api.get(crd))) await test.api.apply(crd);
    const driver = await test.api.create(test.here(samples.object(`${group}/v2`, "HelmRelease", "driver")));
    const labels = { [`${group}/name`]: "driver", [`${group}/namespace`]: test.namespace };
    const annotations = releasedIn(test);
    const settings = configMap({ name: "settings", labels, annotations });
    await test.api.create(test.here(settings));
    await store(test, JSON.stringify({ name: "shop", manifest: documents([settings]) }));
    const [problem] = (await failureOf(test.find("helm"))).problems;
    expect(problem.hint).toContain(`flux suspend helmrelease driver -n ${test.namespace}`);
    await test.api.delete(driver);
    expect(namesOf((await test.find("helm")).members)).toEqual(["ConfigMap/settings"]);
  });

  it.for([
    '{"name":"shop","manifest":"hunter2',
    JSON.stringify({ name: "shop", manifest: "stringData: {password: hunter2}" }),
    JSON.stringify({ name: "shop", manifest: "kind: Secret\napiVersion: v1\ndata: *hunter2" }),
  ])("is refused without a word of its content if that is %s", async (content, context) => {
    const test = await setUp(context);
    await store(test, content);
    const error = await failureOf(test.find("helm"));
    expect(error.code).toBe("DAMAGED_RECORD");
    expect(inspect(error, { depth: null })).not.toContain("hunter2");
  });

  it("finds an object that it lists under an API group that is gone", async (context) => {
    const test = await setUp(context);
    const annotations = releasedIn(test);
    const policy = samples.object(
      "networking.k8s.io/v1",
      "NetworkPolicy",
      { name: "closed", annotations },
      { spec: {} },
    );
    await test.api.create(test.here(policy));
    await store(
      test,
      JSON.stringify({
        name: "shop",
        manifest: documents([{ ...policy, apiVersion: "extensions/v1beta1" }]),
      }),
    );
    expect((await test.find("helm")).members).toMatchObject([{ ref: { group: "networking.k8s.io" } }]);
  });
});

describe.concurrent("mlp's namespace", () => {
  it.for(["v0", "v1", "v1.2.1", "v2"])("is read in the format of %s", async (version, context) => {
    const test = await setUp(context, { clusterRole: "edit" });
    const manifests = [
      secret("token"),
      samples.statefulSet("db", { spec: { replicas: 0 } }),
      configMap("gone"),
      configMap("remade"),
    ];
    const { objects, record } = await peers.deployAsMlp(test.api, manifests, {
      namespace: test.namespace,
      version,
    });
    await Promise.all(objects.slice(2).map((object) => test.api.delete(object)));
    await test.api.create(test.here(configMap("remade")));

    const found = await test.find("mlp", { name: "anything" });
    expect(found.members).toMatchObject(
      objects.slice(0, 2).map(({ metadata }) => ({ uid: metadata.uid, from: "mlp" })),
    );
    expect(namesOf(found.warnings)).toEqual(["ConfigMap/remade"]);
    expect(found.records).toMatchObject([
      { uid: record.metadata.uid, resourceVersion: record.metadata.resourceVersion },
    ]);
  });

  it("joins both inventories, and reads a colon in a role's name", async (context) => {
    const test = await setUp(context, { proxy: true });
    const { api, namespace } = test;
    await peers.deployAsMlp(api, [configMap("both"), configMap("old")], { namespace, version: "v1" });
    await peers.deployAsMlp(
      api,
      [configMap("both"), samples.object(RBAC, "Role", { name: "ops:view_all", labels: { a: "b" } })],
      {
        namespace,
        version: "v2",
      },
    );
    const found = await test.find("mlp");
    expect(namesOf(found.members)).toEqual(["ConfigMap/both", "ConfigMap/old", "Role/ops:view_all"]);
    expect(found.records).toHaveLength(2);
    expect(test.proxy.writes()).toEqual([]);
  });

  it("is refused if a listed object cannot be read", async (context) => {
    const test = await setUp(context, { clusterRole: "edit" });
    const manifests = ["a", "b"].map((name) => samples.object(RBAC, "Role", name));
    await peers.deployAsMlp(test.api, manifests, { namespace: test.namespace, version: "v2" });
    expect((await failureOf(test.find("mlp"))).problems).toMatchObject([{ code: "FORBIDDEN" }]);
  });

  it.for([
    secret("resources-deployed", { resources: "[" }),
    secret("resources-deployed", { resources: '{"Service":{"resources":["web"]}}' }),
    configMap("eu.mia-platform.mlp", { web: "" }),
  ])("is refused if its inventory is damaged (case %#)", async (inventory, context) => {
    const test = await setUp(context);
    await test.api.create(test.here(inventory));
    expect((await failureOf(test.find("mlp"))).code).toBe("DAMAGED_RECORD");
  });
});

describe.concurrent("an ApplySet", () => {
  it("has what kubectl applied, and not the Endpoints that inherited its label", async (context) => {
    const test = await setUp(context, { clusterRole: "edit", proxy: true });
    const manual = samples.object("v1", "Endpoints", "manual");
    await apply(test, "shop", [service("web"), manual]);
    const { namespace } = test;
    const labelSelector = "applyset.kubernetes.io/part-of";
    await context.expect
      .poll(() => test.api.list("v1", "Endpoints", { namespace, labelSelector }))
      .toHaveLength(2);
    const found = await test.find("applyset");
    expect(namesOf(found.members)).toEqual(["Endpoints/manual", "Service/web"]);
    expect(found).toMatchObject({
      members: { 0: { from: "ApplySet" } },
      records: [{ plural: "secrets" }],
      warnings: [],
    });
    expect(test.proxy.writes()).toEqual([]);
  });

  it("keeps a parent that has data, and refuses a copy of one", async (context) => {
    const test = await setUp(context);
    await apply(test, "configmaps/shop", [secret("password")], "--server-side");
    const parent = await test.api.patch(test.here(configMap("shop")), { data: { own: "value" } });
    const found = await test.find("applyset", { name: "configmap/shop" });
    expect(found).toMatchObject({
      members: { length: 1 },
      records: [],
      warnings: [{ ref: { name: "shop" } }],
    });

    const { labels, annotations } = parent.metadata;
    await test.api.create(test.here(configMap({ name: "copy", labels, annotations })));
    expect((await failureOf(test.find("applyset", { name: "copy" }))).code).toBe("DAMAGED_RECORD");
    expect((await failureOf(test.find("applyset", { name: "pods/shop" }))).code).toBe("INVALID_OPTION");
  });

  it("is refused if one of its kinds cannot be listed", async (context) => {
    const test = await setUp(context, { clusterRole: "edit" });
    await apply(test, "shop", [samples.object(RBAC, "Role", "reader")]);
    expect((await failureOf(test.find("applyset"))).code).toBe("FORBIDDEN");
  });
});

it("a Flux Kustomization is read once it is suspended, with a warning if another applies it", async (context) => {
  const test = await setUp(context);
  const { api, namespace } = test;
  const labelled = (name) => ({
    metadata: {
      labels: {
        "kustomize.toolkit.fluxcd.io/name": name,
        "kustomize.toolkit.fluxcd.io/namespace": namespace,
      },
    },
  });
  const { objects, record } = await peers.deployAsFlux(api, [service("web"), configMap("moved")], {
    name: "shop",
    namespace,
  });
  const [problem] = (await failureOf(test.find("flux"))).problems;
  expect(problem.hint).toContain(`flux suspend kustomization shop -n ${namespace}`);

  await api.patch(objects[1], labelled("other"));
  const { metadata } = await api.patch(record, { ...labelled("root"), spec: { suspend: true } });
  const found = await test.find("flux");
  expect(found.members).toMatchObject([{ uid: objects[0].metadata.uid, from: "Flux" }]);
  expect(found.records).toMatchObject([
    { plural: "kustomizations", resourceVersion: metadata.resourceVersion },
  ]);
  expect(namesOf(found.warnings)).toEqual(["ConfigMap/moved", "Kustomization/shop"]);

  await api.patch(record, { spec: { kubeConfig: { secretRef: { name: "remote" } } } });
  expect((await failureOf(test.find("flux"))).message).toMatch(/another cluster/);
});

it.concurrent.for([
  ["helm", upgrade],
  ["mlp", ({ api, namespace }, manifests) => peers.deployAsMlp(api, manifests, { namespace, version: "v2" })],
  ["applyset", (test, manifests) => apply(test, "shop", manifests)],
  [
    "flux",
    ({ api, namespace }, manifests) =>
      peers.deployAsFlux(api, manifests, { name: "shop", namespace, suspend: true }),
  ],
  ["kapp", ({ api, namespace }, manifests) => peers.deployAsKapp(api, manifests, { app: "shop", namespace })],
])("%s misses all of its objects if they are gone, or a stranger's", async ([tool, deploy], context) => {
  const test = await setUp(context);
  const settings = configMap("settings");
  const nothing = { missing: "all", members: [], records: expect.arrayContaining([expect.anything()]) };
  await deploy(test, [settings]);
  await test.api.delete(test.here(settings));
  expect(await test.find(tool, NEARBY)).toMatchObject(nothing);
  await test.api.create(test.here(settings));
  expect(await test.find(tool, NEARBY)).toMatchObject(nothing);
});

it.concurrent.for(["helm", "mlp", "applyset", "flux"])(
  "an absent owner costs at most three reads: %s",
  async (tool, context) => {
    const test = await setUp(context, { proxy: true });
    expect(await test.find(tool)).toBeUndefined();
    expect(test.proxy.requests.length).toBeLessThanOrEqual(3);
  },
);

it("refuses an unknown tool, and a selector for any but kapp", async (context) => {
  const test = await setUp(context);
  expect((await failureOf(test.find("constructor"))).code).toBe("INVALID_OPTION");
  expect((await failureOf(test.find("helm", { selector: "a=b" }))).code).toBe("INVALID_OPTION");
});
