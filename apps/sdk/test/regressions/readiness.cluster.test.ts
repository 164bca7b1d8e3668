import { setTimeout as sleep } from "node:timers/promises";
import { podSpec, samples, sharedCluster } from "@davit/testkit";
import { beforeAll, describe, expect, test } from "vitest";
import { status, waitUntilReady } from "../../src/index.ts";
import { eventually } from "../guard-support.ts";
import { failureOf, folderWith, opsOf, proxied, setUp } from "../support.ts";
import { shared } from "../shared-support.ts";
import { balancer, timedOutWaiting } from "../waiting-support.ts";
import { containers, setUpFor } from "../writing-support.ts";

// Exit 0, pruning and hooks rest on "ready".

const { configMap, crd, deployment, job, object, secret, widget } = samples;

/** Another project's kind, with no operator. The tests of this file are the only ones that have it. */
async function installKind(kind, group) {
  const { api } = sharedCluster();
  const { spec, ...definition } = crd({ group });
  const names = { kind, plural: `${kind.toLowerCase()}s` };
  await api.apply({
    ...definition,
    metadata: { name: `${names.plural}.${group}` },
    spec: { ...spec, names },
  });
  // This waits until the kind is served.
  await api.list(`${group}/v1`, kind);
  return (named, fields = {}) => object(`${group}/v1`, kind, named, { spec: fields });
}

const READY = {
  name: "Ready",
  type: "string",
  jsonPath: '.status.conditions[?(@.type=="Ready")].status',
  description: "Is it?",
};
const STATE = { name: "State", type: "string", jsonPath: ".spec.state" };

/** A kind that davit has no rule for, with one printer column in each version. */
function kindWith(columns) {
  const definition = crd({ versions: Object.keys(columns) });
  for (const version of definition.spec.versions) version.additionalPrinterColumns = [columns[version.name]];
  return definition;
}

const unknown = kindWith({ v1: STATE });
const described = kindWith({ v1: READY, v1beta1: { ...STATE, description: "As wanted" } });
beforeAll(async () => {
  const { api } = sharedCluster();
  for (const definition of [unknown, described]) await api.create(definition);
  // This waits until the kind is served.
  for (const { spec } of [unknown, described]) await api.list(`${spec.group}/v1`, "Widget");
  return () => Promise.all([unknown, described].map((definition) => api.delete(definition)));
});

const report = (app, manifest, fields) =>
  app.admin.api.patch(app.placed(manifest), { status: fields }, { subresource: "status" });

/** Starts a deploy, and resolves once it waits for the object with this name. */
async function waitingFor(app, name, resources, options) {
  const events = [];
  const done = app.deploy(resources, { ...options, onEvent: (event) => events.push(event) });
  const isWaiting = () => events.some(({ type, ref }) => type === "waiting" && ref.name === name);
  await Promise.race([
    eventually(() => expect(isWaiting()).toBe(true)),
    done.then(() => expect.unreachable("It did not wait.")),
  ]);
  return { done, events };
}

test("a custom resource with no status is waited for if its CRD shows a Ready column, also by a user who may not read CRDs", async () => {
  const rules = [{ apiGroups: [described.spec.group], resources: ["widgets"], verbs: ["*"] }];
  const app = await setUp({ user: { clusterRole: "edit", rules } });
  const input = [widget(described, "w")];
  // The second deploy has nothing to write.
  for (const _ of [1, 2]) {
    const { problems } = await timedOutWaiting((options) => app.deploy(input, options));
    expect(problems.at(-1)).toMatchObject({
      message: expect.stringMatching(/fill in Ready/),
      hint: expect.stringMatching(/guesses by convention.*healthCheckExprs/),
    });
  }
  expect((await status(app.cluster, { app: "shop" })).objects[0].state).toBe("progressing");
  await timedOutWaiting((options) => waitUntilReady(app.cluster, input, options));

  const { done } = await waitingFor(app, "w", input);
  await report(app, input[0], { observedGeneration: 1 });
  await report(app, input[0], { conditions: [{ type: "Ready", status: "True" }] });
  await done;
});

