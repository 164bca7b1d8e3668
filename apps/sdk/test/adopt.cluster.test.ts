import { peers, samples } from "@davit/testkit";
import { describe, test } from "vitest";
import { adopt, apply } from "../src/index.ts";
import { TENANT } from "./proxied-support.ts";
import { shared } from "./shared-support.ts";
import { failureOf, opsOf } from "./support.ts";
import { annotated, setUpWithTools } from "./tools-support.ts";

const { configMap, deployment, job, secret, service } = samples;

const DATA = {
  before: [
    configMap("settings", { key: "value", dropped: "value" }),
    secret("login", { password: "hunter2", dropped: "value" }),
    configMap("dropped"),
  ],
  after: [configMap("settings"), secret("login")],
};
const web = (spec) => deployment("web", { spec: { replicas: 0, ...spec } });
/** What happens to a workload depends on whether it was applied on the server's side, and not on the tool. */
const WORKLOAD = {
  before: [...DATA.before, service("web"), web({ revisionHistoryLimit: 3 })],
  after: [...DATA.after, service("web"), web()],
};

const install = (app, manifests, ...flags) =>
  app.helm(["install", "shop", ".", "--disable-openapi-validation", ...flags], manifests);
const applySet = (app, manifests, ...flags) =>
  app.kubectlApply(manifests, "--prune", "--applyset=shop", ...flags);
const asMlp = ({ admin, namespace }, manifests, version) =>
  peers.deployAsMlp(admin.api, manifests, { namespace, version });
const asFlux = ({ admin, namespace }, manifests, suspend = true) =>
  peers.deployAsFlux(admin.api, manifests, { name: "shop", namespace, suspend });
const take = ({ cluster }, tool) => adopt(cluster, { app: "shop", from: { tool } });

/** What a restart or a new object would change. */
async function identities({ admin, get, namespace, uids }, objects, { expect }) {
  if (objects === DATA) return uids(objects.after);
  const replicaSets = () => admin.api.list("apps/v1", "ReplicaSet", { namespace });
  await expect.poll(replicaSets).not.toEqual([]);
  return {
    uids: await uids(objects.after),
    address: (await get(service("web"))).spec.clusterIP,
    replicaSets: (await replicaSets()).map(({ metadata }) => metadata.uid),
  };
}

async function expectDropsToGo(app, objects, { expect }) {
  await app.deploy(objects.after);
  const [settings, login] = await Promise.all(DATA.after.map(app.get));
  expect(settings.data).toEqual({ key: "value" });
  expect(Object.keys(login.data)).toEqual(["password"]);
  if (objects === WORKLOAD) expect((await app.get(web())).spec.revisionHistoryLimit).toBe(10);
  expect(await app.get(configMap("dropped"))).toBeUndefined();
  // The last-applied annotation would hold the Secret's values.
  expect(login.metadata.annotations).toBeUndefined();
  const { "app.kubernetes.io/managed-by": manager = "Helm", ...labels } = login.metadata.labels;
  expect({ manager, ...labels }).toEqual({ manager: "Helm", "davit.dev/app": `${app.namespace}.shop` });
  await app.withoutWrites(({ deploy }) => deploy(objects.after));
}

