import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { listApps } from "../../src/index.ts";
import { anchor, flagsIn, holdsOf, listener, stage, withMetadata } from "../guard-support.ts";
import { failureOf, opsOf } from "../support.ts";

const { claim, configMap, deployment } = samples;
const settings = configMap("settings");

describe.concurrent("what is not ours", () => {
  test("objects that copy our labels and annotations are never deleted", async (context) => {
    const { byHand, deploy, get, remove, witness } = await stage(context);
    await deploy([anchor, settings]);
    const { labels, annotations } = (await get(settings)).metadata;
    const copies = [configMap("copy"), samples.secret("settings")];
    for (const copy of copies) await byHand(withMetadata(copy, { labels, annotations }));
    const survived = await witness(copies);

    expect(opsOf((await deploy([anchor])).plan)).toEqual(["delete ConfigMap/settings"]);
    await remove();
    await survived();
  });

  test.for([
    ["without our label", false],
    ["with our label", true],
  ])("someone's object under our name, %s, is left alone and released", async ([, copies], context) => {
    const { admin, byHand, deploy, get, placed, recorded, witness, written, proxy } = await stage(context);
    await deploy([anchor, settings]);
    const { labels } = (await get(settings)).metadata;
    await admin.api.delete(placed(settings));
    await byHand(copies ? withMetadata(settings, { labels }) : settings);
    const survived = await witness(settings);

    proxy.reset();
    expect((await deploy([anchor])).released).toMatchObject([{ reason: "replaced" }]);
    expect(written()).toEqual([]);
    expect(await recorded()).toEqual(["ConfigMap/anchor"]);
    await survived();
  });

  test("a hand-made object that was adopted is held when the app is deleted", async (context) => {
    const { byHand, deploy, expectGone, recorded, remove, witness } = await stage(context);
    await byHand(settings);
    const survived = await witness(settings);
    expect(opsOf((await deploy([anchor, settings])).plan)).toContain("adopt ConfigMap/settings");
    await deploy([anchor, configMap("settings", { key: "changed" })]);

    const error = await failureOf(remove());
    expect(holdsOf(error.result)).toEqual(["ConfigMap/settings: adopted"]);
    expect(await recorded()).toEqual(["ConfigMap/settings"]);
    await survived();

    await remove(flagsIn(error));
    await expectGone(anchor, settings);
    expect(await recorded()).toBeUndefined();
  });

  test.for([
    ["changed owner", { labels: { "davit.dev/app": "elsewhere.blog" } }, "taken"],
    ["gained a keep annotation", { annotations: { "davit.dev/keep": "evidence" } }, "kept"],
  ])("the recheck spares an object that %s during the wait", async ([, metadata, reason], context) => {
    const { admin, deletes, deploy, edit, namespace, recorded, witness } = await stage(context);
    await deploy([settings]);
    const survived = await witness(settings);
    const { onEvent, waitingFor } = listener();
    const running = deploy([deployment("web", { behaviour: "unready" })], { onEvent, allowMassDelete: true });
    await waitingFor("Deployment/web");
    await edit(settings, { metadata });
    await admin.releasePods({ namespace });

    const { plan, released } = await running;
    expect(opsOf(plan)).toContain("delete ConfigMap/settings");
    expect(released).toMatchObject([{ reason }]);
    expect(deletes()).toEqual([]);
    expect(await recorded()).toEqual(["Deployment/web"]);
    await survived();
  });
});

describe.concurrent("what moves", () => {
  test("an object taken by another app keeps its uid, and the first app leaves it alone", async (context) => {
    const { deletes, deploy, recorded, witness } = await stage(context);
    await deploy([anchor, settings]);
    const survived = await witness(settings);
    await deploy([settings], { app: "blog", takeOwnership: true });
    expect(opsOf((await deploy([anchor])).plan)).toEqual(["release ConfigMap/settings"]);
    expect([await recorded(), await recorded("blog")]).toEqual([
      ["ConfigMap/anchor"],
      ["ConfigMap/settings"],
    ]);
    expect(deletes()).toEqual([]);
    await survived();
  });

  test.for([
    ["a later", "a", "b"],
    ["an earlier", "b", "a"],
  ])("a manifest that moves to %s member keeps its uid, with no flag", async ([, from, to], context) => {
    const { deletes, deployGroup, recorded, witness } = await stage(context);
    const fixed = { "a/own.yaml": [configMap("a")], "b/own.yaml": [configMap("b")] };
    await deployGroup({ ...fixed, [`${from}/moving.yaml`]: [settings] });
    const survived = await witness(settings);
    await deployGroup({ ...fixed, [`${to}/moving.yaml`]: [settings] });
    expect(await recorded(`platform-${from}`)).toEqual([`ConfigMap/${from}`]);
    expect(await recorded(`platform-${to}`)).toEqual([`ConfigMap/${to}`, "ConfigMap/settings"]);
    expect(deletes()).toEqual([]);
    await survived();
  });

  test("a member whose folder is renamed keeps its uids, with no flag", async (context) => {
    const { cluster, deletes, deployGroup, witness } = await stage(context);
    const all = [anchor, settings, claim("data"), deployment("web")];
    await deployGroup({ "old/app.yaml": all });
    const survived = await witness(all);
    expect((await deployGroup({ "new/app.yaml": all })).held).toEqual([]);
    expect(await listApps(cluster)).toMatchObject([{ name: "platform-new", objects: 4 }]);
    expect(deletes()).toEqual([]);
    await survived();
  });
});