describe.concurrent("pods", () => {
  test("the deploy that renews a pull Secret outlasts the old back-off, and the old deadline", async (context) => {
    const app = await setUpFor(context);
    const input = (token) => [
      secret("pull", { token }),
      deployment("web", {
        pod: { ...containers({ image: "private.test/app:1" }), imagePullSecrets: [{ name: "pull" }] },
        spec: { progressDeadlineSeconds: 1 },
      }),
    ];
    await app.deploy(input("expired"), { wait: false });
    const seldom = { interval: 300 };
    // The making of the pod is progress, which would start the deadline anew.
    const overdue = expect.objectContaining({ reason: "ProgressDeadlineExceeded" });
    await app
      .poll(async () => (await app.get(deployment("web"))).status, seldom)
      .toMatchObject({ updatedReplicas: 1, conditions: expect.arrayContaining([overdue]) });
    const { objects } = await status(app.cluster, { app: "shop" });
    expect(objects.map(({ state }) => state)).toContain("failed");
    const { plan } = await app.deploy(input("fresh"), { graceMs: 400, atomic: true });
    expect(opsOf(plan)).toEqual(["update Secret/pull"]);
  });

  // An app each: two waits would share their lists of pods and events, which stand for longer than this grace.
  test.for(["busy.test", "slow.test"])("a pull from %s is not hopeless", async (host, context) => {
    const app = await setUpFor(context);
    const input = [deployment("web", { pod: containers({ image: `${host}/app:1` }) })];
    expect((await app.deploy(input, { graceMs: 400 })).applied).toHaveLength(1);
  });

  test("a crash is not hopeless until the rest of the app has started", async (context) => {
    const app = await setUpFor(context);
    const input = [
      deployment("db", { behaviour: "unready" }),
      deployment("web", { pod: podSpec("crashing") }),
    ];
    const { done, events } = await waitingFor(app, "web", input, { graceMs: 400 });
    const failure = failureOf(done);
    await app.poll(() => events.map(({ message }) => message).join()).toContain("; pod web-");
    // The crash has been seen, and now outlasts the grace.
    await sleep(1000);
    expect(events.filter(({ type }) => type === "failed")).toEqual([]);
    await app.admin.releasePods({ namespace: app.namespace });
    expect((await failure).message).toMatch(/Deployment\/web .* cannot succeed/);
  });
});

describe.concurrent("a hook after the install", () => {
  test("of Helm's does not start before all else is written", async (context) => {
    const app = await setUpFor(context);
    const input = [
      balancer("db"),
      configMap({ name: "late", annotations: { "argocd.argoproj.io/sync-wave": "1" } }),
      job({ name: "smoke", annotations: { "helm.sh/hook": "post-install" } }),
    ];
    const stop = new AbortController();
    const { done } = await waitingFor(app, "db", input, { graceMs: 200, signal: stop.signal });
    // Several times the grace, with no progress.
    await sleep(1000);
    stop.abort();
    const { result } = await failureOf(done);
    expect(result.applied.map(({ ref }) => ref.name)).toEqual(["db"]);
  });

  const needed = (annotations) => [
    deployment("web", { pod: containers({ envFrom: [{ secretRef: { name: "made" } }] }) }),
    secret({ name: "made", annotations }),
    job({ name: "setup", annotations }),
  ];

  test("of Helm's that the pods need starts once they make no progress", async (context) => {
    const app = await setUpFor(context);
    const { applied } = await app.deploy(needed({ "helm.sh/hook": "post-install" }), { graceMs: 1000 });
    expect(applied.map(({ ref }) => ref.name)).toEqual(["web", "made", "setup"]);
  });

  test("of Argo CD's that the pods need does not start", async (context) => {
    const app = await setUpFor(context);
    const failing = app.deploy(needed({ "argocd.argoproj.io/hook": "PostSync" }), { graceMs: 1000 });
    expect((await failureOf(failing)).message).toContain("cannot succeed");
  });
});

describe.concurrent("an Argo Rollout", () => {
  test("is waited for before pruning, and once it is paused keeps what its old pods use", async (context) => {
    const app = await setUpFor(context);
    const rollout = await installKind("Rollout", "argoproj.io");
    const using = (name) => containers({ envFrom: [{ configMapRef: { name } }] });
    const input = (name) => [
      configMap(name),
      rollout("web", { replicas: 5, template: { spec: using(name) } }),
    ];
    await app.deploy(input("old"), { wait: false });
    await app.admin.api.create(app.placed(object("v1", "Pod", "stable", { spec: using("old") })));
    const available = { conditions: [{ type: "Available", status: "True" }], updatedReplicas: 1 };
    await report(app, rollout("web"), { ...available, observedGeneration: "2", phase: "Progressing" });

    const { done, events } = await waitingFor(app, "web", input("new"));
    await report(app, rollout("web"), { phase: "Paused", pauseConditions: [{ reason: "CanaryPauseStep" }] });
    expect((await done).held.map(({ ref }) => ref.name)).toEqual(["old"]);
    expect(events.find(({ type }) => type === "warning").problem.message).toMatch(
      /Rollout\/web .* paused.*1 of 5/,
    );
  });
});