describe.concurrent("adopt", () => {
  const uninstall = (app) => app.helm(["uninstall", "shop", "--ignore-not-found"]);
  const prune = (app) => applySet(app, [configMap("bystander"), secret("bystander")]);

  test.for([
    ["Helm", "helm", WORKLOAD, install, uninstall],
    ["a client-side Helm", "helm", DATA, (...given) => install(...given, "--server-side=false"), uninstall],
    ["an ApplySet", "applyset", WORKLOAD, applySet, prune],
    ["a server-side ApplySet", "applyset", DATA, (...given) => applySet(...given, "--server-side"), prune],
    ["mlp 1", "mlp", DATA, (...given) => asMlp(...given, "v1")],
    ["mlp 2", "mlp", DATA, (...given) => asMlp(...given, "v2")],
    ["Flux", "flux", DATA, asFlux],
  ])(
    "takes an app from %s as it is, and then drops what is dropped",
    async ([, tool, objects, make, strike], context) => {
      const { expect } = context;
      const app = await setUpWithTools(context, TENANT);
      const { record } = await make(app, objects.before);
      const original = await identities(app, objects, context);

      const { plan, imported } = await take(app, tool);
      expect(opsOf(plan).sort()).toEqual(
        objects.before.map(({ kind, metadata }) => `import ${kind}/${metadata.name}`).sort(),
      );
      expect(imported).toHaveLength(objects.before.length);
      expect((await failureOf(take(app, tool))).code).toBe("APP_NOT_FOUND");
      if (record) expect(await app.get(record)).toBeUndefined();
      await strike?.(app);
      expect(await identities(app, objects, context)).toEqual(original);

      await expectDropsToGo(app, objects, context);
      expect(await identities(app, objects, context)).toEqual(original);
    },
  );

  test("takes Helm's hooks too, and never runs its install hooks again", async (context) => {
    const { expect } = context;
    const app = await setUpWithTools(context);
    const chart = (key) => [
      configMap({ name: "settings", labels: { "app.kubernetes.io/managed-by": "Helm" } }, { key }),
      annotated(job("seed"), { "helm.sh/hook": "pre-install" }),
      annotated(job("migrate"), { "helm.sh/hook": "pre-install,pre-upgrade" }),
    ];
    await install(app, chart("1"));
    const original = await app.uids(chart());
    expect((await take(app, "helm")).imported).toHaveLength(3);
    expect(await app.uids(chart())).toEqual(original);

    expect(await app.writes(chart("2"))).toEqual(["recreate migrate", "update settings"]);
    expect(await app.writes(chart("2"))).toEqual([]);
    await app.remove();
    expect(await app.uids(chart())).toEqual([undefined, undefined, undefined]);
  });

  const reconciling = shared(async (context) => {
    const app = await setUpWithTools(context, { ...TENANT, proxy: true });
    await asFlux(app, DATA.before, false);
    return app;
  });

  test("previews the takeover of a Kustomization that is not suspended, and applies no such plan", async (context) => {
    const app = await reconciling();
    const planned = await app.plan(DATA.before, { takeOver: [{ tool: "flux" }] });
    context.expect(planned.apps[0].takeovers).toHaveLength(1);
    context.expect((await failureOf(apply(app.cluster, planned))).message).toMatch(/not suspended/);
    context.expect(app.proxy.writes()).toEqual([]);
  });

  test("refuses a Kustomization that is not suspended", async (context) => {
    const app = await reconciling();
    context.expect((await failureOf(take(app, "flux"))).message).toMatch(/not suspended/);
    context.expect((await failureOf(app.deploy(DATA.after))).code).toBe("OWNED_ELSEWHERE");
    context.expect(app.proxy.writes()).toEqual([]);
  });

  test.for([
    ["marking", ({ method, path }) => method === "PATCH" && path.endsWith("/login")],
    ["retiring", ({ method, path }) => method === "DELETE" && path.endsWith("mlp")],
  ])("is finished by the next run after a failure in %s", async ([, isHit], context) => {
    const app = await setUpWithTools(context);
    const { record } = await asMlp(app, DATA.before, "v2");
    const failing = await app.proxied();
    failing.proxy.intercept((request) => (isHit(request) ? { status: 403 } : undefined));
    await failureOf(take(failing, "mlp"));
    failing.proxy.reset();
    await take(app, "mlp");
    context.expect(await app.get(record)).toBeUndefined();
    await expectDropsToGo(app, DATA, context);
  });
});

test.concurrent("takeOwnership is all that kubectl apply needs", async (context) => {
  const app = await setUpWithTools(context);
  await app.kubectlApply(WORKLOAD.before);
  const original = await identities(app, WORKLOAD, context);
  await app.deploy(WORKLOAD.before, { takeOwnership: true });
  await expectDropsToGo(app, WORKLOAD, context);
  context.expect(await identities(app, WORKLOAD, context)).toEqual(original);
});
