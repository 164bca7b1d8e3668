import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { failureOf, opsOf, setUp } from "./support.ts";
import { base64, config, containerOf, containers, deployAsShown, fieldsOf } from "./writing-support.ts";

const { configMap, deployment, secret } = samples;
const rule = (fields) => config({ rebaseRules: [{ resourceMatchers: [{ allMatcher: {} }], ...fields }] });
const keep = (...path) => rule({ path, type: "copy", sources: ["existing", "new"] });
const version = (number) => [
  configMap("settings", { token: "initial", version: number }),
  keep("data", "token"),
];

async function deployed() {
  const app = await setUp();
  await app.deploy(version("1"));
  const settings = app.placed(configMap("settings"));
  return {
    ...app,
    rotate: (token) => app.admin.api.patch(settings, { data: { token } }, { manager: "rotator" }),
    data: async () => (await app.get(settings)).data,
  };
}

describe("a rule that copies from the live object", () => {
  test("creates with the manifest's value, then keeps the live one without a write", async () => {
    const app = await deployed();
    expect((await app.data()).token).toBe("initial");
    expect(await app.recorded()).toEqual(["ConfigMap/settings"]);
    await app.rotate("second");
    app.proxy.reset();
    expect(opsOf((await app.deploy(version("1"))).plan)).toEqual([]);
    expect(app.proxy.writes()).toEqual([]);

    const plan = await deployAsShown(app, version("2"), { forceConflicts: false });
    expect(fieldsOf(plan, "settings")).toEqual(["change data.version"]);
    expect(await app.data()).toEqual({ token: "second", version: "2" });
  });

  test("keeps a value that changes between the plan and the write", async () => {
    const app = await deployed();
    await app.deploy(version("2"), { confirm: () => app.rotate("late").then(() => true) });
    expect(await app.data()).toEqual({ token: "late", version: "2" });
  });

  test.each([
    ["dry run", true],
    ["write", false],
  ])("keeps a value that changes during the %s, and again during its retry", async (_when, during) => {
    const app = await deployed();
    const tokens = ["second", "third"];
    app.proxy.intercept(async ({ method, path, dryRun }) => {
      if (method === "PATCH" && path.endsWith("/settings") && dryRun === during && tokens.length > 0)
        await app.rotate(tokens.shift());
    });
    const { plan } = await app.deploy(version("2"));
    expect(fieldsOf(plan, "settings")).toEqual(["change data.version"]);
    expect(await app.data()).toEqual({ token: "third", version: "2" });
  });

  test("gives up on an object that never stops changing, and loses nothing", async () => {
    const app = await deployed();
    let count = 0;
    app.proxy.intercept(async ({ method, path, dryRun }) => {
      if (method === "PATCH" && path.endsWith("/settings") && !dryRun) await app.rotate(String(++count));
    });
    const error = await failureOf(app.deploy(version("2")));
    expect(await app.data()).toEqual({ token: String(count), version: "1" });
    expect(error.problems).toMatchObject([{ code: "STALE_PLAN", ref: { name: "settings" } }]);
  });

  test("stops keeping the value once it is dropped from the Config", async () => {
    const app = await deployed();
    await app.rotate("second");
    await app.deploy(version("2"));
    await deployAsShown(app, version("2").slice(0, 1));
    expect((await app.data()).token).toBe("initial");
  });

  test("picks a list item by its key, wherever it stands", async () => {
    const app = await setUp();
    const web = (pod) => deployment("web", { pod, spec: { replicas: 0 } });
    const image = keep("spec", "template", "spec", "containers", { where: { name: "main" } }, "image");
    await app.deploy([web(containers()), image]);
    await app.admin.api.patch(app.placed(web()), {
      spec: { template: { spec: containers({ image: "promoted" }) } },
    });

    const sidecar = { name: "sidecar", image: "proxy" };
    await deployAsShown(app, [web({ containers: [sidecar, ...containers().containers] }), image]);
    const live = await app.get(web());
    expect(containerOf(live)).toMatchObject(sidecar);
    expect(live.spec.template.spec.containers[1].image).toBe("promoted");
  });

  test("keeps a generated password that the manifest has as stringData", async () => {
    const app = await setUp();
    const generated = (password) => [secret("db", { password }), keep("data", "password")];
    await app.deploy(generated("first draw"));
    await app.deploy(generated("second draw"));
    expect((await app.get(secret("db"))).data).toEqual({ password: base64("first draw") });
  });

  test("can copy all of the metadata without making a change of it", async () => {
    const app = await setUp();
    const resources = [configMap("settings"), keep("metadata")];
    await app.deploy(resources);
    expect(opsOf(await app.plan(resources))).toEqual([]);
  });
});

test("a rule that removes a field applies to updates, and not to the create", async () => {
  const app = await setUp();
  const resources = [
    configMap("settings", { key: "1", seed: "1" }),
    rule({ path: ["data", "seed"], type: "remove" }),
  ];
  await app.deploy(resources);
  expect((await app.get(resources[0])).data).toEqual({ key: "1", seed: "1" });
  expect(fieldsOf(await deployAsShown(app, resources), "settings")).toEqual(["remove data.seed"]);
});
