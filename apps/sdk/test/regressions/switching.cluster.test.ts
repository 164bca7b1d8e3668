import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { deployGroup } from "../../src/index.ts";
import { withMetadata } from "../guard-support.ts";
import { annotated, APP, config, cronJob, mounting, setUpKapp, versioned } from "../kapp-support.ts";
import { failureOf, opsOf } from "../support.ts";

const { configMap, deployment, service } = samples;
const idle = (named, options) => deployment(named, { spec: { replicas: 0 }, ...options });
const replaced = idle(annotated("web", { "update-strategy": "always-replace" }));
const LABELLED = { labelling: {} };

describe.concurrent("kapp's labels stay in selectors and templates", () => {
  const specsOf = async (app) =>
    (await Promise.all([replaced, service("web")].map(app.get))).map(({ metadata, spec }) => [
      metadata.uid,
      spec,
    ]);

  test("when a group's folder is renamed outside the front end", async (context) => {
    const app = await setUpKapp(context);
    const group = (name, options) =>
      deployGroup(app.cluster, {
        group: "all",
        members: [{ name, resources: [replaced, service("web")] }],
        ...options,
      });
    await group("a", LABELLED);
    const before = await specsOf(app);
    await group("b");
    expect(opsOf((await group("b")).plan)).toEqual([]);
    expect(await specsOf(app)).toEqual(before);
  });

  test("when kapp's objects are taken one by one, which the refusal does not advise first", async (context) => {
    const app = await setUpKapp(context);
    await app.asKapp([replaced, service("web")]);
    const before = await specsOf(app);
    const [{ hint }] = (await failureOf(app.deploy([replaced]))).problems;
    await app.deploy([replaced, service("web")], { takeOwnership: true });
    expect(await specsOf(app)).toEqual(before);
    expect(hint).toMatch(/davit adopt --from kapp.*--take-ownership/);
  });
});

describe.concurrent("a Service does not ask for the app's label", () => {
  const selectorIn = async (app) => (await app.get(service("web"))).spec.selector;

  test("if a workload outside the run lacks it", async (context) => {
    const app = await setUpKapp(context);
    await app.deploy([idle("web")]);
    await app.deploy([service("web")], { ...LABELLED, prune: false });
    expect(await selectorIn(app)).toEqual({ app: "web" });
  });

  test("once it points elsewhere, in an app without the labelling", async (context) => {
    const app = await setUpKapp(context);
    await app.asKapp([idle("web"), service("web")]);
    await app.deploy([idle("web"), service("web", { selector: { app: "other" } })], { takeOwnership: true });
    expect(await selectorIn(app)).toEqual({ app: "other" });
  });

  test("unless it has done so beside the same workloads until now", async (context) => {
    const app = await setUpKapp(context);
    const report = idle(
      annotated("report", {
        "disable-default-ownership-label-rules": "",
        "disable-default-label-scoping-rules": "",
      }),
      { labels: { app: "web" } },
    );
    await app.deploy([idle("web"), service("web")], LABELLED);
    await app.deploy([report], { prune: false });
    await app.deploy([idle("web"), service("web"), report]);
    expect(await selectorIn(app)).toHaveProperty([APP]);
  });

  test("if only some of its workloads have it", async (context) => {
    const app = await setUpKapp(context);
    await app.deploy([idle("web")]);
    await app.deploy([idle("web"), idle("canary", { labels: { app: "web" } }), service("web")], LABELLED);
    expect(await selectorIn(app)).toEqual({ app: "web" });
  });
});

test.concurrent.for([
  ["helm", { labels: { "app.kubernetes.io/managed-by": "Helm" } }],
  ["argocd-controller", { labels: { "app.kubernetes.io/instance": "shop" } }],
  ["mlp", { annotations: { "davit.dev/mlp-sources": "none" } }],
])("losing the bookkeeping of %s replaces nothing", async ([manager, marks], context) => {
  const app = await setUpKapp(context);
  const annotations = {
    ...replaced.metadata.annotations,
    "argocd.argoproj.io/tracking-id": `shop:apps/Deployment:${app.namespace}/web`,
    ...marks.annotations,
  };
  await app.admin.api.apply(app.placed(withMetadata(replaced, { ...marks, annotations })), { manager });
  expect(opsOf(await app.plan([replaced], { takeOwnership: true }))).toEqual(["adopt Deployment/web"]);
});

describe.concurrent("a filter", () => {
  test("sees the labels that davit adds on manifests, as it does on what it prunes", async (context) => {
    const app = await setUpKapp(context);
    const rules = config({ additionalLabels: { team: "a" } });
    await app.deploy([rules, configMap("old")], LABELLED);
    const filter = ({ metadata: { labels } }) => labels?.team === "a" && APP in labels;
    expect(opsOf(await app.plan([rules, configMap("new")], { filter }))).toEqual([
      "create ConfigMap/new",
      "delete ConfigMap/old",
    ]);
  });

  test("keeps the version that a workload outside it names", async (context) => {
    const app = await setUpKapp(context);
    const input = (value) => [
      configMap(versioned("settings", { "num-versions": "1" }), { value }),
      cronJob("report", { pod: mounting("settings") }),
    ];
    await app.deploy(input("1"));
    await app.deploy(input("2"), { filter: ({ kind }) => kind === "ConfigMap" });
    expect(await app.names()).toEqual(["settings-ver-1", "settings-ver-2"]);
    await app.deploy(input("2"));
    expect(await app.names()).toEqual(["settings-ver-2"]);
  });
});

test.concurrent("a refusal to recreate names the annotation that keeps the object", async (context) => {
  const app = await setUpKapp(context);
  const kept = (labels) => idle(annotated("web", { "delete-strategy": "orphan" }), { labels });
  await app.deploy([kept({ app: "a" })]);
  const { message } = await failureOf(app.plan([kept({ app: "b" })], { recreate: true }));
  expect(message).toContain("kept by kapp.k14s.io/delete-strategy");
});
