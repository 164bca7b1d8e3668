import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { eventually } from "./guard-support.ts";
import { shared } from "./shared-support.ts";
import { opsOf } from "./support.ts";
import { setUpWithTools } from "./tools-support.ts";
import {
  base64,
  changeOf,
  containerOf,
  containers,
  deployAsShown,
  expectSettled,
} from "./writing-support.ts";

const { claim, configMap, deployment, job, secret, service, statefulSet } = samples;
const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

describe.concurrent.each([
  ["client-side", [], "kubectl-client-side-apply"],
  ["server-side", ["--server-side"], "kubectl"],
])("objects from a %s kubectl apply", (_how, flags, manager) => {
  const env = (...names) => names.map((name) => ({ name, value: "1" }));
  const api = (container, spec) =>
    deployment("api", { pod: containers(container), spec: { replicas: 0, ...spec } });
  const rest = [service("web"), job("migrate"), statefulSet("db", { spec: { replicas: 0 } }), claim("data")];
  const same = [deployment("web"), ...rest];
  const changed = [
    configMap("settings", { kept: "2" }),
    secret("password", { kept: "first value" }),
    service("api"),
    api({ env: env("KEPT"), readinessProbe: { httpGet: { port: 80 } } }, { strategy: { type: "Recreate" } }),
  ];
  const specsIn = async ({ get }) => (await Promise.all(same.map(get))).map(({ spec }) => spec);

  const adopted = shared(async (hooks) => {
    const app = await setUpWithTools(hooks);
    await app.kubectlApply(
      [
        deployment("web", { spec: { replicas: 2 } }),
        ...rest,
        configMap({ name: "settings", labels: { old: "1" } }, { kept: "1", old: "1" }),
        secret("password", { kept: "first value", old: "second value" }),
        service("api", { ports: [{ name: "http", port: 8080 }] }),
        api({ env: env("KEPT", "OLD"), readinessProbe: { tcpSocket: { port: 80 } } }),
      ],
      ...flags,
    );
    await app.admin.api.patch(app.placed(configMap("settings")), { data: { theirs: "1" } });
    const statusOf = async (manifest) => (await app.get(manifest)).status;
    await eventually(async () => {
      expect((await statusOf(claim("data"))).phase).toBe("Bound");
      expect((await statusOf(deployment("web"))).readyReplicas).toBe(2);
      expect((await statusOf(api())).observedGeneration).toBeDefined();
    });
    const specs = await specsIn(app);
    const planned = await deployAsShown(app, [...same, ...changed], { wait: true, forceConflicts: false });
    return { ...app, planned, specs };
  });

  test("are adopted as they are: no rollout, and the replicas stay", async () => {
    const app = await adopted();
    expect(app.planned.changes.map(({ op }) => op)).toEqual([...same, ...changed].map(() => "adopt"));
    expect(changeOf(app.planned, "migrate").handover.managers).toEqual([manager]);
    expect(await specsIn(app)).toEqual(app.specs);
    for (const { metadata } of await Promise.all(same.map(app.get))) {
      expect(metadata.annotations?.[LAST_APPLIED]).toBeUndefined();
      expect(metadata.managedFields.map((entry) => entry.manager)).not.toContain(manager);
    }
  });

  test("lose the fields that the manifests drop, and keep those of others", async () => {
    const { get } = await adopted();
    const [settings, password, address, workload] = await Promise.all(changed.map(get));
    expect(settings.data).toEqual({ kept: "2", theirs: "1" });
    expect(settings.metadata.labels.old).toBeUndefined();
    expect(password.data).toEqual({ kept: base64("first value") });
    expect(address.spec.ports).toMatchObject([{ port: 80, targetPort: 80 }]);
    expect(containerOf(workload).env).toEqual(env("KEPT"));
    expect(containerOf(workload).readinessProbe.tcpSocket).toBeUndefined();
    expect(workload.spec.strategy).toEqual({ type: "Recreate" });
  });

  test("are then unchanged", async () => {
    const { proxied } = await adopted();
    await expectSettled(await proxied(), [...same, ...changed]);
  });
});

test.concurrent("a kubectl apply over the app's own object is undone", async (context) => {
  const app = await setUpWithTools(context);
  await app.deploy([configMap("settings")]);
  await app.kubectlApply([configMap("settings", { key: "hotfix" })]);
  const plan = await deployAsShown(app, [configMap("settings")]);
  expect(opsOf(plan)).toEqual(["update ConfigMap/settings"]);
  expect((await app.get(configMap("settings"))).data).toEqual({ key: "value" });
});

test.concurrent("an object with only a name, and so no managedFields, is adopted", async (context) => {
  const app = await setUpWithTools(context, { proxy: true });
  await app.admin.api.create(app.placed(configMap("bare", {})));
  expect(opsOf(await deployAsShown(app, [configMap("bare")]))).toEqual(["adopt ConfigMap/bare"]);
  await expectSettled(app, [configMap("bare")]);
});
