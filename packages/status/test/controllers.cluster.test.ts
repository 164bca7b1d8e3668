import { podSpec, samples, sharedCluster } from "@davit/testkit";
import { expect, it, vi } from "vitest";
import { readiness } from "../src/index.ts";
import { verdict } from "./objects.ts";

const cluster = sharedCluster();
const { api } = cluster;
const labels = { app: "web" };

const inNamespace = (namespace, apiVersion, kind, spec) => ({
  apiVersion,
  kind,
  metadata: { name: "web", namespace },
  spec,
});
const workload = (namespace, kind, behaviour, spec = {}) =>
  inNamespace(namespace, "apps/v1", kind, {
    selector: { matchLabels: labels },
    template: { metadata: { labels }, spec: podSpec(behaviour) },
    ...spec,
  });
const eventually = (assertion) => vi.waitFor(assertion, { timeout: 30_000, interval: 200 });
/** Waits for this verdict, or one that matches. */
const reaches = (object, expected) =>
  eventually(async () =>
    expect(verdict(await api.get(object))).toEqual(
      expected instanceof RegExp ? expect.stringMatching(expected) : expected,
    ),
  );

it.concurrent.each(["Deployment", "StatefulSet", "DaemonSet", "ReplicaSet"])(
  "a %s is ready when its pods are",
  async (kind) => {
    const namespace = await cluster.createNamespace();
    const object = await api.apply(workload(namespace, kind, "unready"));
    expect(readiness(object).state).toBe("progressing");
    await reaches(object, /^progressing: 0 of 1 \w+ ready$/);
    await cluster.releasePods({ namespace });
    await reaches(object, /^ready: 1 of 1/);
  },
);

it.concurrent.each([
  ["a partition", { rollingUpdate: { partition: 1 } }],
  ["OnDelete", { type: "OnDelete" }],
])("a StatefulSet does not wait for an update that %s holds back", async (_name, updateStrategy) => {
  const namespace = await cluster.createNamespace();
  const apply = (behaviour) => api.apply(workload(namespace, "StatefulSet", behaviour, { updateStrategy }));
  await reaches(await apply("ready"), /^ready/);
  await reaches(await apply("unpullable"), "ready: 1 of 1 replica ready");
});

/** Lets a rollout time out, and gives the verdict on each state of its rollback. */
async function verdictsOfRollback(type) {
  const namespace = await cluster.createNamespace();
  const apply = (behaviour, progressDeadlineSeconds, paused) =>
    api.apply(
      workload(namespace, "Deployment", behaviour, { strategy: { type }, progressDeadlineSeconds, paused }),
    );
  await reaches(await apply("ready", 600), /^ready/);
  // Now and then the controller still takes a new rollout for the complete one, and sets no deadline. A pause ends that.
  const paused = await apply("ready", 600, true);
  await eventually(async () =>
    expect((await api.get(paused)).status.conditions.map(({ reason }) => reason)).toContain(
      "DeploymentPaused",
    ),
  );
  await reaches(await apply("unpullable", 1), /^failed: progress deadline exceeded/);
  const fixed = await apply("ready", 600);
  await reaches(fixed, /^ready/);

  // Polling would miss the moment that matters, so every version since the fix is replayed.
  const query = `watch=true&timeoutSeconds=1&resourceVersion=${fixed.metadata.resourceVersion}`;
  const events = await api.request("GET", `/apis/apps/v1/namespaces/${namespace}/deployments?${query}`);
  return events
    .trim()
    .split("\n")
    .map((line) => verdict(JSON.parse(line).object));
}

it.concurrent.each(["RollingUpdate", "Recreate"])(
  "a stuck %s fails, and its rollback never does",
  async (type) => {
    const moment = "the previous rollout timed out";
    const verdicts = [];
    // The controller skips that moment in about one rollback of seventy, which then proves nothing.
    for (let round = 0; round < 3 && !verdicts.some((text) => text.includes(moment)); round++)
      verdicts.push(...(await verdictsOfRollback(type)));
    expect(verdicts.filter((text) => text.startsWith("failed"))).toEqual([]);
    expect(verdicts).toContainEqual(expect.stringContaining(moment));
  },
);

it.concurrent.each([
  ["succeeding", /^ready: completed$/],
  ["failing", /^failed: .*backoff limit/],
])("a Job with a %s pod ends that way", async (behaviour, expected) => {
  const spec = { backoffLimit: 0, template: { spec: podSpec(behaviour) } };
  const job = await api.apply(inNamespace(await cluster.createNamespace(), "batch/v1", "Job", spec));
  expect(readiness(job).state).toBe("progressing");
  await reaches(job, expected);
});

it.concurrent("a Pod says why it cannot start", async () => {
  const namespace = await cluster.createNamespace();
  // The server refuses a pod until a controller has made this.
  await api.apply(samples.serviceAccount({ name: "default", namespace }));
  const pod = await api.apply(inNamespace(namespace, "v1", "Pod", podSpec("unpullable")));
  await reaches(pod, /^progressing: container main: (ErrImagePull|ImagePullBackOff)$/);
});

it.concurrent("a CRD fails on a name that is taken, and recovers as soon as it gives that name up", async () => {
  const group = `${await cluster.createNamespace("status")}.example.com`;
  const define = (kind, shortNames) => {
    const plural = `${kind.toLowerCase()}s`;
    const schema = { openAPIV3Schema: { type: "object" } };
    return api.apply({
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: { name: `${plural}.${group}` },
      spec: {
        group,
        scope: "Namespaced",
        names: { kind, plural, shortNames },
        versions: [{ name: "v1", served: true, storage: true, schema }],
      },
    });
  };
  const first = await define("Widget", ["wd"]);
  await reaches(first, "ready: established");
  await reaches(await define("Wand", ["wd"]), 'failed: names not accepted: "wd" is already in use');
  const second = await define("Wand", ["wa"]);
  expect(readiness(second).state).toBe("progressing");
  await reaches(second, "ready: established");
  await Promise.all([api.delete(first), api.delete(second)]);
});
