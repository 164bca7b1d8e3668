import { peers, samples } from "@davit/testkit";
import { describe, test } from "vitest";
import { adopt, applyObjects, deployGroup, rollback } from "../../src/index.ts";
import { withMetadata } from "../guard-support.ts";
import { KAPP } from "../kapp-support.ts";
import { TENANT } from "../proxied-support.ts";
import { shared } from "../shared-support.ts";
import { failureOf, opsOf, uniqueName } from "../support.ts";
import { annotated, setUpWithTools } from "../tools-support.ts";

const { claim, configMap, object } = samples;
const RBAC = "rbac.authorization.k8s.io/v1";
const TAKE = { takeOwnership: true };
const EDITOR = { user: { clusterRole: "edit" } };
const [data, settings] = [claim("data"), configMap("settings")];

/** Nearly every test here checks that a refusal wrote nothing, so the proxy is on unless it says otherwise. */
async function setUp(context, options) {
  const app = await setUpWithTools(context, { proxy: true, ...options });
  const { admin, cluster, namespace } = app;
  const { api } = admin;
  const revisionsIn = (place) => api.list("v1", "Secret", { namespace: place, labelSelector: "owner=helm" });
  return {
    ...app,
    api,
    revisionsIn,
    release: (manifests, name = "old") =>
      app.helm(["upgrade", "--install", name, ".", "--disable-openapi-validation"], manifests),
    adopt: (from) => adopt(cluster, { app: "shop", from }),
    asMlp: (manifests, version = "v2") => peers.deployAsMlp(api, manifests, { namespace, version }),
    asFlux: (manifests, suspend) => peers.deployAsFlux(api, manifests, { name: "old", namespace, suspend }),
    asKapp: (manifests) => peers.deployAsKapp(api, manifests, { app: "shop", namespace }),
    /** Stores the namespace's releases in a new one, as Flux does with a storageNamespace. */
    async storeElsewhere() {
      const storage = await admin.createNamespace();
      for (const stored of await revisionsIn(namespace)) {
        const { name, labels } = stored.metadata;
        await api.create({ ...stored, metadata: { name, labels, namespace: storage } });
        await api.delete(stored);
      }
      return storage;
    },
    /** The first problem of a call that must fail without one write, with the messages of all. */
    async refusal(call) {
      const { problems } = await app.withoutWrites(() => failureOf(call()));
      return { ...problems[0], problems, message: problems.map(({ message }) => message).join(" ") };
    },
  };
}

