import { samples } from "@davit/testkit";
import { describe, test } from "vitest";
import { annotated, mounting, setUpKapp, versioned } from "./kapp-support.ts";
import { shared } from "./shared-support.ts";
import { failureOf } from "./support.ts";
import { start } from "./waiting-support.ts";

const { configMap, crd, deployment, job, secret, service } = samples;

const idle = (name, pod) => deployment(name, { pod, spec: { replicas: 0 } });
const frozen = (resource) => ({ ...resource, immutable: true });
const by = (name, strategy) => annotated(name, { "update-strategy": strategy });
const REPLACING = ["fallback-on-replace", "always-replace"];

describe.concurrent("a versioned object", () => {
  test("is reused while it is the same, and otherwise gets the next number, even for old content", async (context) => {
    const { expect } = context;
    const app = await setUpKapp(context);
    const pod = { ...mounting("settings"), imagePullSecrets: [{ name: "token" }, { name: "settings" }] };
    const input = (value, password) => [
      configMap(versioned("settings", { "num-versions": "2", "versioned-keep-original": "" }), { value }),
      frozen(secret(versioned("token"), { password })),
      idle("web", pod),
    ];
    const namesAfter = async (...values) => {
      await app.deploy(input(...values));
      const { volumes, imagePullSecrets } = (await app.get(idle("web"))).spec.template.spec;
      return [volumes[0].configMap, ...imagePullSecrets].map(({ name }) => name).join(" ");
    };

    expect(await namesAfter("a", "x")).toBe("settings-ver-1 token-ver-1 settings");
    await app.withoutWrites(({ deploy }) => deploy(input("a", "x")));
    expect(await namesAfter("b", "x")).toBe("settings-ver-2 token-ver-1 settings");
    expect(await namesAfter("a", "y")).toBe("settings-ver-3 token-ver-2 settings");
    expect((await app.get(configMap("settings-ver-2"))).data).toEqual({ value: "b" });
    expect(await app.names()).toEqual(["settings", "settings-ver-2", "settings-ver-3"]);
    await app.withoutWrites(({ deploy }) => deploy(input("a", "y")));
  });
});

describe.concurrent("a typo stops the run before any write, and is named", () => {
  const deployed = shared(async (context) => {
    const app = await setUpKapp(context, { proxy: true });
    await app.deploy([configMap(versioned("settings")), ...REPLACING.map((name) => service(by(name, name)))]);
    return app;
  });
  const refusalOf = async (manifest) =>
    (await deployed()).withoutWrites(({ deploy }) => failureOf(deploy([manifest], { prune: false })));

  test("in a versioned object", async ({ expect }) => {
    const { message } = await refusalOf(configMap(versioned("settings"), { "no spaces": "x" }));
    expect(message).toContain("no spaces");
  });

  test.for(REPLACING)("in an object with %s", async (strategy, { expect }) => {
    const { message } = await refusalOf(service(by(strategy, strategy), { type: "Clusterip" }));
    expect(message).toContain("Clusterip");
  });
});

describe.concurrent("strategies", () => {
  test("an update replaces, falls back or skips as the annotation says", async (context) => {
    const { expect } = context;
    const app = await setUpKapp(context);
    const input = (value) => [
      configMap(by("always", "always-replace"), { value }),
      frozen(configMap(by("fallback", "fallback-on-replace"), { value })),
      configMap(by("mutable", "fallback-on-replace"), { value }),
      configMap(by("once", "skip"), { value }),
      configMap(by("plain", ""), { value }),
      configMap("unsaid", { value }),
    ];
    const options = { update: "recreate" };
    await app.deploy(input("a"), options);
    const before = await app.uids(input("a"));
    await app.withoutWrites(({ deploy }) => deploy(input("a"), options));

    await app.deploy(input("b"), options);

    const after = await Promise.all(input("b").map(app.get));
    expect(
      after.map(({ data, metadata }, at) => `${data.value} ${metadata.uid === before[at] ? "same" : "new"}`),
    ).toEqual(["b new", "b new", "b same", "a same", "b same", "b new"]);
    await app.withoutWrites(({ deploy }) => deploy(input("b"), options));
  });

  test.for([
    ["", "theirs"],
    ["fallback-on-update", "value"],
    ["fallback-on-update-or-noop", "value"],
  ])(
    "with create-strategy %j, an object that appears after the plan ends up as %j",
    async ([strategy, key], context) => {
      const app = await setUpKapp(context);
      const ours = configMap(annotated("settings", { "create-strategy": strategy }));
      const confirm = async () =>
        Boolean(await app.admin.api.create(app.placed(configMap("settings", { key: "theirs" }))));

      const outcome = await app.deploy([ours], { confirm }).then(
        () => "done",
        ({ code }) => code,
      );

      context
        .expect([outcome, (await app.get(ours)).data])
        .toEqual([strategy ? "done" : "STALE_PLAN", { key }]);
    },
  );

  test("an orphan outlives its manifest, and another app can have it", async (context) => {
    const { expect } = context;
    const app = await setUpKapp(context);
    const orphan = configMap(annotated("kept", { "delete-strategy": "orphan" }));
    await app.deploy([orphan, configMap("other")], { labelling: {} });
    const before = await app.uids(orphan);

    await app.deploy([configMap("other")]);
    expect(await app.recorded()).toEqual(["ConfigMap/other"]);
    await app.deploy([orphan], { app: "next" });

    expect(await app.uids(orphan)).toEqual(before);
  });
});

describe.concurrent("an object that is not written", () => {
  test("with exists is awaited before what follows it, and never becomes the app's", async (context) => {
    const { expect } = context;
    const app = await setUpKapp(context);
    const external = secret(annotated("token", { exists: "", "change-group": "first" }));
    const input = [
      external,
      configMap(annotated("after", { "change-rule": "upsert after upserting first" })),
    ];
    const run = start(app, input);
    await run.untilWaitingFor("token");
    expect(await app.names()).toEqual([]);

    const theirs = await app.admin.api.create(app.placed(secret("token", { password: "theirs" })));
    await run.done;

    expect(await app.recorded()).toEqual(["ConfigMap/after"]);
    await app.withoutWrites(({ deploy }) => deploy(input));
    await app.remove();
    expect(await app.get(theirs)).toEqual(theirs);
  });

  test("with exists may be the stub of a CRD, whose instances then wait for it", async (context) => {
    const app = await setUpKapp(context);
    const real = crd({ scope: "Cluster" });
    context.onTestFinished(() => app.admin.api.delete(real));
    const spec = { group: real.spec.group, names: { kind: "Widget" }, versions: [{ name: "v1" }] };
    const stub = { ...real, metadata: annotated(real.metadata.name, { exists: "" }), spec };
    const run = start(app, [stub, samples.widget(real, "one")]);
    await run.untilWaitingFor(real.metadata.name);

    await app.admin.api.create(real);
    await run.done;

    context.expect(await app.recorded()).toEqual(["Widget/one"]);
  });
});

test.concurrent("a nonce forces a change on every deploy, which runs a replaced Job again", async (context) => {
  const { expect } = context;
  const app = await setUpKapp(context);
  const named = annotated("migrate", { nonce: "", "update-strategy": "always-replace" });
  const input = [job(named, { spec: { suspend: true } })];
  await app.deploy(input, { labelling: {}, wait: false });
  const first = await app.get(input[0]);

  await app.deploy(input, { wait: false });

  expect(first.metadata.annotations["kapp.k14s.io/nonce"]).toMatch(/^\d{19}$/);
  expect((await app.get(input[0])).metadata.uid).not.toBe(first.metadata.uid);
});
