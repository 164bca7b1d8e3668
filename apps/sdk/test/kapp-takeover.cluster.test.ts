import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { adopt, deployGroup, history, listApps, planAdopt } from "../src/index.ts";
import { eventually } from "./guard-support.ts";
import {
  APP,
  annotated,
  budget,
  config,
  cronJob,
  daemonSet,
  database,
  FROM_KAPP,
  KAPP,
  kappAnnotationsOf,
  mounting,
  ofKind,
  pod,
  setUpKapp,
  versioned,
} from "./kapp-support.ts";
import { TENANT } from "./proxied-support.ts";
import { shared } from "./shared-support.ts";
import { failureOf, opsOf, uniqueName } from "./support.ts";

const { configMap, deployment, job, secret, service } = samples;

const idle = (name) => deployment(name, { spec: { replicas: 0 } });

const adoptFrom = ({ cluster }, from = KAPP) => adopt(cluster, { app: "shop", from });

/** The two ways in: within a deploy, or by a command of its own that a deploy follows. */
const WAYS = {
  takeOver: (app, manifests, options) => app.deploy(manifests, { ...FROM_KAPP, ...options }),
  adopt: (app, manifests, options) => adoptFrom(app).then(() => app.deploy(manifests, options)),
};

const KINDS = [
  ...["Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ControllerRevision"].map((kind) => [
    "apps/v1",
    kind,
  ]),
  ...["Job", "CronJob"].map((kind) => ["batch/v1", kind]),
  ...["Pod", "Service", "Endpoints", "PersistentVolumeClaim", "ConfigMap", "Secret"].map((kind) => [
    "v1",
    kind,
  ]),
  ["policy/v1", "PodDisruptionBudget"],
];

/** The uid and content of all that has kapp's label, inherited objects included. */
async function censusOf(app, kinds = KINDS) {
  const lists = await Promise.all(
    kinds.map(async ([apiVersion, kind]) =>
      (await app.list(apiVersion, kind))
        .filter(({ metadata }) => metadata.labels?.[APP])
        .map(({ metadata: { name, uid }, spec, data }) => [`${kind}/${name}`, { uid, spec, data }]),
    ),
  );
  return Object.fromEntries(lists.flat());
}

const uses = { pod: mounting("settings") };
const EVERY_KIND = [
  deployment("web", uses),
  database("db", "data"),
  daemonSet("agent", uses),
  job("migrate"),
  cronJob("report", uses),
  pod("shell", uses.pod),
  service("web", { type: "NodePort" }),
  budget("web"),
];

/** Takes over an app with every kind of workload, and notes how that looked before and after. */
async function takeOverEveryKind(context, takeOver) {
  const app = await setUpKapp(context);
  const settings = (value) => configMap(versioned("settings"), { value });
  const manifests = [settings("new"), secret(versioned("token")), ...EVERY_KIND];
  await app.asKapp([settings("old")]);
  await app.asKapp(manifests);
  await eventually(async () => {
    const pods = await app.list("v1", "Pod");
    expect(pods.filter(({ status }) => status.phase !== "Pending")).toHaveLength(5);
    expect(await app.list("v1", "Endpoints")).toHaveLength(1);
  });
  const before = await censusOf(app);
  const { plan } = await takeOver(app, manifests);
  return {
    app,
    plan,
    before,
    after: await censusOf(app),
    names: await app.names(),
    recorded: await app.recorded(),
    annotations: (await Promise.all(EVERY_KIND.map(app.get))).flatMap(kappAnnotationsOf),
    laterWrites: await app.writesOf(async ({ deploy }) => {
      await deploy(manifests);
      await deploy(manifests, FROM_KAPP);
    }),
  };
}

const everyKind = {
  takeOver: shared((context) => takeOverEveryKind(context, WAYS.takeOver)),
  adopt: shared((context) => takeOverEveryKind(context, WAYS.adopt)),
};