describe.concurrent("a custom resource with no status is not waited for", () => {
  test("for a column of its spec, whatever that is called", async (context) => {
    const app = await setUpFor(context);
    const input = [{ ...widget(described, "w"), apiVersion: `${described.spec.group}/v1beta1` }];
    expect((await app.deploy(input)).applied).toHaveLength(1);
  });

  test("if no column shows a status, which takes one request to find out", async (context) => {
    const direct = await setUpFor(context);
    const input = ["a", "b", "c"].map((name) => widget(unknown, name));
    await direct.deploy(input);
    const { deploy, proxy } = await proxied(direct);
    await deploy(input);
    expect(proxy.requests.filter(({ path }) => path.includes("/widgets/"))).toHaveLength(1);
  });
});

describe.concurrent("healthCheckExprs", () => {
  const config = (expressions) => ({
    apiVersion: "davit.dev/v1",
    kind: "Config",
    healthCheckExprs: [{ apiVersion: `${unknown.spec.group}/v9`, kind: "Widget", ...expressions }],
  });

  test("decide, in a deploy and in the status afterwards", async (context) => {
    const app = await setUpFor(context);
    const input = [
      config({ failed: "status.mood == 'bad'", current: "status.mood == 'good'" }),
      widget(unknown, "w"),
    ];
    const { done } = await waitingFor(app, "w", input);
    await report(app, input[1], { mood: "good", phase: "Pending" });
    await done;
    await report(app, input[1], { mood: "bad" });
    expect((await status(app.cluster, { app: "shop" })).objects[0].state).toBe("failed");
    expect((await failureOf(app.deploy(input))).message).toContain("failed is true");
  });

  test("one that is invalid is an error with its line, before any write", async (context) => {
    const app = await setUpFor(context);
    const text = `apiVersion: davit.dev/v1\nkind: Config\nhealthCheckExprs:\n  - apiVersion: a.example.com/v1\n    current: "status.a =="\n`;
    const files = [await folderWith({ "config.yaml": text, "a.yaml": [configMap("a")] }, context)];
    const { problems } = await failureOf(app.deploy(undefined, { files }));
    expect(problems).toMatchObject([{ code: "INVALID_CONFIG", source: { line: 5 } }]);
    expect(await app.recorded()).toBeUndefined();
  });
});

describe.concurrent("a hook", () => {
  const argo = (name, policy) => ({
    name,
    annotations: { "argocd.argoproj.io/hook": "PreSync", "argocd.argoproj.io/hook-delete-policy": policy },
  });

  const workflows = shared(() => installKind("Workflow", "argoproj.io"));

  test.for(["HookSucceeded", "BeforeHookCreation"])(
    "that is a Workflow with %s runs to its end, each time",
    async (policy, context) => {
      const app = await setUpFor(context);
      const hook = (await workflows())(argo("migrate", policy));
      const uids = new Set();
      for (const key of ["1", "2"]) {
        const { done } = await waitingFor(app, "migrate", [hook, configMap("a", { key })]);
        uids.add((await report(app, hook, { phase: "Running" })).metadata.uid);
        expect((await app.get(configMap("a")))?.data.key).not.toBe(key);
        await report(app, hook, { phase: "Succeeded" });
        await done;
      }
      expect(uids.size).toBe(2);
      expect((await app.get(hook)) === undefined).toBe(policy === "HookSucceeded");
    },
  );

  test("of an unknown kind is deleted once it has said that it succeeded, and never for its silence", async (context) => {
    const app = await setUpFor(context);
    const hook = widget(unknown, argo("migrate", "HookSucceeded"));
    await app.deploy([hook, configMap("a", { key: "1" })], { graceMs: 300 });
    const [silent] = await app.uids(hook);
    expect(silent).toBeDefined();

    const { done, events } = await waitingFor(app, "migrate", [hook, configMap("a", { key: "2" })]);
    await app.poll(() => events).toContainEqual(expect.objectContaining({ type: "applied", op: "recreate" }));
    await report(app, hook, { phase: "Draining" });
    await app.poll(() => events.at(-1).message).toContain("Draining");
    await report(app, hook, { phase: "Succeeded" });
    expect((await done).deleted).toMatchObject([{ name: "migrate" }]);
  });

  test("that is a suspended Job is waited for until it has run", async (context) => {
    const app = await setUpFor(context);
    const hook = job(argo("migrate", "HookSucceeded"), { spec: { suspend: true } });
    const { done } = await waitingFor(app, "migrate", [hook, configMap("a")]);
    await app.admin.api.patch(app.placed(hook), { spec: { suspend: false } });
    expect((await done).deleted).toMatchObject([{ name: "migrate" }]);
  });
});
