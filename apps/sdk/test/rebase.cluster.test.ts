import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { shared } from "./shared-support.ts";
import { storiesInOneApp } from "./story-support.ts";
import { failureOf, opsOf, proxied, setUp } from "./support.ts";
import {
  base64,
  config,
  containerOf,
  containers,
  deployAsShown,
  fieldsOf,
  paused,
} from "./writing-support.ts";

const { configMap, secret } = samples;
const story = storiesInOneApp();

/** A Config with a rule for one object, and that object. */
function ruled(app, manifest, rule) {
  const {
    kind,
    metadata: { name, namespace },
  } = app.placed(manifest);
  const resourceMatchers = [{ kindNamespaceNameMatcher: { kind, name, namespace } }];
  return [manifest, config({ rebaseRules: [{ resourceMatchers, ...rule }] })];
}
const keep = (...path) => ({ path, type: "copy", sources: ["existing", "new"] });

/** A ConfigMap whose token is kept, and is rotated in the cluster. */
function rotating(app, name = "settings") {
  const ref = app.placed(configMap(name));
  return {
    version: (version) => ruled(app, configMap(name, { token: "initial", version }), keep("data", "token")),
    rotate: (token) => app.admin.api.patch(ref, { data: { token } }, { manager: "rotator" }),
    data: async () => (await app.get(ref)).data,
    isApply: ({ method, path }) => method === "PATCH" && path.endsWith(`/${name}`),
  };
}

describe("a rule that copies from the live object", () => {
  test("creates with the manifest's value, then keeps the live one without a write", async () => {
    const app = await setUp();
    const { data, rotate, version } = rotating(app);
    await app.deploy(version("1"));
    expect((await data()).token).toBe("initial");
    expect(await app.recorded()).toEqual(["ConfigMap/settings"]);
    await rotate("second");
    const { deploy, proxy } = await proxied(app);
    expect(opsOf((await deploy(version("1"))).plan)).toEqual([]);
    expect(proxy.writes()).toEqual([]);

    const plan = await deployAsShown(app, version("2"), { forceConflicts: false });
    expect(fieldsOf(plan, "settings")).toEqual(["change data.version"]);
    expect(await data()).toEqual({ token: "second", version: "2" });
  });

  describe("keeps a value that changes", () => {
    const raced = shared(async (context) => {
      const app = { ...(await setUp(context)), ...context };
      const [late, dryRun, write] = ["late", "dry-run", "write"].map((name) => rotating(app, name));
      const input = (number) => [late, dryRun, write].flatMap(({ version }) => version(number));
      await app.deploy(input("1"));
      const { deploy, proxy } = await proxied(app);
      const tokens = new Map([dryRun, write].map((one) => [one, ["second", "third"]]));
      proxy.intercept(async (request) => {
        const one = request.dryRun ? dryRun : write;
        if (one.isApply(request) && tokens.get(one).length > 0) await one.rotate(tokens.get(one).shift());
      });
      const { plan } = await deploy(input("2"), { confirm: () => late.rotate("late").then(() => true) });
      return { app, plan };
    });

    test.for([
      ["between the plan and the write", "late", "late"],
      ["during the dry run, and again during its retry", "dry-run", "third"],
      ["during the write, and again during its retry", "write", "third"],
    ])("%s", async ([, name, token]) => {
      const { app, plan } = await raced();
      expect(fieldsOf(plan, name)).toEqual(["change data.version"]);
      expect(await rotating(app, name).data()).toEqual({ token, version: "2" });
    });
  });

  test("gives up on an object that never stops changing, and loses nothing", async () => {
    const app = await setUp();
    const { data, isApply, rotate, version } = rotating(app);
    await app.deploy(version("1"));
    const { deploy, proxy } = await proxied(app);
    let count = 0;
    proxy.intercept(async (request) => {
      if (isApply(request) && !request.dryRun) await rotate(String(++count));
    });
    const error = await failureOf(deploy(version("2")));
    expect(await data()).toEqual({ token: String(count), version: "1" });
    expect(error.problems).toMatchObject([{ code: "STALE_PLAN", ref: { name: "settings" } }]);
  });

  story("stops keeping the value once it is dropped from the Config", async (app, name) => {
    const { data, rotate, version } = rotating(app, name);
    await app.deploy(version("1"));
    await rotate("second");
    await app.deploy(version("2"));
    await deployAsShown(app, version("2").slice(0, 1));
    expect((await data()).token).toBe("initial");
  });

  story("picks a list item by its key, wherever it stands", async (app, name) => {
    const image = keep("spec", "template", "spec", "containers", { where: { name: "main" } }, "image");
    const input = (pod) => ruled(app, paused(name, { pod }), image);
    await app.deploy(input(containers()));
    await app.admin.api.patch(app.placed(paused(name)), {
      spec: { template: { spec: containers({ image: "promoted" }) } },
    });

    const sidecar = { name: "sidecar", image: "proxy" };
    await deployAsShown(app, input({ containers: [sidecar, ...containers().containers] }));
    const live = await app.get(paused(name));
    expect(containerOf(live)).toMatchObject(sidecar);
    expect(live.spec.template.spec.containers[1].image).toBe("promoted");
  });

  story("keeps a generated password that the manifest has as stringData", async (app, name) => {
    const generated = (password) => ruled(app, secret(name, { password }), keep("data", "password"));
    await app.deploy(generated("first draw"));
    await app.deploy(generated("second draw"));
    expect((await app.get(secret(name))).data).toEqual({ password: base64("first draw") });
  });

  story("can copy all of the metadata without making a change of it", async (app, name) => {
    const resources = ruled(app, configMap(name), keep("metadata"));
    await app.deploy(resources);
    expect(opsOf(await app.plan(resources))).toEqual([]);
  });
});

story("a rule that removes a field applies to updates, and not to the create", async (app, name) => {
  const resources = ruled(app, configMap(name, { key: "1", seed: "1" }), {
    path: ["data", "seed"],
    type: "remove",
  });
  await app.deploy(resources);
  expect((await app.get(resources[0])).data).toEqual({ key: "1", seed: "1" });
  expect(fieldsOf(await deployAsShown(app, resources), name)).toEqual(["remove data.seed"]);
});
