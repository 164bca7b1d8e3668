import { connect } from "@davit/kube";
import { podSpec, samples, sharedCluster } from "@davit/testkit";
import { describe, test } from "vitest";
import { descendantsOf, diagnose } from "../src/index.ts";
import { hopelessPod } from "../src/pods/hopeless.ts";
import { bySelector, currentRevision } from "../src/pods/current.ts";

const currentPodsOf = async (cluster, workload) =>
  (await currentRevision(workload, bySelector(cluster, workload))).pods;

const { deployment, statefulSet, job, object } = samples;
const admin = sharedCluster();
const daemonSet = (name, options) => ({ ...deployment(name, options), kind: "DaemonSet" });
const ownerOf = ({ apiVersion, kind, metadata: { name, uid } }) => ({ apiVersion, kind, name, uid });
const withMain = (fields, more) => ({
  containers: [{ ...podSpec("ready").containers[0], ...fields }],
  ...more,
});
const mountsSecret = withMain(
  { volumeMounts: [{ name: "v", mountPath: "/v" }] },
  { volumes: [{ name: "v", secret: { secretName: "db" } }] },
);

/** Each try costs several requests, and what it reads is cached for a second anyway. */
const poll = ({ expect }, read) => expect.poll(read, { interval: 250 });

async function setUp({ onTestFinished }, options = {}) {
  const namespace = await admin.createNamespace();
  const proxy = options.proxy ? await admin.startProxy() : undefined;
  const cluster = await connect({ kubeconfig: (proxy ?? admin).kubeconfig });
  onTestFinished(async () => {
    cluster.close();
    await proxy?.stop();
  });
  return {
    cluster,
    proxy,
    namespace,
    make: (manifest) => admin.api.apply({ ...manifest, metadata: { ...manifest.metadata, namespace } }),
    hopeless: (workload, since) => async () => hopelessPod(cluster, await admin.api.get(workload), since),
    diagnosis: (workload) => async () => diagnose(cluster, await admin.api.get(workload)),
    refuse: (ending) => proxy.intercept(({ path }) => (path.endsWith(ending) ? { status: 403 } : undefined)),
  };
}

describe.concurrent("hopelessPod", () => {
  test.for([
    ["a bad image", { behaviour: "unpullable" }, { type: "bad-image", container: "main" }],
    [
      "a crashing init container",
      { pod: { initContainers: [{ ...podSpec("crashing").containers[0], name: "init" }] } },
      { type: "crash-loop", container: "init" },
    ],
    [
      "a missing ConfigMap in the environment",
      { pod: withMain({ envFrom: [{ configMapRef: { name: "db" } }] }) },
      { type: "missing-config", message: 'configmap "db" not found' },
    ],
    ["a missing mounted Secret", { pod: mountsSecret }, { type: "missing-config", reason: "FailedMount" }],
  ])("finds %s", async ([, options, trouble], context) => {
    const { make, hopeless } = await setUp(context);
    const web = await make(deployment("web", options));
    await poll(context, hopeless(web)).toMatchObject({ ...trouble, pod: { kind: "Pod" } });
  });

  test.for([
    ["Deployment", deployment, {}],
    ["recreated Deployment", deployment, { strategy: { type: "Recreate" } }],
    ["StatefulSet", statefulSet, {}],
    ["DaemonSet", daemonSet, {}],
  ])("never blames an old pod for the rollout of a %s that fixes it", async ([, kind, spec], context) => {
    const { cluster, make, hopeless } = await setUp(context);
    const broken = await make(kind("web", { behaviour: "crashing", spec }));
    await poll(context, hopeless(broken)).toMatchObject({ type: "crash-loop" });
    const [old] = await currentPodsOf(cluster, await admin.api.get(broken));
    await admin.api.patch(old, { metadata: { finalizers: ["example.com/linger"] } });

    const fixed = await make(kind("web", { behaviour: "unschedulable", spec }));
    context.expect(await hopelessPod(cluster, fixed)).toBeUndefined();
    await poll(context, async () => (await admin.api.get(fixed)).status.observedGeneration).toBe(2);
    context.expect(await hopeless(fixed)()).toBeUndefined();
    await admin.api.patch(old, { metadata: { finalizers: null } });
  });

  test("ignores crashes from before the deploy", async (context) => {
    const { make, hopeless } = await setUp(context);
    const web = await make(deployment("web", { behaviour: "crashing" }));
    await poll(context, hopeless(web, { sinceMs: Date.now() - 60_000 })).toBeDefined();
    context.expect(await hopeless(web, { sinceMs: Date.now() + 60_000 })()).toBeUndefined();
  });

  test("ignores the kubelet's complaint about a Secret that has come since", async (context) => {
    const { cluster, make, hopeless } = await setUp(context);
    const web = await make(deployment("web", { pod: mountsSecret }));
    await poll(context, hopeless(web)).toBeDefined();
    const [stuck] = await currentPodsOf(cluster, web);
    await make(samples.secret("db"));
    await poll(context, () => hopelessPod(cluster, stuck)).toBeUndefined();
  });

  test("leaves a Job's retries to the Job", async (context) => {
    const { make, hopeless, diagnosis } = await setUp(context);
    const options = { behaviour: "failing", pod: { restartPolicy: "OnFailure" }, spec: { backoffLimit: 99 } };
    const migrate = await make(job("migrate", options));
    await poll(context, diagnosis(migrate)).toMatchObject({ pods: [{ reason: "CrashLoopBackOff" }] });
    context.expect(await hopeless(migrate)()).toBeUndefined();
  });

  test("shares its lists between workloads, outlives one caller's abort, and bears a refusal", async (context) => {
    const { cluster, proxy, make, refuse } = await setUp(context, { proxy: true });
    const workloads = await Promise.all(["a", "b", "c"].map((name) => make(deployment(name))));
    refuse("/pods");
    const first = new AbortController();
    const calls = workloads.map((one, index) =>
      hopelessPod(cluster, one, index ? {} : { signal: first.signal }),
    );
    first.abort("stop");
    context
      .expect(await Promise.all(calls.map((call) => call.catch(String))))
      .toEqual(["stop", undefined, undefined]);
    context.expect(proxy.requests).toHaveLength(2);
  });
});