describe.concurrent("an object that a Helm release lists", () => {
  const never = () => ({ update: "never" });
  const fromFlux = withMetadata(claim("from-flux"), {
    labels: { "helm.toolkit.fluxcd.io/name": "old", "helm.toolkit.fluxcd.io/namespace": "flux" },
  });
  // A test that changes an object has one of its own.
  const released = shared(async (context) => {
    const app = await setUp(context, TENANT);
    const earlier = await setUp(context, { namespace: app.namespace, proxy: false });
    for (const input of [[configMap("anchor"), settings], [configMap("anchor")]])
      await earlier.deploy(input, { app: "earlier" });
    await app.release([data, settings, claim("bare"), claim("renamed"), configMap("twice")]);
    return app;
  });
  const storedElsewhere = shared(async (context) => {
    const app = await setUp(context);
    await app.release([data, fromFlux]);
    return { ...app, storage: await app.storeElsewhere() };
  });

  test.for([
    ["a deploy", (app) => app.deploy([data], TAKE)],
    ["a deploy that only marks it", (app) => app.deploy([data], { ...TAKE, treat: never })],
    [
      "a deploy that recreates it",
      (app) => app.deploy([configMap("settings", { new: "value" })], { ...TAKE, update: "recreate" }),
    ],
    ["applyObjects", ({ cluster }) => applyObjects(cluster, [data], { owner: { name: "shop" }, ...TAKE })],
    [
      "a group",
      ({ cluster }) =>
        deployGroup(cluster, { group: "all", members: [{ name: "a", resources: [data] }], ...TAKE }),
    ],
  ])("is not taken by %s", async ([, take], context) => {
    const app = await released();
    context.expect(await app.refusal(() => take(app))).toMatchObject({
      code: "OWNED_ELSEWHERE",
      ref: { namespace: app.namespace },
      hint: context.expect.stringContaining("--from helm:old"),
    });
  });

  test("is not taken by a rollback", async (context) => {
    const app = await released();
    const { code, hint } = await app.refusal(() => rollback(app.cluster, { app: "earlier", ...TAKE }));
    context.expect(code).toBe("OWNED_ELSEWHERE");
    context.expect(hint).toContain("--from helm:old");
  });

  test("is not taken while the release is stored elsewhere", async (context) => {
    const app = await storedElsewhere();
    const { hint } = await app.refusal(() => app.deploy([data], TAKE));
    context.expect(hint).toContain(`--from helm:old --from-namespace ${app.storage}`);
  });

  test("is not taken from a release in ConfigMaps, even if it is cluster-scoped", async (context) => {
    const app = await setUp(context);
    const role = object(RBAC, "ClusterRole", app.namespace);
    context.onTestFinished(() => app.api.delete(role));
    await app.release([role]);
    const [stored] = await app.revisionsIn(app.namespace);
    const { name, labels } = stored.metadata;
    await app.api.create(app.placed(configMap({ name, labels }, { release: atob(stored.data.release) })));
    await app.api.delete(stored);
    context.expect((await app.refusal(() => app.deploy([role], TAKE))).code).toBe("OWNED_ELSEWHERE");
  });

  test.for([
    ["are gone", "bare", { "meta.helm.sh/release-name": null, "meta.helm.sh/release-namespace": null }],
    ["name another release", "renamed", { "meta.helm.sh/release-name": "other" }],
  ])("is not taken when its annotations %s", async ([, name, annotations], context) => {
    const app = await released();
    await app.api.patch(app.placed(claim(name)), { metadata: { annotations } });
    context.expect((await app.refusal(() => app.deploy([claim(name)], TAKE))).message).toContain("/old");
  });

  test("is not imported from a second tool that has it too", async (context) => {
    const app = await released();
    const { annotations } = (await app.get(configMap("twice"))).metadata;
    await app.asKapp([annotated(configMap("twice"), annotations)]);
    const { message } = await app.refusal(() => app.adopt(KAPP));
    context.expect(message).toContain("Helm");
    context.expect(message).not.toContain("forbidden");
  });

  test("is not taken if the release may not be read", async (context) => {
    const app = await setUp(context, { ...TENANT, namespace: (await released()).namespace });
    app.proxy.intercept(({ path }) => (path.includes("/secrets") ? { status: 403 } : undefined));
    context.expect((await app.refusal(() => app.deploy([data], TAKE))).message).toContain("forbidden");
    const { approximate } = await app.plan([data], { ...TAKE, approximate: true });
    context.expect(approximate).toBe(true);
  });

  test("is not taken if Flux may have stored the release out of the user's sight", async (context) => {
    const app = await setUp(context, { ...EDITOR, namespace: (await storedElsewhere()).namespace });
    context.expect((await app.refusal(() => app.deploy([fromFlux], TAKE))).message).toContain("forbidden");
  });

  test("is taken once the release has let it go, as the refusal advises", async (context) => {
    const app = await setUp(context, { ...EDITOR, proxy: false });
    await app.release([data, settings]);
    const before = await app.uids(data);
    await app.api.patch(app.placed(data), annotated({ metadata: {} }, { "helm.sh/resource-policy": "keep" }));
    await app.release([settings]);
    const { plan } = await app.deploy([data], { ...TAKE, wait: false });
    context.expect(plan.warnings).toEqual([]);
    await app.helm(["uninstall", "old"]);
    context.expect(await app.uids(data)).toEqual(before);
  });

  test("is taken after an uninstall, whether or not that kept the history", async (context) => {
    const app = await setUp(context, { ...EDITOR, proxy: false });
    const taking = async (name) => opsOf((await app.deploy([configMap(name)], { ...TAKE, app: name })).plan);
    await app.release(
      ["a", "b"].map((name) => annotated(configMap(name), { "helm.sh/resource-policy": "keep" })),
    );

    await app.helm(["uninstall", "old", "--keep-history"]);
    context.expect(await taking("a")).toEqual(["adopt ConfigMap/a"]);

    await app.helm(["uninstall", "old"]);
    context.expect(await app.revisionsIn(app.namespace)).toEqual([]);
    context.expect(await taking("b")).toEqual(["adopt ConfigMap/b"]);
  });
});

