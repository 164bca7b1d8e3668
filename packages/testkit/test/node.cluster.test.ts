import { describe, test } from "vitest";
import { podSpec, samples, sharedCluster } from "../src/index.ts";

const cluster = sharedCluster();
const { api } = cluster;
const labels = { app: "a" };
const simulated = (await api.list("v1", "Node")).some(({ metadata }) => metadata.name === "simulated-node");

async function create(apiVersion, kind, spec, namespace) {
  const metadata = { name: "a", namespace: namespace ?? (await cluster.createNamespace()) };
  return api.create({ apiVersion, kind, metadata, spec });
}
const workload = (kind, spec, more = {}) =>
  create("apps/v1", kind, {
    selector: { matchLabels: labels },
    template: { metadata: { labels }, spec },
    ...more,
  });
const job = (spec, more = {}) => create("batch/v1", "Job", { backoffLimit: 0, template: { spec }, ...more });
const statusOf = (ref) => async () => (await api.get(ref))?.status;
const conditionsOf = (ref) => async () =>
  (await statusOf(ref)())?.conditions?.filter(({ status }) => status === "True").map(({ type }) => type) ??
  [];
const podStatus = (owner) => async () => (await api.list("v1", "Pod", owner.metadata))[0]?.status;
const reasons = (owner) => async () =>
  (await api.list("v1", "Event", owner.metadata)).map(({ reason }) => reason);

describe.concurrent("workloads", () => {
  test.for([
    ["Deployment", { replicas: 2 }, { replicas: 2, updatedReplicas: 2, availableReplicas: 2 }],
    ["StatefulSet", { replicas: 2 }, { updatedReplicas: 2, availableReplicas: 2 }],
    ["DaemonSet", {}, { updatedNumberScheduled: 1, numberAvailable: 1 }],
  ])("a %s becomes ready and rolls out a change", async ([kind, spec, ready], { expect }) => {
    const object = await workload(kind, podSpec("ready"), spec);
    await expect.poll(statusOf(object)).toMatchObject(ready);
    await api.patch(object, { spec: { template: { metadata: { annotations: { v: "2" } } } } });
    await expect.poll(statusOf(object)).toMatchObject({ ...ready, observedGeneration: 2 });
    await api.delete(object);
    await expect.poll(podStatus(object)).toBeUndefined();
  });

  test("an unready pod stays so until it is released", async ({ expect }) => {
    const object = await workload("Deployment", podSpec("unready"));
    await expect.poll(podStatus(object)).toMatchObject({ containerStatuses: [{ ready: true }] });
    expect((await podStatus(object)()).conditions).toContainEqual(
      expect.objectContaining({ type: "Ready", status: "False" }),
    );
    await cluster.releasePods(object.metadata);
    await expect.poll(statusOf(object)).toMatchObject({ availableReplicas: 1 });
  });

  const waiting = (reason) => [{ ready: false, state: { waiting: { reason } } }];
  test.for([
    ["crashing", { phase: "Running", containerStatuses: waiting("CrashLoopBackOff") }, "BackOff"],
    ["unpullable", { phase: "Pending", containerStatuses: waiting("ImagePullBackOff") }, "Failed"],
    ["unschedulable", { phase: "Pending", conditions: [{ reason: "Unschedulable" }] }, "FailedScheduling"],
  ])(
    "a pod that is %s says so in its status and an event",
    async ([behaviour, status, reason], { expect }) => {
      const object = await workload("Deployment", podSpec(behaviour));
      await expect.poll(podStatus(object)).toMatchObject(status);
      await expect.poll(reasons(object)).toContain(reason);
      await api.apply({
        apiVersion: "apps/v1",
        kind: "Deployment",
        metadata: { name: "a", namespace: object.metadata.namespace },
        spec: { replicas: 0 },
      });
      await expect.poll(podStatus(object)).toBeUndefined();
    },
  );

  test("a crashing init container keeps the others from starting", async ({ expect }) => {
    const initContainers = [{ ...podSpec("crashing").containers[0], name: "init" }];
    const object = await workload("Deployment", { ...podSpec("ready"), initContainers });
    await expect.poll(podStatus(object)).toMatchObject({
      phase: "Pending",
      initContainerStatuses: waiting("CrashLoopBackOff"),
      containerStatuses: waiting("PodInitializing"),
    });
  });
});

