import { samples } from "@davit/testkit";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { withMetadata } from "./guard-support.ts";
import { sharedCrd } from "./shared-support.ts";
import { storiesInOneApp } from "./story-support.ts";
import { opsOf, proxied, setUp } from "./support.ts";
import { base64, containers, deployAsShown, dryRunsOf, expectSettled, paused } from "./writing-support.ts";

const { claim, configMap, deployment, job, object, secret, service, statefulSet, widget } = samples;

describe("no false change", () => {
  const widgets = sharedCrd();

  test("what the server defaults, drops or respells is no change, with or without a dry run", async () => {
    const definition = await widgets();
    const app = await setUp();
    const { metadata, spec } = claim("data");
    const resources = [
      { ...configMap({ name: "empty", annotations: {}, creationTimestamp: null }, {}), status: {} },
      secret("password", { password: "hunter2", blank: "" }),
      { ...secret("wrapped", {}), data: { key: `${base64("abc")}\n${base64("def")}\n` } },
      service("web", { clusterIP: "", ports: [{ port: 80, targetPort: 0, nodePort: 0 }] }),
      deployment("web", {
        pod: {
          ...containers({ env: [{ name: "A", value: "" }], args: [], resources: {} }),
          nodeSelector: {},
          hostNetwork: false,
        },
        spec: { replicas: 0, paused: false, strategy: {} },
      }),
      statefulSet("db", { spec: { replicas: 0, volumeClaimTemplates: [{ metadata, spec }] } }),
      object("networking.k8s.io/v1", "NetworkPolicy", "closed", { spec: { podSelector: {}, egress: [] } }),
      widget(definition, { name: "bare", labels: {} }),
    ];
    await app.deploy(resources);
    const seen = await proxied(app);
    await expectSettled(seen, resources);

    await forgetFingerprints(app);
    seen.proxy.reset();
    expect(opsOf((await seen.deploy(resources)).plan)).toEqual([]);
    expect(dryRunsOf(seen).length).toBeGreaterThanOrEqual(resources.length);
    expect(seen.proxy.writes()).toEqual([]);
  });

  test("the statuses and fields that controllers write cost no dry run", async () => {
    const definition = await widgets();
    const app = await setUp();
    const resources = [
      deployment({ name: "web", annotations: { team: "a" } }),
      statefulSet("db"),
      job("migrate"),
      claim("data"),
      service("web", { type: "LoadBalancer" }),
      widget(definition, "w", { size: 1 }),
    ];
    await app.deploy(resources);
    const operated = app.placed(resources.at(-1));
    await app.admin.api.patch(operated, { status: { seen: true } }, { subresource: "status" });
    await app.admin.api.patch(operated, { metadata: { annotations: { seen: "1" } }, spec: { filled: 2 } });
    await app.admin.api.patch(app.placed(resources[0]), { spec: { replicas: 0 } }, { subresource: "scale" });
    await expectSettled(app, resources);
  });

  test("the order of a manifest's keys is no change", async () => {
    const app = await setUp();
    await app.deploy([configMap("settings", { a: "1", b: "2" })]);
    const { deploy, proxy } = await proxied(app);
    expect(opsOf((await deploy([configMap("settings", { b: "2", a: "1" })])).plan)).toEqual([]);
    expect(proxy.writes()).toEqual([]);
  });
});

async function forgetFingerprints(app) {
  const record = await app.get(configMap("davit.app.shop"));
  expect(record.data["record.json"]).toContain('"fingerprint"');
  const text = record.data["record.json"].replaceAll(/,"fingerprint":"[^"]*"/g, "");
  await app.admin.api.patch(record, { data: { "record.json": text } });
}