describe.concurrent("diagnose", () => {
  test("shows one of several crashing pods, with its last lines and warnings", async (context) => {
    const { make, namespace, diagnosis, refuse } = await setUp(context, { proxy: true });
    const pod = podSpec("crashing", { script: "seq 50; echo '\u001b[31mno\rdatabase'; exit 3" });
    const web = await make(deployment("web", { pod, spec: { replicas: 2 } }));
    // A pod that has yet to crash would be shown too.
    const crashing = {
      status: { containerStatuses: [{ state: { waiting: { reason: "CrashLoopBackOff" } } }] },
    };
    await poll(context, () => admin.api.list("v1", "Pod", { namespace })).toMatchObject([crashing, crashing]);
    await poll(context, diagnosis(web)).toMatchObject({
      pods: [
        { container: "main", reason: "CrashLoopBackOff", message: context.expect.stringMatching(/code 3/) },
      ],
      events: [{ ref: { kind: "Pod" }, reason: "BackOff" }],
    });
    const { logs } = (await diagnosis(web)()).pods[0];
    context.expect([logs.length, ...logs.slice(-2)]).toEqual([20, "50", "no database"]);

    refuse("/log");
    refuse("/events");
    context.expect(await diagnosis(web)()).toMatchObject({ pods: [{ logs: [] }], events: [] });
  });

  test.for([
    [
      "a failed Job",
      job("a", { pod: podSpec("failing", { logs: ["bad"] }) }),
      { reason: "Error", logs: ["bad"] },
    ],
    ["a slow Job", job("a", { pod: podSpec("running", { logs: ["step 1"] }) }), { logs: ["step 1"] }],
    ["a missing mount", deployment("a", { pod: mountsSecret }), { reason: "FailedMount", logs: [] }],
    ["a pod without a node", deployment("a", { behaviour: "unschedulable" }), { reason: "Unschedulable" }],
    [
      "a pod that is not ready",
      deployment("a", { pod: podSpec("unready", { logs: ["warming up"] }) }),
      { reason: "NotReady", logs: ["warming up"] },
    ],
  ])("explains %s", async ([, manifest, pod], context) => {
    const { make, diagnosis } = await setUp(context);
    await poll(context, diagnosis(await make(manifest))).toMatchObject({ pods: [pod] });
  });

  test("shows the ReplicaSet's warning if no pod can be made", async (context) => {
    const { make, diagnosis } = await setUp(context);
    const web = await make(deployment("web", { pod: { serviceAccountName: "absent" } }));
    const events = [{ ref: { kind: "ReplicaSet" }, reason: "FailedCreate" }];
    await poll(context, diagnosis(web)).toMatchObject({ pods: [], events });
  });

  test("gives what it has when it is aborted", async (context) => {
    const { cluster, make } = await setUp(context);
    const web = await make(deployment("web"));
    context
      .expect(await diagnose(cluster, web, { signal: AbortSignal.abort() }))
      .toEqual({ pods: [], events: [] });
  });
});

describe.concurrent("descendantsOf", () => {
  const lines = (families) =>
    families.flatMap(({ live, children }) => [live.kind, ...lines(children).map((line) => ` ${line}`)]);

  test("costs two lists for any number of Deployments, and leaves out what is forbidden", async (context) => {
    const { cluster, proxy, make, refuse } = await setUp(context, { proxy: true });
    const roots = await Promise.all([deployment("a"), deployment("b"), samples.configMap("c")].map(make));
    await make(deployment("stranger"));
    const tree = async () => lines(await descendantsOf(cluster, roots));
    const whole = ["Deployment", " ReplicaSet", "  Pod", "Deployment", " ReplicaSet", "  Pod", "ConfigMap"];
    await poll(context, tree).toEqual(whole);
    proxy.reset();
    refuse("/pods");
    context.expect(await tree()).toEqual(whole.filter((line) => line !== "  Pod"));
    context.expect(proxy.requests).toHaveLength(2);
  });

  test("goes through custom resources of other kinds, and ends at a cycle", async (context) => {
    const { cluster, make, diagnosis } = await setUp(context);
    const crds = [samples.crd(), samples.crd()];
    context.onTestFinished(() => Promise.all(crds.map((crd) => admin.api.delete(crd))));
    await Promise.all(crds.map((crd) => admin.api.create(crd)));
    const ownedBy = (owner) => ({ name: "db", ownerReferences: [ownerOf(owner)] });
    const top = await make(samples.widget(crds[0], "db"));
    const middle = await make(samples.widget(crds[1], ownedBy(top)));
    await make(statefulSet(ownedBy(middle), { behaviour: "unpullable" }));
    await make(object(top.apiVersion, "Widget", ownedBy(middle)));

    const tree = () =>
      cluster.discover({ refresh: true }).then(() => descendantsOf(cluster, [top]).then(lines));
    await poll(context, tree).toEqual(["Widget", " Widget", "  StatefulSet", "   Pod"]);
    await poll(context, diagnosis(top)).toMatchObject({ pods: [{ container: "main" }] });
  });
});