describe.concurrent("Jobs", () => {
  test.for([
    ["succeeding", "Complete"],
    ["failing", "Failed"],
  ])("a %s one ends as %s", async ([behaviour, condition], { expect }) => {
    await expect.poll(conditionsOf(await job(podSpec(behaviour)))).toContain(condition);
  });

  test("one that restarts on failure runs into its back-off limit", async ({ expect }) => {
    const object = await job({ ...podSpec("failing"), restartPolicy: "OnFailure" }, { backoffLimit: 2 });
    await expect.poll(conditionsOf(object)).toContain("Failed");
  });

  test("a running one ends with the code that the test gives it", async ({ expect }) => {
    const object = await job(podSpec("running"));
    await cluster.releasePods({ namespace: object.metadata.namespace, exitCode: 3 });
    await expect
      .poll(podStatus(object), { timeout: 80_000 })
      .toMatchObject({ phase: "Failed", containerStatuses: [{ state: { terminated: { exitCode: 3 } } }] });
  });

  test("a finished one goes when its TTL ends", async ({ expect }) => {
    const object = await job(podSpec("succeeding"), { ttlSecondsAfterFinished: 0 });
    await expect.poll(() => api.get(object)).toBeUndefined();
  });
});

describe.concurrent("storage", () => {
  const request = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };
  const consumer = {
    ...podSpec("ready"),
    volumes: [{ name: "a", persistentVolumeClaim: { claimName: "a" } }],
  };

  async function lateClaim(provisioner) {
    const name = await cluster.createNamespace();
    const storageClass = { apiVersion: "storage.k8s.io/v1", kind: "StorageClass", metadata: { name } };
    await api.create({ ...storageClass, provisioner, volumeBindingMode: "WaitForFirstConsumer" });
    return create("v1", "PersistentVolumeClaim", { ...request, storageClassName: name }, name);
  }

  test("a StatefulSet's claim gets a volume, which goes when the claim does", async ({ expect }) => {
    const volumeClaimTemplates = [{ metadata: { name: "data" }, spec: request }];
    const object = await workload("StatefulSet", podSpec("ready"), { volumeClaimTemplates });
    await expect.poll(statusOf(object)).toMatchObject({ availableReplicas: 1 });
    const [claim] = await api.list("v1", "PersistentVolumeClaim", object.metadata);
    const volume = { apiVersion: "v1", kind: "PersistentVolume", metadata: { name: claim.spec.volumeName } };
    expect(await statusOf(volume)()).toMatchObject({ phase: "Bound" });
    await api.delete(object);
    await api.delete(claim);
    await expect.poll(() => api.get(volume)).toBeUndefined();
  });

  test("a claim can wait for its first consumer", async ({ expect }) => {
    // kind's provisioner. The simulated node stands in for any.
    const claim = await lateClaim("rancher.io/local-path");
    await expect.poll(reasons(claim)).toContain("WaitForFirstConsumer");
    expect(await statusOf(claim)()).toEqual({ phase: "Pending" });
    const pod = await createPod(claim.metadata.namespace);
    await expect.poll(conditionsOf(pod)).toContain("Ready");
    expect(await statusOf(claim)()).toMatchObject({ phase: "Bound" });
  });

  test("such a claim takes an existing volume that is large enough", async ({ expect }) => {
    const claim = await lateClaim("kubernetes.io/no-provisioner");
    const { namespace } = claim.metadata;
    for (const storage of ["1G", "2Gi"]) {
      await api.create({
        apiVersion: "v1",
        kind: "PersistentVolume",
        metadata: { name: `${namespace}-${storage.toLowerCase()}` },
        spec: {
          storageClassName: namespace,
          accessModes: request.accessModes,
          capacity: { storage },
          hostPath: { path: `/tmp/${namespace}` },
        },
      });
    }
    await createPod(namespace);
    await expect.poll(statusOf(claim)).toMatchObject({ phase: "Bound", capacity: { storage: "2Gi" } });
  });

  async function createPod(namespace) {
    // The server refuses a pod until a controller has made this.
    await api.apply(samples.serviceAccount({ name: "default", namespace }));
    return create("v1", "Pod", consumer, namespace);
  }
});

test("a LoadBalancer gets an address (simulated node only)", async ({ expect, skip }) => {
  skip(!simulated, "kind has no load balancer");
  const service = await create("v1", "Service", { type: "LoadBalancer", ports: [{ port: 80 }] });
  await expect
    .poll(statusOf(service))
    .toMatchObject({ loadBalancer: { ingress: [{ ip: expect.any(String) }] } });
  await api.delete(service);
});
