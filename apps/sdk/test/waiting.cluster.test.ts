import { podSpec, samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { status } from "../src/index.ts";
import { eventually } from "./guard-support.ts";
import { failureOf, opsOf, uniqueName } from "./support.ts";
import { start, watchesOf } from "./waiting-support.ts";
import { annotated, cleanUp, setUpFor } from "./writing-support.ts";

const { claim, configMap, crd, deployment, job, object, service, statefulSet } = samples;
const unready = { behaviour: "unready" };
const release = ({ admin, namespace }, options) => admin.releasePods({ namespace, ...options });

describe.concurrent("built-in kinds", () => {
  test("each workload is waited for until its pods are ready, by one watch for its kind", async (context) => {
    const app = await setUpFor(context);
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

    await release(app, { count: names.length });
    await run.done;
    expect(run.steps()).toEqual(expect.arrayContaining(names.map((name) => `ready ${name}`)));
    expect(await status(app.cluster, { app: "shop" })).toMatchObject({ ready: true });
    expect(watchesOf(app)).toHaveLength(7);
  });

  test("a LoadBalancer is waited for until it has an address", async (context) => {
    const app = await setUpFor(context);
    const balancer = service("web", { type: "LoadBalancer", loadBalancerClass: "example.com/manual" });
    const run = start(app, [balancer]);
    await run.untilWaitingFor("web");
    const address = { status: { loadBalancer: { ingress: [{ hostname: "web.example.com" }] } } };
    await app.admin.api.patch(app.placed(balancer), address, { subresource: "status" });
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
      object("batch/v1", "CronJob", "nightly", { spec: { schedule: "0 0 1 1 *", jobTemplate } }),
    ]);
    expect(applied).toHaveLength(4);
  });

  test("a CRD whose name is taken fails", async (context) => {
    const app = await setUpFor(context);
    const first = crd();
    const names = { kind: "Widget", plural: "gadgets" };
    const clashing = {
      ...first,
      metadata: { name: `gadgets.${first.spec.group}` },
      spec: { ...first.spec, names },
    };
    cleanUp(app, first, clashing);
    await app.deploy([first]);
    const error = await failureOf(app.deploy([first, clashing]));
    expect(error.problems).toMatchObject([{ code: "NOT_READY", ref: clashing.metadata }]);
  });
});

describe.concurrent("claims", () => {
  const storageClass = (name, fields) =>
    object("storage.k8s.io/v1", "StorageClass", name, { provisioner: "example.com/disk", ...fields });
  const consumer = deployment("web", {
    pod: { volumes: [{ name: "data", persistentVolumeClaim: { claimName: "data" } }] },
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

    app.proxy.reset();
    await app.deploy(resources);
    expect(app.proxy.writes()).toEqual([]);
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
    const run = start(app, [deployment("web", unready)]);
    await run.untilWaitingFor("web");
    await app.admin.api.delete(app.placed(deployment("web")));
    expect((await failureOf(run.done)).problems).toMatchObject([
      { code: "NOT_READY", message: expect.stringContaining("deleted") },
    ]);
  });

  test("an object that loses its label during the wait is still waited for", async (context) => {
    const app = await setUpFor(context);
    const run = start(app, [deployment("web", unready)]);
    await run.untilWaitingFor("web");
    await app.admin.api.patch(app.placed(deployment("web")), { metadata: { labels: null } });
    await release(app);
    await run.done;
    expect(run.steps()).toEqual(["applied web", "ready web"]);
  });
});

describe.concurrent("an unchanged but unready app", () => {
  test("is waited for without a write, and a timeout says for what", async (context) => {
    const app = await setUpFor(context);
    const resources = [deployment("web", unready)];
    await app.deploy(resources, { wait: false });
    app.proxy.reset();
    // On a busy machine the time may be up before the wait has begun.
    await eventually(async () => {
      const { problems } = await failureOf(app.deploy(resources, { timeoutMs: 500 }));
      expect(problems).toMatchObject([{ code: "TIMEOUT" }, { code: "NOT_READY", ref: { name: "web" } }]);
    });

    const run = start(app, resources);
    await run.untilWaitingFor("web");
    await release(app);
    expect(opsOf((await run.done).plan)).toEqual([]);
    expect(run.steps()).toEqual(["ready web"]);
    expect(app.proxy.writes()).toEqual([]);
  });
});

describe.concurrent("not waiting", () => {
  test("wait: false neither watches nor holds back dependants", async (context) => {
    const app = await setUpFor(context);
    const after = annotated("settings", { "config.kubernetes.io/depends-on": "apps/Deployment/web" });
    const run = start(app, [configMap(after), deployment("web", unready)], { wait: false });
    await run.done;
    expect(run.steps()).toEqual(["applied web", "applied settings"]);
    expect(watchesOf(app)).toEqual([]);
  });

  test("wait: false still waits for a CRD to be served", async (context) => {
    const app = await setUpFor(context);
    const definition = crd();
    cleanUp(app, definition);
    await app.deploy([samples.widget(definition, "w"), definition], { wait: false });
    expect(await app.get(samples.widget(definition, "w"))).toBeDefined();
  });

  test("an annotation exempts one object", async (context) => {
    const app = await setUpFor(context);
    const run = start(app, [
      deployment(annotated("ours", { "davit.dev/wait": "false" }), unready),
      deployment(annotated("theirs", { "kapp.k14s.io/disable-wait": "" }), unready),
      deployment("web"),
    ]);
    await run.done;
    expect(run.steps().filter((step) => step.startsWith("ready"))).toEqual(["ready web"]);
  });
});

test.concurrent.for(["watch", "list"])("a user who may not %s still waits", async (verb, context) => {
  const verbs = ["get", "list", "watch", "create", "patch"].filter((other) => other !== verb);
  const rules = [
    { apiGroups: ["apps"], resources: ["deployments"], verbs },
    { apiGroups: [""], resources: ["configmaps"], verbs: ["*"] },
  ];
  const app = await setUpFor(context, { user: { rules } });
  const run = start(app, [deployment("web", unready)]);
  await run.untilWaitingFor("web");
  await release(app);
  await run.done;
  expect(run.steps()).toEqual(["applied web", "ready web"]);
  expect(
    app.proxy.requests.filter(({ status, path }) => status === 403 && path.includes("/deployments")),
  ).toHaveLength(1);
});