describe.concurrent.for(Object.keys(WAYS))("by %s", (way) => {
  const takeOver = WAYS[way];

  test("every kind of workload keeps its uid, its spec and what it has made", async () => {
    const { after, before, names, plan } = await everyKind[way]();
    expect(Object.keys(before)).toEqual(
      expect.arrayContaining([
        "ConfigMap/settings-ver-1",
        "PersistentVolumeClaim/data-db-0",
        "Endpoints/web",
      ]),
    );
    expect(opsOf(plan).filter((op) => /^(?:create|recreate|delete)/.test(op))).toEqual([]);
    expect(after).toEqual(before);
    expect(names).toEqual(["settings-ver-1", "settings-ver-2"]);
  });

  test("the app has what kapp wrote, without kapp's annotations, and is then unchanged", async () => {
    const { annotations, laterWrites, recorded } = await everyKind[way]();
    expect(recorded.filter((title) => /^(?:Pers|Endp|Repl|Contr|Pod\/)/.test(title))).toEqual(["Pod/shell"]);
    expect(annotations).toEqual([]);
    expect(laterWrites).toEqual([]);
  });

  describe("of what an executable of another name deployed", () => {
    const web = (spec) => deployment("web", { spec: { replicas: 0, ...spec } });
    const replaced = (name) => annotated(name, { "update-strategy": "always-replace" });
    const unchanged = [
      configMap(replaced("flags")),
      secret(replaced("login")),
      job(replaced("migrate")),
      configMap(versioned("renewed", { "renew-duration": "24h" })),
      { ...configMap(versioned("frozen")), immutable: true },
    ];
    const stamp = annotated("", { "last-renewed-time": new Date().toISOString().replace(/\.\d+/, "") });
    const rule = {
      path: ["data", "generated"],
      type: "copy",
      sources: ["existing"],
      resourceMatchers: ofKind("ConfigMap"),
    };

    const takenOver = shared(async (context) => {
      const app = await setUpKapp(context);
      const asKapp = { manager: "ship-it" };
      const { objects } = await app.asKapp(
        [
          ...unchanged,
          configMap("settings", { a: "1", b: "2" }),
          secret("token", { a: "1", b: "2" }),
          web({ minReadySeconds: 1 }),
          configMap("rebased", { a: "1", generated: "x" }),
          configMap("old"),
        ],
        asKapp,
      );
      const { api } = app.admin;
      await api.patch(objects[3], { metadata: { annotations: stamp.annotations } }, asKapp);
      await api.patch(app.placed(configMap("settings")), { data: { theirs: "3" } }, { manager: "operator" });

      await takeOver(app, [
        ...unchanged,
        configMap("settings", { a: "1" }),
        secret("token", { a: "1" }),
        web(),
        configMap("rebased", { a: "2" }),
        config({ rebaseRules: [rule] }),
      ]);
      return { ...app, originals: objects.slice(0, unchanged.length) };
    });

    test("dropped fields and objects go", async () => {
      const app = await takenOver();
      const [settings, token, live] = await Promise.all(
        [configMap("settings"), secret("token"), web()].map(app.get),
      );
      expect(settings.data).toEqual({ a: "1", theirs: "3" });
      expect(Object.keys(token.data)).toEqual(["a"]);
      expect(live.spec.minReadySeconds).toBeUndefined();
      expect(settings.metadata.managedFields.map(({ manager }) => manager)).not.toContain("ship-it");
      expect(await app.names()).not.toContain("old");
    });

    test("the takeover alone replaces nothing and makes no version", async () => {
      const { get, names, originals, uids } = await takenOver();
      expect(await uids(originals)).toEqual(originals.map(({ metadata }) => metadata.uid));
      expect(await names()).toEqual(["flags", "frozen-ver-1", "rebased", "renewed-ver-1", "settings"]);
      expect((await get(originals[3])).metadata.annotations).toMatchObject(stamp.annotations);
    });

    test("a value that only a rebase rule kept is still kept", async () => {
      const { get } = await takenOver();
      expect((await get(configMap("rebased"))).data).toEqual({ a: "2", generated: "x" });
    });
  });
});

