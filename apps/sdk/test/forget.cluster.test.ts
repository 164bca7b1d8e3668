import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { anchor, holdsOf, stage } from "./guard-support.ts";
import { shared } from "./shared-support.ts";
import { failureOf, opsOf } from "./support.ts";

const { claim, configMap, secret, service, serviceAccount } = samples;
const settings = configMap("settings");
const record = configMap("davit.app.shop");

const deployed = shared(async (context) => {
  const scene = await stage(context, { proxy: true });
  await scene.deploy([anchor]);
  return scene;
});

describe.concurrent("forgetting objects", () => {
  const released = shared(async (context) => {
    const scene = await stage(context);
    const forgotten = [settings, secret("one"), secret("two")];
    await scene.deploy([anchor, ...forgotten, claim("data")]);
    const survived = await scene.witness(forgotten, claim("data"));
    const before = await scene.deploy([anchor, ...forgotten]);
    await scene.forget({ objects: ["ConfigMap/settings", "secret", "pvc/data"] });
    return { scene, survived, before, after: await scene.deploy([anchor]) };
  });

  test("releases those that are named, which then outlive the app", async () => {
    const { scene, survived } = await released();
    expect(await scene.recorded()).toEqual(["ConfigMap/anchor"]);
    expect((await scene.remove()).deleted).toMatchObject([{ name: "anchor" }]);
    await survived();
  });

  test("ends the hold on a claim, which another app can then have with no flag", async () => {
    const { scene, survived, before, after } = await released();
    expect([holdsOf(before), holdsOf(after)]).toEqual([["PersistentVolumeClaim/data: data"], []]);
    expect((await scene.deploy([claim("data")], { app: "blog" })).applied).toMatchObject([{ op: "adopt" }]);
    await survived();
  });

  test.for([
    ["a name that the app lacks", { objects: ["ConfigMap/anchor", "ConfigMap/typo"] }, "INVALID_OPTION"],
    ["a blank name", { objects: [""] }, "INVALID_OPTION"],
    ["an app that does not exist", { app: "typo" }, "APP_NOT_FOUND"],
    ["a declined plan", { confirm: () => false }, "NOT_CONFIRMED"],
  ])("writes nothing for %s", async ([, options, code]) => {
    const { forget, refusal } = await deployed();
    expect((await refusal(() => forget(options))).code).toBe(code);
  });

  test("works for kinds that the user may no longer read, or change", async (context) => {
    const owner = await stage(context);
    const [unreadable, unchangeable] = [service("web"), serviceAccount("robot")];
    await owner.deploy([anchor, unreadable, unchangeable]);
    const survived = await owner.witness(unreadable, unchangeable);
    const rules = [
      { apiGroups: [""], resources: ["services"], verbs: ["create"] },
      { apiGroups: [""], resources: ["serviceaccounts"], verbs: ["get", "list"] },
      { apiGroups: ["*"], resources: ["configmaps"], verbs: ["*"] },
    ];
    const { deploy, forget } = await stage(context, { namespace: owner.namespace, user: { rules } });
    await forget({ objects: ["Service/web", "ServiceAccount/robot"] });
    expect(opsOf((await deploy([anchor])).plan)).toEqual([]);
    await survived();
  });
});

describe.concurrent("forgetting an app", () => {
  test("removes its record and labels, and no object", async (context) => {
    const { deletes, deploy, forget, get, namespace, recorded } = await stage(context, { proxy: true });
    await deploy([samples.namespace(namespace), settings], { takeOwnership: true });
    await forget();
    expect(await recorded()).toBeUndefined();
    expect((await get(settings)).metadata.labels).toBeUndefined();
    expect(deletes()).toEqual([]);
  });

  test("works on a damaged record, whose objects a later deploy only adopts", async (context) => {
    const { deploy, edit, forget, refusal, witness } = await stage(context, { proxy: true });
    await deploy([anchor, settings]);
    const survived = await witness(anchor, settings);
    await edit(record, { data: { "record.json": '{"entries":[{"kind":"ConfigMap"}]}' } });
    expect((await refusal(() => forget({ objects: ["ConfigMap/anchor"] }))).code).toBe("DAMAGED_RECORD");
    await forget();
    await deploy([anchor, settings]);
    expect(holdsOf(await deploy([anchor]))).toEqual(["ConfigMap/settings: adopted"]);
    await survived();
  });

  test("leaves the record of a newer davit", async () => {
    const { byHand, forget, get, refusal } = await deployed();
    const { data, metadata } = await get(record);
    await byHand(configMap({ name: "davit.app.newer", labels: metadata.labels }, { ...data, format: "99" }));
    expect((await refusal(() => forget({ app: "newer" }))).code).toBe("NEWER_FORMAT");
  });

  test("leaves someone's ConfigMap that has the record's name", async (context) => {
    const { byHand, forget, witness } = await stage(context);
    const survived = await witness(await byHand(record));
    expect((await failureOf(forget())).code).toBe("DAMAGED_RECORD");
    await survived();
  });
});
