import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { listApps } from "../../src/index.ts";
import { anchor, flagsIn, holdsOf, listener, stage, withMetadata } from "../guard-support.ts";
import { shared } from "../shared-support.ts";
import { failureOf, opsOf } from "../support.ts";
import { deployedWith } from "../writing-support.ts";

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

  const replaced = shared(async (context) => {
    const app = await deployedWith(context, [anchor, configMap("plain"), configMap("labelled")]);
    const { labels } = (await app.get(anchor)).metadata;
    const theirs = [configMap("plain"), configMap({ name: "labelled", labels })];
    for (const one of theirs) {
      await app.admin.api.delete(app.placed(one));
      await app.byHand(one);
    }
    return { ...app, survived: await app.witness(theirs), result: await app.deploy([anchor]) };
  });

  test.for([
    ["without our label", "plain"],
    ["with our label", "labelled"],
  ])("someone's object under our name, %s, is left alone and released", async ([, name]) => {
    const { recorded, result, survived, written } = await replaced();
    expect(result.released.filter(({ ref }) => ref.name === name)).toMatchObject([{ reason: "replaced" }]);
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

  const lateChanges = [
    ["changed owner", { labels: { "davit.dev/app": "elsewhere.blog" } }, "taken"],
    ["gained a keep annotation", { annotations: { "davit.dev/keep": "evidence" } }, "kept"],
  ];
  const rechecked = shared(async (context) => {
    const doomed = lateChanges.map(([, , reason]) => configMap(reason));
    const app = await deployedWith(context, doomed);
    const survived = await app.witness(doomed);
    const { onEvent, waitingFor } = listener();
    const running = app.deploy([deployment("web", { behaviour: "unready" })], {
      onEvent,
      allowMassDelete: true,
    });
    await waitingFor("Deployment/web");
    for (const [, metadata, reason] of lateChanges) await app.edit(configMap(reason), { metadata });
    await app.admin.releasePods({ namespace: app.namespace });
    return { ...app, survived, result: await running };
  });

  test.for(lateChanges)("the recheck spares an object that %s during the wait", async ([, , reason]) => {
    const { deletes, recorded, result, survived } = await rechecked();
    expect(opsOf(result.plan)).toContain(`delete ConfigMap/${reason}`);
    expect(result.released.filter(({ ref }) => ref.name === reason)).toMatchObject([{ reason }]);
    expect(deletes()).toEqual([]);
    expect(await recorded()).toEqual(["Deployment/web"]);
    await survived();
  });
});

describe.concurrent("what moves", () => {
  test("an object taken by another app keeps its uid, and the first app leaves it alone", async (context) => {
    const { deletes, deploy, recorded, witness } = await deployedWith(context, [anchor, settings]);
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

  test("a member whose folder is renamed keeps its uids, with no flag", async (context) => {
    const all = [anchor, settings, claim("data"), deployment("web", { spec: { replicas: 0 } })];
    const first = await stage(context);
    await first.deployGroup({ "old/app.yaml": all });
    const { cluster, deletes, deployGroup, witness } = await stage(context, {
      namespace: first.namespace,
      proxy: true,
    });
    const survived = await witness(all);
    expect((await deployGroup({ "new/app.yaml": all })).held).toEqual([]);
    expect(await listApps(cluster)).toMatchObject([{ name: "platform-new", objects: 4 }]);
    expect(deletes()).toEqual([]);
    await survived();
  });
});
