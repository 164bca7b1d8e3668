import { describe, test } from "vitest";
import { podSpec, samples, sharedCluster } from "../src/index.ts";

const cluster = sharedCluster();
const { api } = cluster;

async function createPod(spec) {
  const namespace = await cluster.createNamespace();
  const template = { metadata: { labels: { app: "a" } }, spec };
  // Through a controller, which waits for the namespace's ServiceAccount.
  await api.create(samples.deployment({ name: "a", namespace }, { spec: { template } }));
  const pod = async () => (await api.list("v1", "Pod", { namespace }))[0];
  return {
    namespace,
    state: async () => (await pod())?.status.containerStatuses?.[0].state,
    warnings: async () =>
      (await api.list("v1", "Event", { namespace }))
        .filter(({ type }) => type === "Warning")
        .map(({ reason, message }) => [reason, message].join(": ")),
    log: async (query = "") =>
      api.request("GET", `/api/v1/namespaces/${namespace}/pods/${(await pod()).metadata.name}/log?${query}`),
  };
}

const withContainer = (fields, more = {}) => {
  const spec = podSpec("ready");
  return { ...spec, containers: [{ ...spec.containers[0], ...fields }], ...more };
};

describe.concurrent("logs", () => {
  test("hold what the script prints, and can be read from the end", async ({ expect }) => {
    const pod = await createPod(
      podSpec("ready", { logs: ["a; b"], script: 'echo "c" && seq 2; sleep 86400' }),
    );
    await expect.poll(() => pod.log()).toBe("a; b\nc\n1\n2\n");
    expect(await pod.log("tailLines=2&timestamps=true")).toMatch(/^\S+\.\d{9}Z 1\n\S+ 2\n$/);
    expect(await pod.log("sinceTime=2999-01-01T00:00:00Z")).toBe("");
    await expect(pod.log("previous=true")).rejects.toMatchObject({ status: 400 });
  });

  test("of a crashed run are kept", async ({ expect }) => {
    const pod = await createPod(podSpec("crashing", { logs: ["no database"] }));
    await expect.poll(() => pod.log("previous=true")).toBe("no database\n");
  });

  test("are refused before the container has started", async ({ expect }) => {
    const pod = await createPod(podSpec("unpullable"));
    await expect.poll(pod.state).toMatchObject({ waiting: { reason: "ImagePullBackOff" } });
    await expect(pod.log()).rejects.toMatchObject({ status: 400 });
  });
});

describe.concurrent("configuration", () => {
  const mounting = (source) =>
    withContainer(
      { volumeMounts: [{ name: "v", mountPath: "/v" }] },
      { volumes: [{ name: "v", ...source }] },
    );

  test.for([
    [
      "a Secret in the environment",
      withContainer({ envFrom: [{ secretRef: { name: "late" } }] }),
      ["CreateContainerConfigError", 'Failed: Error: secret "late" not found'],
      samples.secret,
    ],
    [
      "a mounted ConfigMap",
      mounting({ configMap: { name: "late" } }),
      [
        "ContainerCreating",
        'FailedMount: MountVolume.SetUp failed for volume "v" : configmap "late" not found',
      ],
      samples.configMap,
    ],
  ])("a pod waits for %s", async ([, spec, [reason, warning], make], { expect }) => {
    const pod = await createPod(spec);
    await expect.poll(pod.state).toMatchObject({ waiting: { reason } });
    await expect.poll(pod.warnings).toContain(warning);
    await api.create(make({ name: "late", namespace: pod.namespace }));
    await expect.poll(pod.state).toHaveProperty("running");
  });

  test("a pod starts without what is optional", async ({ expect }) => {
    const pod = await createPod(mounting({ secret: { secretName: "absent", optional: true } }));
    await expect.poll(pod.state).toHaveProperty("running");
  });
});
