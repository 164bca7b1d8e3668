import { podSpec, samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { status } from "../src/index.ts";
import { shared } from "./shared-support.ts";
import { failureOf, opsOf, proxied, setUp, uniqueName } from "./support.ts";
import { balancer, giveAddress, start, timedOutWaiting, watchesOf } from "./waiting-support.ts";
import { annotated, cleanUp, setUpFor } from "./writing-support.ts";

const { claim, configMap, crd, deployment, job, object, service, statefulSet } = samples;
const unready = { behaviour: "unready" };

describe.concurrent("built-in kinds", () => {
  test("each workload is waited for until its pods are ready, by one watch for its kind", async (context) => {
    const app = await setUpFor(context, { proxy: true });
    const { template } = deployment("controller", unready).spec;
    const workloads = [
      deployment("deployment", unready),
      deployment("second", unready),
      statefulSet("stateful", unready),
      { ...deployment("daemon", unready), kind: "DaemonSet" },
      { ...deployment("replicas", unready), kind: "ReplicaSet" },
      object("v1", "ReplicationController", "controller", { spec: { template } }),
      object("v1", "Pod", { name: "pod", labels: { app: "pod" } }, { spec: podSpec("unready") }),
      job("job", { behaviour: "running", labels: { app: "job" } }),
    ];
    const names = workloads.map(({ metadata }) => metadata.name);
    const run = start(app, [...workloads, configMap("settings"), service("web")]);
    for (const name of names) await run.untilWaitingFor(name);
    expect(await status(app.cluster, { app: "shop" })).toMatchObject({ ready: false });
    expect(run.steps().filter((step) => step.startsWith("ready"))).toEqual([]);

    await app.admin.releasePods({ namespace: app.namespace, count: names.length });
    await run.done;
    expect(run.steps()).toEqual(expect.arrayContaining(names.map((name) => `ready ${name}`)));
    expect(await status(app.cluster, { app: "shop" })).toMatchObject({ ready: true });
    expect(watchesOf(app)).toHaveLength(7);
  });

  test("a LoadBalancer is waited for until it has an address", async (context) => {
    const app = await setUpFor(context);
    const run = start(app, [balancer("web")]);
    await run.untilWaitingFor("web");
    await giveAddress(app, "web");
    await run.done;
    expect(run.steps()).toEqual(["applied web", "ready web"]);
  });

  test("what is meant to stand still is ready", async (context) => {
    const app = await setUpFor(context);
    const jobTemplate = { spec: job("nightly").spec };
    const { applied } = await app.deploy([
      deployment("paused", { ...unready, spec: { paused: true } }),
      deployment("none", { ...unready, spec: { replicas: 0 } }),
      job("suspended", { spec: { suspend: true } }),
      object("batch/v1", "CronJob", "nightly", { spec: { schedule: "0 0 31 2 *", jobTemplate } }),
    ]);
    expect(applied).toHaveLength(4);
  });
});

describe.concurrent("a CRD", () => {
  const definition = crd();
  const instance = samples.widget(definition, "w");
  const installed = shared(async (context) => {
    const app = { ...(await setUp(context)), ...context };
    cleanUp(app, definition);
    await app.deploy([instance, definition], { wait: false });
    return app;
  });

  test("is waited for until it is served, even with wait: false", async () => {
    expect(await (await installed()).get(instance)).toBeDefined();
  });

  test("whose name is taken fails", async () => {
    const app = await installed();
    const clashing = {
      ...definition,
      metadata: { name: `gadgets.${definition.spec.group}` },
      spec: { ...definition.spec, names: { kind: "Widget", plural: "gadgets" } },
    };
    cleanUp(app, clashing);
    const error = await failureOf(app.deploy([definition, clashing]));
    expect(error.problems).toMatchObject([{ code: "NOT_READY", ref: clashing.metadata }]);
  });
});

describe.concurrent("claims", () => {
  const storageClass = (name, fields) =>
    object("storage.k8s.io/v1", "StorageClass", name, { provisioner: "example.com/disk", ...fields });
  const consumer = object("v1", "Pod", "web", {
    spec: { ...podSpec("ready"), volumes: [{ name: "data", persistentVolumeClaim: { claimName: "data" } }] },
  });

  test("one that binds at once is bound before its user is written", async (context) => {
    const app = await setUpFor(context);
    const name = uniqueName("immediate");
    cleanUp(app, storageClass(name));
    const run = start(app, [consumer, claim("data", { storageClassName: name })]);
    await run.untilWaitingFor("data");
    expect(run.steps()).toEqual(["applied data"]);
    await app.admin.api.create(storageClass(name));
    // The volume controller looks at a claim again when it changes, and otherwise only after 15 s.
    await app.admin.api.patch(app.placed(claim("data")), { metadata: { annotations: { poke: "1" } } });
    await run.done;
    expect(run.steps()).toEqual(["applied data", "ready data", "applied web", "ready web"]);
  });

  test.for([
    ["an administrator", undefined],
    ["a user who may not read its class", { clusterRole: "edit" }],
  ])("one that waits for its first consumer blocks nothing, for %s", async ([_who, user], context) => {
    const app = await setUpFor(context, { user });
    const name = uniqueName("late");
    cleanUp(
      app,
      await app.admin.api.create(storageClass(name, { volumeBindingMode: "WaitForFirstConsumer" })),
    );
    const resources = [
      consumer,
      ...["data", "unused"].map((claimName) => claim(claimName, { storageClassName: name })),
    ];
    await app.deploy(resources);
    expect((await app.get(claim("data"))).status.phase).toBe("Bound");
    expect((await app.get(claim("unused"))).status.phase).toBe("Pending");

    const { deploy, proxy } = await proxied(app);
    await deploy(resources);
    expect(proxy.writes()).toEqual([]);
  });

  test("nor does one that names such a class in the old annotation", async (context) => {
    const app = await setUpFor(context);
    const name = uniqueName("late");
    const late = storageClass(name, { volumeBindingMode: "WaitForFirstConsumer" });
    cleanUp(app, late);
    const data = claim(annotated("data", { "volume.beta.kubernetes.io/storage-class": name }));
    expect((await app.deploy([late, data])).applied).toHaveLength(2);
  });
});

describe.concurrent("failures", () => {
  test("a failed Job fails the deploy, and the next one too", async (context) => {
    const app = await setUpFor(context);
    const resources = [job("migrate", { behaviour: "failing" })];
    const problem = {
      code: "NOT_READY",
      ref: { name: "migrate" },
      message: expect.stringMatching(/backoff ?limit/i),
    };
    expect((await failureOf(app.deploy(resources))).problems).toMatchObject([problem]);
    expect((await failureOf(app.deploy(resources))).problems).toMatchObject([problem]);
  });

  test("a rollout past its deadline fails the deploy, and the fix is not failed for it", async (context) => {
    const app = await setUpFor(context);
    const broken = deployment("web", { behaviour: "unpullable", spec: { progressDeadlineSeconds: 1 } });
    const error = await failureOf(app.deploy([broken]));
    expect(error.problems).toMatchObject([
      { code: "NOT_READY", message: expect.stringMatching(/deadline/i) },
    ]);
    await app.deploy([deployment("web", { spec: { progressDeadlineSeconds: 600 } })]);
    expect((await app.get(broken)).status).toMatchObject({ updatedReplicas: 1, availableReplicas: 1 });
  });

  test("an object that is deleted during the wait fails the deploy", async (context) => {
    const app = await setUpFor(context);
    const run = start(app, [balancer("web")]);
    await run.untilWaitingFor("web");
    await app.admin.api.delete(app.placed(balancer("web")));
    expect((await failureOf(run.done)).problems).toMatchObject([
      { code: "NOT_READY", message: expect.stringContaining("deleted") },
    ]);
  });

  test("an object that loses its label during the wait is still waited for", async (context) => {
    const app = await setUpFor(context);
    const run = start(app, [balancer("web")]);
    await run.untilWaitingFor("web");
    await app.admin.api.patch(app.placed(balancer("web")), { metadata: { labels: null } });
    await giveAddress(app, "web");
    await run.done;
    expect(run.steps()).toEqual(["applied web", "ready web"]);
  });
});

describe.concurrent("not waiting", () => {
  test("wait: false neither watches nor holds back dependants", async (context) => {
    const app = await setUpFor(context, { proxy: true });
    const after = annotated("settings", { "config.kubernetes.io/depends-on": "/Service/web" });
    const run = start(app, [configMap(after), balancer("web")], { wait: false });
    await run.done;
    expect(run.steps()).toEqual(["applied web", "applied settings"]);
    expect(watchesOf(app)).toEqual([]);
  });

  test("an annotation exempts one object", async (context) => {
    const app = await setUpFor(context);
    const run = start(app, [
      balancer(annotated("ours", { "davit.dev/wait": "false" })),
      balancer(annotated("theirs", { "kapp.k14s.io/disable-wait": "" })),
      balancer("web"),
    ]);
    await run.untilWaitingFor("web");
    await giveAddress(app, "web");
    await run.done;
    expect(run.steps().filter((step) => step.startsWith("ready"))).toEqual(["ready web"]);
  });
});

test.concurrent.for(["watch", "list"])("a user who may not %s still waits", async (verb, context) => {
  const verbs = ["get", "list", "watch", "create", "patch"].filter((other) => other !== verb);
  const rules = [
    { apiGroups: [""], resources: ["services"], verbs },
    { apiGroups: [""], resources: ["configmaps"], verbs: ["*"] },
  ];
  const app = await setUpFor(context, { user: { rules }, proxy: true });
  const run = start(app, [balancer("web")]);
  const refusals = () =>
    app.proxy.requests.filter(({ status, path }) => status === 403 && path.includes("/services"));
  await run.untilWaitingFor("web");
  await app.poll(refusals).not.toEqual([]);
  await giveAddress(app, "web");
  await run.done;
  expect(run.steps()).toEqual(["applied web", "ready web"]);
  expect(refusals()).toHaveLength(1);
});

test("an unchanged but unready app is waited for without a write, and a timeout says for what", async (context) => {
  const direct = await setUpFor(context);
  const resources = [balancer("web")];
  await direct.deploy(resources, { wait: false });
  const app = { ...direct, ...(await proxied(direct)) };
  const { problems } = await timedOutWaiting((options) => app.deploy(resources, options));
  expect(problems).toMatchObject([{ code: "TIMEOUT" }, { code: "NOT_READY", ref: { name: "web" } }]);

  const run = start(app, resources);
  await run.untilWaitingFor("web");
  await giveAddress(app, "web");
  expect(opsOf((await run.done).plan)).toEqual([]);
  expect(run.steps()).toEqual(["ready web"]);
  expect(app.proxy.writes()).toEqual([]);
});
