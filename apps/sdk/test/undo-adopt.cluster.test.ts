import { peers, samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { adopt, hasChanges, listApps, undo } from "../src/index.ts";
import { KAPP } from "./kapp-support.ts";
import { setUpWithTools } from "./tools-support.ts";
import { essenceOf } from "./undo-support.ts";

const { configMap, deployment, secret } = samples;
const objects = (value) => [
  configMap("settings", { value }),
  secret("token"),
  deployment("web", { spec: { replicas: 0 } }),
];
/** Without the Deployment, which keeps its controller busy. */
const plain = (value) => objects(value).slice(0, -1);
const UPGRADE = ["upgrade", "--install", "shop", ".", "--disable-openapi-validation"];

async function setUp(context) {
  const app = await setUpWithTools(context);
  const look = async () =>
    (await Promise.all(objects().map(app.get))).map((one) => [one.metadata.uid, essenceOf(one)]);
  return {
    ...app,
    look,
    adopt: (from) => adopt(app.cluster, { app: "shop", from }),
    undo: () => undo(app.cluster, { app: "shop" }),
  };
}

describe.concurrent("an undone adopt gives the app back", () => {
  test("to Helm, with its values, and can be undone in turn", async (context) => {
    const app = await setUp(context);
    await app.helm([...UPGRADE, "--set", "password=hunter2"], objects("1"));
    const before = await app.look();
    await app.adopt({ tool: "helm" });
    const adopted = await app.look();
    await app.undo();
    expect([await app.look(), await listApps(app.cluster)]).toEqual([before, []]);
    expect(await app.helm(["get", "values", "shop"])).toContain("hunter2");

    await app.undo();
    expect([await app.look(), await app.helm(["list", "-q"])]).toEqual([adopted, ""]);
    await app.undo();
    await app.helm(UPGRADE, objects("2"));
    expect((await app.get(objects()[0])).data.value).toBe("2");
  });

  test("to a Helm release that is stored elsewhere, whose values stay there", async (context) => {
    const app = await setUp(context);
    await app.helm([...UPGRADE, "--set", "password=hunter2"], plain("1"));
    const namespace = await app.admin.createNamespace();
    await adopt(app.cluster, { app: "shop", namespace, from: { tool: "helm", namespace: app.namespace } });
    const journals = () =>
      app.admin.api.list("v1", "Secret", { ...app, labelSelector: "davit.dev/role=journal" });
    expect(await journals()).toHaveLength(1);
    await undo(app.cluster, { app: "shop", namespace });
    expect(await app.helm(["get", "values", "shop"])).toContain("hunter2");
    await app.remove({ namespace, purge: true });
    expect(await journals()).toEqual([]);
  });

  test("to Helm after a later deploy, whose fields do not stand in its way", async (context) => {
    const app = await setUp(context);
    await app.helm(UPGRADE, plain("1"));
    await app.adopt({ tool: "helm" });
    await app.deploy(plain("2"));
    await undo(app.cluster, { app: "shop", revision: 1 });
    await app.helm(UPGRADE, plain("3"));
    expect((await app.get(plain()[0])).data.value).toBe("3");
  });

  test("to kapp", async (context) => {
    const app = await setUp(context);
    await peers.deployAsKapp(app.admin.api, objects("1"), { app: "shop", namespace: app.namespace });
    const record = async () => essenceOf(await app.get(configMap("shop")));
    const before = [await app.look(), await record()];
    await app.adopt(KAPP);
    await app.undo();
    expect([await app.look(), await record()]).toEqual(before);
  });

  test("to the davit app that was renamed, with its history", async (context) => {
    const app = await setUp(context);
    for (const value of "12") await app.deploy(plain(value), { app: "old" });
    await app.adopt({ tool: "davit", name: "old" });
    await app.undo();
    expect(hasChanges(await app.plan(plain("2"), { app: "old" }))).toBe(false);
    await undo(app.cluster, { app: "old" });
    expect((await app.get(plain()[0])).data.value).toBe("1");
  });
});
