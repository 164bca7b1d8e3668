import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { findBinary } from "@davit/testkit";
import { expect, test } from "vitest";
import { object, SHORT_LIVED, UNCHECKED } from "./chart-support.ts";
import { setUp } from "./support.ts";

const settings = (data, annotations) => object("ConfigMap", "settings", `data: ${data}`, annotations);

/** The app `shop`, which has deployed one ConfigMap and then forgotten it. */
async function forgotten(context, annotations) {
  const app = await setUp(context);
  const live = () => app.get({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "settings" } });
  async function succeeds(line) {
    const { code, stderr } = await app.davit(`${line} -y`);
    expect(code, stderr).toBe(0);
  }
  async function deploy(name, data) {
    await app.write({ "a.yaml": settings(data, annotations) });
    await succeeds(`deploy -a ${name} -f @a.yaml`);
    return (await live()).data;
  }
  await deploy("shop", "{colour: red, size: big}");
  const before = await live();
  await succeeds("forget -a shop");
  return { ...app, live, succeeds, deploy, before };
}

test("after a forget, Helm changes and removes fields", async (context) => {
  const app = await forgotten(context);
  const helm = await findBinary("helm");
  async function upgrade(data, ...flags) {
    await app.write({
      "chart/Chart.yaml": "{apiVersion: v2, name: shop, version: 1.0.0}",
      "chart/templates/a.yaml": settings(data),
    });
    await promisify(execFile)(
      helm,
      ["upgrade", "shop", join(app.folder, "chart"), "-n", app.namespace, UNCHECKED, ...flags],
      { env: { ...SHORT_LIVED, HOME: app.folder, KUBECONFIG: app.admin.kubeconfig } },
    );
  }
  await upgrade("{colour: red, size: big}", "--install", "--take-ownership");
  await upgrade("{colour: blue}");
  expect((await app.live()).data).toEqual({ colour: "blue" });
});

test("undoing a forget gives davit its fields again", async (context) => {
  const app = await forgotten(context);
  const owners = ({ metadata }) => metadata.managedFields.map(({ time: _time, ...entry }) => entry);
  await app.succeeds("undo -a shop");
  expect(owners(await app.live())).toEqual(owners(app.before));
});

test("a deploy after a forget removes what the manifest has lost", async (context) => {
  // What the manifest itself declared is still no sign that Helm has the object.
  const app = await forgotten(context, "{meta.helm.sh/release-name: shop}");
  expect(await app.deploy("store", "{colour: blue}")).toEqual({ colour: "blue" });
  expect((await app.live()).metadata.managedFields.map(({ manager }) => manager)).toEqual(["davit"]);
});

test("a deploy after a forget leaves what a person has set since", async (context) => {
  const app = await forgotten(context);
  await app.admin.api.patch(await app.live(), { data: { size: "small" } });
  expect(await app.deploy("shop", "{colour: blue}")).toEqual({ colour: "blue", size: "small" });
});

test("undoing a first deploy does not ask about the input", async (context) => {
  const app = await setUp(context);
  await app.write({ "a.yaml": settings("{}") });
  await app.davit("deploy -a shop -f @a.yaml -y");
  const { code, stderr } = await app.davit("undo -a shop", { answers: ["1", "y"] });
  expect([code, stderr]).toEqual([0, expect.stringContaining("1 of 1 objects. If that is meant, type 1")]);
});