describe.concurrent("an object of another tool", () => {
  test.for(["v1", "v2"])("is taken from mlp %s only with its inventory", async (version, context) => {
    const app = await setUp(context, EDITOR);
    const { record } = await app.asMlp([settings], version);
    context.expect((await app.refusal(() => app.deploy([settings], TAKE))).hint).toContain("--from mlp");
    await app.deploy([settings], { ...TAKE, takeOver: [{ tool: "mlp" }] });
    context.expect(await app.get(record)).toBeUndefined();
  });

  test("is not taken from an mlp inventory in another namespace", async (context) => {
    const app = await setUp(context);
    const namespace = await app.admin.createNamespace();
    await peers.deployAsMlp(app.api, [app.placed(settings)], { namespace, version: "v2" });
    const { hint } = await app.refusal(() => app.deploy([settings], TAKE));
    context.expect(hint).toContain(`--from mlp --from-namespace ${namespace}`);
  });

  test("is not imported from one mlp inventory while another lists it too", async (context) => {
    const app = await setUp(context);
    const role = object(RBAC, "ClusterRole", { name: app.namespace, labels: { shared: "yes" } });
    context.onTestFinished(() => app.api.delete(role));
    const namespace = await app.admin.createNamespace();
    await peers.deployAsMlp(app.api, [role], { namespace, version: "v2" });
    await app.asMlp([role]);
    context.expect((await app.refusal(() => app.adopt({ tool: "mlp" }))).message).toContain(namespace);
  });

  test("is taken from a Kustomization only once that is suspended", async (context) => {
    const app = await setUp(context, TENANT);
    const { record } = await app.asFlux([settings], false);
    const { hint } = await app.refusal(() => app.deploy([settings], TAKE));
    context.expect(hint).toContain("flux suspend kustomization old");
    await app.api.patch(record, { spec: { suspend: true } });
    await app.deploy([settings], TAKE);
    context.expect(Object.keys((await app.get(settings)).metadata.labels)).toEqual(["davit.dev/app"]);
  });

  const marksIn = (place) => ({
    applyset: { labels: { "applyset.kubernetes.io/part-of": "applyset-a-v1" } },
    kpt: { annotations: { "config.k8s.io/owning-inventory": "old" } },
    argo: { annotations: { "argocd.argoproj.io/tracking-id": `old:/ConfigMap:${place}/argo` } },
    kapp: {
      labels: { "kapp.k14s.io/app": "1" },
      annotations: { "kapp.k14s.io/identity": `v1;${place}//ConfigMap/kapp;v1` },
    },
  });
  const refusedThenTaken = shared(async (context) => {
    const app = await setUp(context, TENANT);
    const marked = Object.entries(marksIn(app.namespace)).map(([name, marks]) =>
      configMap({ name, ...marks }),
    );
    for (const one of marked) await app.api.apply(app.placed(one), { manager: "someone" });
    const { problems } = await app.refusal(() => app.deploy(marked, TAKE));
    await app.deploy(
      marked.map(({ metadata }) => configMap(metadata.name)),
      TAKE,
    );
    return { ...app, problems };
  });

  test.for(Object.keys(marksIn()))("is taken from %s only if it loses the marks", async (name, context) => {
    const { get, problems } = await refusedThenTaken();
    context.expect(problems.find(({ ref }) => ref.name === name).message).toContain("manifest");
    const { labels, annotations = {} } = (await get(configMap(name))).metadata;
    context.expect(Object.keys({ ...labels, ...annotations })).toEqual(["davit.dev/app"]);
  });

  test("keeps the label by which Argo CD 2 tracks only once its Application is gone", async (context) => {
    const app = await setUp(context);
    const crd = samples.crd({ group: "argoproj.io", versions: ["v1alpha1"] });
    crd.metadata.name = "applications.argoproj.io";
    crd.spec.names = { kind: "Application", plural: "applications" };
    if (!(await app.api.get(crd))) await app.api.apply(crd);
    const name = uniqueName("old");
    const application = await app.api.create(app.placed(object("argoproj.io/v1alpha1", "Application", name)));
    const marked = withMetadata(settings, { labels: { "app.kubernetes.io/instance": name } });
    await app.api.apply(app.placed(marked), { manager: "argocd-controller" });
    context.expect((await app.refusal(() => app.deploy([marked], TAKE))).message).toContain(name);
    await app.api.delete(application);
    await app.deploy([marked], TAKE);
  });
});