describe.concurrent("a takeover", () => {
  test("makes an app whose delete removes every kind, and spares a claim", async () => {
    const { app, before } = await everyKind.takeOver();
    await app.remove();
    expect(await app.uids(EVERY_KIND)).toEqual(EVERY_KIND.map(() => undefined));
    expect(await app.names()).toEqual([]);
    expect(await app.uids(samples.claim("data-db-0"))).toEqual([
      before["PersistentVolumeClaim/data-db-0"].uid,
    ]);
  });

  test("leaves the labelling with the app, and adds nothing where kapp was told not to", async (context) => {
    const app = await setUpKapp(context);
    const manifests = [idle("web"), service("web")];
    const { label, objects } = await app.asKapp(manifests, { scopeSelectors: false });
    await app.deploy(manifests, { ...FROM_KAPP, wait: false });

    const planned = await app.plan([...manifests, idle("api")]);

    const [web, front] = await Promise.all(manifests.map(app.get));
    const api = planned.changes.find(({ ref }) => ref.name === "api").desired;
    expect(opsOf(planned)).toEqual(["create Deployment/api"]);
    expect([web.spec, front.spec]).toEqual(objects.map(({ spec }) => spec));
    expect(api.spec.selector.matchLabels).toEqual({ app: "api" });
    expect(api.spec.template.metadata.labels).toMatchObject({ [APP]: label.value });
  });

  test("is shown in a plan that writes nothing, and needs asking for", async (context) => {
    const app = await setUpKapp(context, { ...TENANT, proxy: true });
    await app.asKapp([configMap("kept"), configMap("old")]);

    const planned = await app.plan([configMap("kept")], FROM_KAPP);
    const adoption = await planAdopt(app.cluster, { app: "shop", from: KAPP });
    const error = await failureOf(app.deploy([configMap("kept")]));

    expect(opsOf(planned)).toEqual(["adopt ConfigMap/kept", "delete ConfigMap/old"]);
    expect(planned.apps[0].takeovers).toEqual([`kapp app ${app.namespace}/shop`]);
    expect(opsOf(adoption)).toEqual(["import ConfigMap/kept", "import ConfigMap/old"]);
    expect(error.code).toBe("OWNED_ELSEWHERE");
    expect(app.proxy.writes()).toEqual([]);
  });

  test("finds a suffixed record, keeps its labels and history, and is then over", async (context) => {
    const app = await setUpKapp(context, TENANT);
    const options = { suffixed: true, labels: { team: "a" }, scopeSelectors: false };
    const { label } = await app.asKapp([configMap("settings"), service("web")], options);

    await adoptFrom(app);

    expect(await app.names()).toEqual(["settings"]);
    expect(await listApps(app.cluster, { namespace: app.namespace })).toMatchObject([
      { labelling: { ...label, scopesSelectors: false }, labels: { team: "a" } },
    ]);
    expect((await history(app.cluster, { app: "shop" })).map(({ action }) => action)).toEqual([
      "deploy",
      "adopt",
    ]);
    expect((await failureOf(adoptFrom(app))).code).toBe("APP_NOT_FOUND");
  });

  test("of an app with no record keeps its label, and needs only the edit role", async (context) => {
    const app = await setUpKapp(context, { user: {} });
    const selector = `tier=${app.namespace}`;
    const { objects } = await app.asKapp([idle("web"), configMap("old")], { app: `label:${selector}` });

    await app.deploy([idle("web")], { takeOver: [{ tool: "kapp", selector }], wait: false });

    expect(await app.get(deployment("web"))).toMatchObject({ spec: objects[0].spec });
    expect(await app.uids(objects)).toEqual([objects[0].metadata.uid, undefined]);
  });

  test("by a delete spares what is orphaned or inherited, unless that asks to go", async (context) => {
    const app = await setUpKapp(context);
    await app.asKapp([
      database("db", "data", annotated("scratch", { "owned-for-deletion": "" })),
      configMap(annotated("kept", { "delete-strategy": "orphan" })),
    ]);
    await app.poll(() => app.names("PersistentVolumeClaim")).toEqual(["data-db-0", "scratch-db-0"]);

    await app.remove({ ...FROM_KAPP, allowDelete: ["PersistentVolumeClaim"] });

    expect(await app.names("PersistentVolumeClaim")).toEqual(["data-db-0"]);
    expect(await app.names()).toEqual(["kept"]);
    expect(await app.recorded()).toBeUndefined();
  });

  test("by a delete removes the Namespace that holds kapp's record", async (context) => {
    const app = await setUpKapp(context, { namespace: uniqueName("own") });
    const home = samples.namespace(app.namespace);
    await app.asKapp([home, configMap("settings")]);

    await app.remove({ takeOver: [{ tool: "kapp" }], wait: false });

    expect(await app.uids(home)).toEqual([undefined]);
  });

  test.for([false, true])(
    "with hooks: %s, reruns and deletes none of a rendered chart's",
    async (hooks, context) => {
      const app = await setUpKapp(context);
      const hook = (name, when, more) => ({ name, annotations: { "helm.sh/hook": when, ...more } });
      const manifests = [
        configMap("settings"),
        job(hook("migrate", "pre-install,pre-upgrade")),
        samples.serviceAccount(
          hook("robot", "pre-upgrade", { "helm.sh/hook-delete-policy": "hook-succeeded" }),
        ),
        secret(hook("token", "pre-install")),
        configMap(hook("check", "test")),
      ];
      const { objects } = await app.asKapp(manifests);

      await app.deploy(manifests, { ...FROM_KAPP, policy: { hooks } });
      await app.deploy(manifests, { policy: { hooks } });

      expect(await app.uids(objects)).toEqual(objects.map(({ metadata }) => metadata.uid));
    },
  );

  test("marks and keeps what a filter leaves out, for a later run to prune", async (context) => {
    const app = await setUpKapp(context);
    await app.asKapp([configMap("a"), configMap("b", { x: "1", y: "2" }), configMap("c")]);
    const manifests = [configMap("a"), configMap("b", { x: "1" })];

    await app.deploy(manifests, { ...FROM_KAPP, filter: ({ metadata }) => metadata.name === "a" });
    expect(await app.names()).toEqual(["a", "b", "c"]);

    await app.deploy(manifests);
    expect(await app.names()).toEqual(["a", "b"]);
    expect((await app.get(configMap("b"))).data).toEqual({ x: "1" });
  });

  test("of a group keeps what moved between members, and prunes a member with no folder", async (context) => {
    const app = await setUpKapp(context);
    const member = (name, manifests) => app.asKapp(manifests, { app: `all-${name}`, group: "all" });
    const states = await Promise.all([
      member("a", [configMap("one"), idle("web"), service("web")]),
      member("b", [configMap("two")]),
      member("gone", [configMap("three")]),
    ]);
    const stranger = await app.asKapp([configMap("four")], { app: "all-other" });
    const members = [
      { name: "a", resources: [configMap("one")] },
      { name: "b", resources: [configMap("two"), idle("web"), service("web")] },
    ];
    const run = ({ cluster }) =>
      deployGroup(cluster, { group: "all", members, allowMassDelete: true, ...FROM_KAPP });

    await run(app);

    const kept = [...states[0].objects, ...states[1].objects, ...stranger.objects];
    expect(await app.uids(kept)).toEqual(kept.map(({ metadata }) => metadata.uid));
    expect(await Promise.all(kept.map(async (one) => (await app.get(one)).spec))).toEqual(
      kept.map(({ spec }) => spec),
    );
    expect(await app.names()).toEqual(["all-other", stranger.change.metadata.name, "four", "one", "two"]);
    expect(await app.recorded("all-gone")).toBeUndefined();
    await app.withoutWrites(run);
  });

  test.for(Object.keys(WAYS))("from another davit app, by %s, is a rename", async (way, context) => {
    const app = await setUpKapp(context);
    const web = deployment("web", { pod: mounting("settings"), spec: { replicas: 0 } });
    const manifests = [web, configMap(versioned("settings"))];
    const kinds = KINDS.filter(([, kind]) => ["Deployment", "ReplicaSet", "ConfigMap"].includes(kind));
    await app.deploy(manifests, { app: "before", labelling: {} });
    const before = await censusOf(app, kinds);
    expect(Object.keys(before)).toHaveLength(3);
    const from = { tool: "davit", name: "before" };

    if (way === "adopt") await adoptFrom(app, from);
    await app.deploy(manifests, { takeOver: [from] });

    expect(await censusOf(app, kinds)).toEqual(before);
    expect([await app.recorded("before"), await app.names("Secret")]).toEqual([undefined, []]);
    await app.withoutWrites(({ deploy }) => deploy(manifests));
    await app.remove();
    expect(await app.uids(deployment("web"), configMap("settings-ver-1"))).toEqual([undefined, undefined]);
  });
});
