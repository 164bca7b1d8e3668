import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { deployGroup } from "../../src/index.ts";
import { withMetadata } from "../guard-support.ts";
import { annotated, setUpKapp } from "../kapp-support.ts";
import { TENANT } from "../proxied-support.ts";
import { shared } from "../shared-support.ts";
import { failureOf, opsOf } from "../support.ts";

const { deployment, service } = samples;
const replacing = (name) =>
  deployment(annotated(name, { "update-strategy": "always-replace" }), { spec: { replicas: 0 } });
const replaced = replacing("web");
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
    const app = await setUpKapp(context, TENANT);
    await app.asKapp([replaced, service("web")]);
    const before = await specsOf(app);
    const [{ hint }] = (await failureOf(app.deploy([replaced]))).problems;
    await app.deploy([replaced, service("web")], { takeOwnership: true });
    expect(await specsOf(app)).toEqual(before);
    expect(hint).toMatch(/davit adopt --from kapp.*--take-ownership/);
  });
});

test.concurrent("a Service that was kapp's loses its label once it points elsewhere", async (context) => {
  const app = await setUpKapp(context);
  const web = deployment("web", { spec: { replicas: 0 } });
  await app.asKapp([web, service("web")]);
  await app.deploy([web, service("web", { selector: { app: "other" } })], { takeOwnership: true });
  expect((await app.get(service("web"))).spec.selector).toEqual({ app: "other" });
});

describe.concurrent("losing another tool's bookkeeping replaces nothing", () => {
  const MARKS = {
    helm: { labels: { "app.kubernetes.io/managed-by": "Helm" } },
    "argocd-controller": { labels: { "app.kubernetes.io/instance": "shop" } },
    mlp: { annotations: { "davit.dev/mlp-sources": "none" } },
  };
  const planned = shared(async (context) => {
    const app = await setUpKapp(context);
    for (const [manager, marks] of Object.entries(MARKS)) {
      const annotations = {
        ...replaced.metadata.annotations,
        "argocd.argoproj.io/tracking-id": `shop:apps/Deployment:${app.namespace}/${manager}`,
        ...marks.annotations,
      };
      const live = withMetadata(replacing(manager), { ...marks, annotations });
      await app.admin.api.apply(app.placed(live), { manager });
    }
    return app.plan(Object.keys(MARKS).map(replacing), { takeOwnership: true });
  });

  test.for(Object.keys(MARKS))("of %s", async (manager) => {
    const ops = opsOf(await planned()).filter((op) => op.endsWith(`/${manager}`));
    expect(ops).toEqual([`adopt Deployment/${manager}`]);
  });
});