test.concurrent("a run that takes nothing from another tool reads no record of one", async (context) => {
  const app = await setUp(context);
  const labelled = withMetadata(settings, { labels: { "app.kubernetes.io/managed-by": "Helm" } });
  await app.kubectlApply([labelled]);
  await app.deploy([labelled], TAKE);
  context.expect(JSON.stringify(app.proxy.requests)).not.toMatch(/owner(=|%3D)helm|mia-platform/);
});

describe.concurrent("a record", () => {
  test("of Helm in another namespace than its objects is adopted with them", async (context) => {
    const app = await setUp(context, { proxy: false });
    await app.release([settings, annotated(configMap("hook"), { "helm.sh/hook": "pre-install" })]);
    const namespace = await app.storeElsewhere();
    await app.adopt({ tool: "helm", name: "old", namespace });
    context.expect(await app.recorded()).toEqual(["ConfigMap/hook", "ConfigMap/settings"]);
    context.expect(await app.revisionsIn(namespace)).toEqual([]);
  });

  test("is not retired if none of its objects is found, and makes no later deploy write", async (context) => {
    const { expect } = context;
    const app = await setUp(context, TENANT);
    await app.asMlp([settings]);
    await app.api.delete(app.placed(settings));
    const from = { tool: "mlp" };
    const deploy = async () => (await app.deploy([configMap("new")], { takeOver: [from] })).plan;
    expect((await app.refusal(() => app.adopt(from))).message).toMatch(/^None of the objects/);

    expect((await deploy()).warnings.at(-1).message).toMatch(/^None of the objects/);
    expect(app.proxy.writes().filter(({ lock, method }) => !lock && method === "DELETE")).toEqual([]);
    expect((await app.withoutWrites(deploy)).warnings).toHaveLength(1);

    // A stranger's object of the same name is not one of them.
    await app.api.create(app.placed(settings));
    expect((await app.refusal(() => app.adopt(from))).message).toMatch(/^None of the objects/);
    expect((await app.withoutWrites(deploy)).warnings.at(-1).message).toMatch(/^None of the objects/);
  });

  test("of kapp goes when its app, which has no object left, is deleted", async (context) => {
    const app = await setUp(context, { proxy: false });
    const { record } = await app.asKapp([settings]);
    await app.api.delete(app.placed(settings));
    await app.remove({ takeOver: [KAPP] });
    context.expect(await app.get(record)).toBeUndefined();
  });

  test("is retired if davit has its objects already", async (context) => {
    const app = await setUp(context, { proxy: false });
    await app.deploy([settings]);
    await app.api.create(app.placed(configMap("eu.mia-platform.mlp", { _settings__ConfigMap: "" })));
    await app.adopt({ tool: "mlp" });
    context.expect(await app.get(configMap("eu.mia-platform.mlp"))).toBeUndefined();
  });

  test("of an ApplySet is retired by the run after one that removed all marks", async (context) => {
    const app = await setUp(context);
    await app.kubectlApply([settings], "--prune", "--applyset=old");
    app.proxy.intercept(({ method, path }) =>
      method === "DELETE" && path.endsWith("/old") ? { status: 403 } : undefined,
    );
    await failureOf(app.adopt({ tool: "applyset", name: "old" }));
    app.proxy.reset();
    await app.adopt({ tool: "applyset", name: "old" });
    context.expect(await app.get(samples.secret("old"))).toBeUndefined();
  });

  test("is not retired if one of its kinds cannot be checked", async (context) => {
    const app = await setUp(context, EDITOR);
    const { record } = await app.asMlp([settings]);
    await app.api.patch(record, { data: { [`${app.namespace}_a_unserved.example.com_Widget`]: "" } });
    const from = { tool: "mlp" };
    context.expect((await app.refusal(() => app.adopt(from))).message).toContain("Widget");
    const { message } = await app.refusal(() => app.deploy([settings], { takeOver: [from] }));
    context.expect(message).toContain("still listed");
    await app.adopt({ ...from, ignoreUnavailable: true });
  });

  test("of Flux is not retired if it has lost its inventory", async (context) => {
    const app = await setUp(context, TENANT);
    const { record } = await app.asFlux([settings], true);
    const { name, namespace } = record.metadata;
    await app.api.delete(record);
    await app.api.create({ ...record, metadata: { name, namespace }, status: undefined });
    context
      .expect((await app.refusal(() => app.adopt({ tool: "flux", name }))).message)
      .toContain("inventory");
  });
});