describe("no missed change", () => {
  const env = ["A", "B"].map((name) => ({ name, value: "1" }));
  const web = paused("web", { pod: containers({ env, args: ["a"] }), spec: { replicas: 0 } });
  const withContainer = (fields) => ({
    spec: { template: { spec: containers({ env, args: ["a"], ...fields }) } },
  });
  const settings = configMap({ name: "settings", labels: { tier: "a" }, annotations: { note: "a" } });

  const drifts = [
    ["a changed value", settings, { data: { key: "other" } }],
    ["a removed key", settings, { data: { key: null } }],
    ["a removed map", settings, { metadata: { annotations: null } }],
    ["a removed mark", settings, { metadata: { labels: { "davit.dev/app": null } } }],
    [
      "a change behind cleared managedFields",
      settings,
      { metadata: { managedFields: [{}] }, data: { key: "other" } },
    ],
    ["a changed Secret value", secret("password"), { data: { password: base64("hunter3") } }],
    ["a removed Secret value", secret("password"), { data: null }],
    ["a key added to an atomic map", service("web"), { spec: { selector: { canary: "true" } } }],
    ["an item added to an atomic list", web, withContainer({ args: ["a", "b"] })],
    ["a removed list item", web, withContainer({ env: [env[0]] })],
    ["a reordered list", web, withContainer({ env: env.toReversed() })],
  ];
  const contentOf = ({ metadata: { labels }, data, spec }) => ({ labels, data, spec });
  const story = storiesInOneApp();

  for (const [what, sample, patch] of drifts) {
    story(`${what} is seen and repaired`, async (app, name) => {
      const manifest = withMetadata(sample, { name });
      await app.deploy([manifest]);
      const original = contentOf(await app.get(manifest));
      await app.admin.api.patch(app.placed(manifest), patch);
      expect(opsOf(await deployAsShown(app, [manifest]))).toEqual([`update ${manifest.kind}/${name}`]);
      expect(contentOf(await app.get(manifest))).toEqual(original);
      await expectSettled(app, [manifest]);
    });
  }

  story("a field that was declared at its default value is watched from then on", async (app, name) => {
    const input = [service(name, { sessionAffinity: "None" }), configMap(name)];
    await app.deploy([service(name)]);
    await app.deploy(input);
    await app.admin.api.patch(app.placed(service(name)), { spec: { sessionAffinity: "ClientIP" } });
    expect(opsOf(await deployAsShown(app, input))).toEqual([`update Service/${name}`]);
  });

  story("a change that a Secret's manifest makes in its values alone is seen", async (app, name) => {
    await app.deploy([secret(name)]);
    await deployAsShown(app, [secret(name, { password: "hunter3" })]);
    expect((await app.get(secret(name))).data).toEqual({ password: base64("hunter3") });
  });

  test("after any edits, fingerprints give the plan that dry runs give", async () => {
    const app = await setUp();
    const input = [settings, secret("password"), service("web"), web].flatMap((sample) =>
      Array.from({ length: 15 }, (_, index) =>
        withMetadata(sample, { name: `${sample.metadata.name}-${index}` }),
      ),
    );
    await app.deploy(input, { wait: false, validate: false });
    const edits = fc.sample(anEdit, input.length);
    await Promise.all(input.map((manifest, index) => edit(app, manifest, edits[index])));

    const quick = await outcomesOf(app, input);
    await forgetFingerprints(app);
    expect(await outcomesOf(app, input)).toEqual(quick);
    expect(new Set(quick.map((outcome) => outcome.replace(/-\d+$/, ""))).size).toBeGreaterThan(4);
  });
});

const anEdit = fc.record({
  place: fc.nat(),
  op: fc.constantFrom("remove", "replace", "add"),
  by: fc.constantFrom("kubectl-edit", "operator", "davit"),
});

const pathsIn = (value, path) =>
  Object.entries(typeof value === "object" ? value : {}).flatMap(([key, item]) => [
    [...path, key],
    ...pathsIn(item, [...path, key]),
  ]);

async function edit(app, manifest, { place, op, by }) {
  const live = await app.get(manifest);
  const { data, spec, metadata } = live;
  const paths = pathsIn({ ...(spec ? { spec } : { data }), metadata: { labels: metadata.labels } }, []);
  const path = paths[place % paths.length];
  const [holder, key] = [path.slice(0, -1).reduce((part, step) => part[step], live), path.at(-1)];
  if (op === "remove") delete holder[key];
  else holder[op === "add" ? "more" : key] = typeof holder[key] === "number" ? holder[key] + 1 : "b25l";
  delete metadata.resourceVersion;
  const root = live.kind === "Deployment" ? "/apis/apps/v1" : "/api/v1";
  const url = `${root}/namespaces/${app.namespace}/${live.kind.toLowerCase()}s/${metadata.name}?fieldManager=${by}`;
  // An edit that the server refuses is one less.
  await app.admin.api
    .request("PUT", url, { body: live })
    .catch(({ status }) => expect([400, 422]).toContain(status));
}

/** The op for each object, or the code with which it is refused. A refusal hides the ops, so the rest is planned again. */
async function outcomesOf(app, input) {
  const { changes, problems } = await app
    .plan(input, { prune: false, takeOwnership: true })
    .catch((error) => error);
  if (changes) return changes.map(({ op, ref }) => `${op} ${ref.kind}/${ref.name}`).sort();
  const isRefused = ({ kind, metadata }) =>
    problems.some(({ ref }) => ref.kind === kind && ref.name === metadata.name);
  expect(input.filter(isRefused)).not.toEqual([]);
  const rest = await outcomesOf(
    app,
    input.filter((manifest) => !isRefused(manifest)),
  );
  return [...problems.map(({ code, ref }) => `${code} ${ref.kind}/${ref.name}`), ...rest].map(String).sort();
}
