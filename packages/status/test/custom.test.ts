import { describe, expect, test } from "vitest";
import { assess, readiness, runsOnce } from "../src/index.ts";

/** `Ready`, `Synced=False` or `Ready=False/Reason`, each with `@GENERATION` if it has one. */
const conditions = (...texts) => ({
  conditions: texts.map((text) => {
    const [, type, status = "True", reason, generation] = /^([^=@]+)(?:=(\w+))?(?:\/(\w+))?(?:@(\d+))?$/.exec(
      text,
    );
    return { type, status, reason, observedGeneration: generation && Number(generation) };
  }),
});
function custom(type, status, spec = {}, generation = 2) {
  const [, kind, group] = /^(\w+)\.(.+)$/.exec(type);
  return { apiVersion: `${group}/v1`, kind, metadata: { name: "x", generation }, spec, status };
}
const stateOf = (live, options) => {
  const { state, paused, failsAfterMs } = assess(live, options);
  return paused ? "paused" : failsAfterMs ? "failing" : state;
};
const seen = (status) => ({ observedGeneration: 2, ...status });

describe("the table of kinds", () => {
  const ROLLOUT = "Rollout.argoproj.io";
  const ROUTE = "HTTPRoute.gateway.networking.k8s.io";
  const rollout = (status) => ({
    observedGeneration: "2",
    replicas: 5,
    ...conditions("Available"),
    ...status,
  });
  const atStep = rollout({
    phase: "Paused",
    currentStepIndex: 0,
    pauseConditions: [{ reason: "CanaryPauseStep" }],
  });
  const steps = (pause) => ({ strategy: { canary: { steps: [{ pause }] } } });
  const parent = (name, ...texts) => ({ parentRef: { name }, ...conditions(...texts) });
  const parents = (...names) => ({ parentRefs: names.map((name) => ({ name })) });

  test.each([
    [ROLLOUT, rollout({ phase: "Progressing", updatedReplicas: 1 }), "progressing"],
    [ROLLOUT, rollout({ phase: "Healthy" }), "ready"],
    [ROLLOUT, rollout({ phase: "Degraded" }), "failed"],
    [ROLLOUT, rollout({ phase: "Degraded", observedGeneration: "1" }), "progressing"],
    [ROLLOUT, atStep, "paused", steps({})],
    [ROLLOUT, atStep, "progressing", steps({ duration: "1m" })],
    [ROLLOUT, rollout({ updatedReplicas: 5, availableReplicas: 5 }), "ready", { replicas: 5 }],
    [ROLLOUT, rollout({ updatedReplicas: 2, availableReplicas: 5 }), "progressing", { replicas: 5 }],
    ["Workflow.argoproj.io", { phase: "Running" }, "progressing"],
    ["Workflow.argoproj.io", { phase: "Error" }, "failed"],
    ["WorkflowTemplate.argoproj.io", undefined, "ready"],
    ["Application.argoproj.io", { health: { status: "Healthy" }, sync: { status: "Synced" } }, "ready"],
    ["Application.argoproj.io", { health: { status: "Missing" }, sync: { status: "OutOfSync" } }, "paused"],
    [ROUTE, undefined, "progressing", parents("a")],
    [ROUTE, undefined, "ready"],
    [ROUTE, { parents: [parent("a", "Accepted=False@2")] }, "progressing", parents("a")],
    [ROUTE, { parents: [parent("a", "Accepted@1")] }, "progressing", parents("a")],
    [ROUTE, { parents: [parent("a", "Accepted@2")] }, "progressing", parents("a", "b")],
    [
      ROUTE,
      { parents: [parent("old", "Accepted=False@1"), parent("a", "Accepted@2")] },
      "ready",
      parents("a"),
    ],
    ["ReferenceGrant.gateway.networking.k8s.io", undefined, "ready"],
    [
      "Gateway.gateway.networking.k8s.io",
      { ...conditions("Programmed@2"), listeners: [conditions("ResolvedRefs=False@2")] },
      "progressing",
    ],
    ["Certificate.cert-manager.io", conditions("Ready@1"), "progressing"],
    [
      "ExternalSecret.external-secrets.io",
      { ...conditions("Ready"), syncedResourceVersion: "1-ab" },
      "progressing",
    ],
    [
      "ExternalSecret.external-secrets.io",
      { ...conditions("Ready"), syncedResourceVersion: "2-ab" },
      "ready",
    ],
    ["Password.generators.external-secrets.io", undefined, "ready"],
    ["SealedSecret.bitnami.com", seen(conditions("Synced=False")), "failed"],
    ["ScaledObject.keda.sh", conditions("Ready=False", "Paused"), "paused"],
    ["TriggerAuthentication.keda.sh", undefined, "ready"],
    ["Kafka.kafka.strimzi.io", seen(conditions("NotReady=True/Creating")), "progressing"],
    ["KafkaNodePool.kafka.strimzi.io", seen({}), "ready"],
    ["Cluster.postgresql.cnpg.io", { phase: "Upgrading cluster", ...conditions("Ready") }, "progressing"],
    ["Cluster.postgresql.cnpg.io", conditions("Ready=False", "cnpg.io/hibernation"), "paused"],
    ["postgresql.acid.zalan.do", { PostgresClusterStatus: "UpdateFailed" }, "failing"],
    ["PerconaXtraDBCluster.pxc.percona.com", seen({ state: "paused" }), "paused"],
    ["Elasticsearch.elasticsearch.k8s.elastic.co", { phase: "Ready", health: "yellow" }, "progressing"],
    [
      "Elasticsearch.elasticsearch.k8s.elastic.co",
      { phase: "Ready", health: "yellow" },
      "ready",
      { nodeSets: [{ count: 1 }] },
    ],
    ["Bucket.s3.aws.upbound.io", conditions("Ready", "Synced=False"), "progressing"],
    ["ProviderConfig.aws.upbound.io", undefined, "ready"],
    ["Composition.apiextensions.crossplane.io", undefined, "ready"],
    ["Bucket.s3.services.k8s.aws", conditions("ACK.Terminal@2"), "failed"],
    ["Kustomization.kustomize.toolkit.fluxcd.io", { observedGeneration: -1 }, "paused", { suspend: true }],
    ["HelmRepository.source.toolkit.fluxcd.io", { observedGeneration: -1 }, "ready", { type: "oci" }],
    ["Prometheus.monitoring.coreos.com", conditions("Available=Degraded@2"), "progressing"],
    ["ServiceMonitor.monitoring.coreos.com", undefined, "ready"],
    [
      "Route.route.openshift.io",
      { ingress: [conditions("Admitted=False"), conditions("Admitted")] },
      "ready",
    ],
    [
      "DeploymentConfig.apps.openshift.io",
      seen(conditions("Available", "Progressing=True/Updated")),
      "progressing",
    ],
    ["VolumeSnapshot.snapshot.storage.k8s.io", { readyToUse: false }, "progressing"],
    ["MachineDeployment.cluster.x-k8s.io", seen({ phase: "ScalingUp" }), "progressing"],
    ["AWSMachineTemplate.infrastructure.cluster.x-k8s.io", undefined, "ready"],
    [
      "MachineDeployment.cluster.x-k8s.io",
      seen({ phase: "Running", updatedReplicas: 1 }),
      "progressing",
      { replicas: 5 },
    ],
    ["Prometheus.monitoring.coreos.com", conditions("Available=False@2"), "paused", { replicas: 0 }],
    ["ProvisionedConcurrencyConfig.lambda.aws.upbound.io", undefined, "progressing"],
    [
      "KafkaConnector.kafka.strimzi.io",
      { ...conditions("Ready"), connectorStatus: { tasks: [{ state: "FAILED" }] } },
      "progressing",
    ],
    [ROUTE, { parents: [parent("a", "ResolvedRefs@2")] }, "progressing", parents("a")],
    [
      ROUTE,
      { parents: [parent("a", "Accepted@2")] },
      "progressing",
      { parentRefs: [{ name: "a" }, { name: "a", namespace: "b" }] },
    ],
    ["Canary.flagger.app", { phase: "WaitingPromotion" }, "paused"],
    ["HTTPProxy.projectcontour.io", { currentStatus: "valid", ...conditions("Valid@1") }, "progressing"],
  ])("%s with %j is %s", (type, status, state, spec) => {
    expect(stateOf(custom(type, status, spec))).toBe(state);
  });

  test("an operator that an annotation has stopped is not waited for", () => {
    const live = custom("Kafka.kafka.strimzi.io", { observedGeneration: 1 });
    const marked = (value) => ({
      ...live,
      metadata: { ...live.metadata, annotations: { "strimzi.io/pause-reconciliation": value } },
    });
    expect(["true", "false"].map((value) => stateOf(marked(value)))).toEqual(["paused", "progressing"]);
  });

  test("a suspended Workflow has not done a hook's work", () => {
    const live = custom("Workflow.argoproj.io", { phase: "Running" }, { suspend: true });
    expect([stateOf(live), stateOf(live, { toCompletion: true })]).toEqual(["paused", "progressing"]);
  });
});

describe("conventions", () => {
  const widget = (status) => custom("Widget.example.com", status);

  test.each([
    [conditions("Ready", "Synced=False"), "progressing"],
    [conditions("Ready", "Degraded"), "progressing"],
    [conditions("Failed"), "progressing"],
    [conditions("Healthy=False"), "progressing"],
    [conditions("PodsReady=False"), "progressing"],
    [conditions("Ready", "BackupReady=False"), "ready"],
    [conditions("Configured@1"), "progressing"],
    [{ parents: [conditions("Accepted=False")] }, "progressing"],
    [{ phase: "Failed" }, "progressing"],
    [{ state: "IN_PROGRESS" }, "progressing"],
    [{ job: { state: "pending" } }, "progressing"],
    [{ phase: "Running", lastBackup: { state: "failed" } }, "ready"],
    [{ phase: "pending", ...conditions("Ready") }, "ready"],
    [{ ready: false }, "progressing"],
    [{ replicas: 3, readyReplicas: 2 }, "progressing"],
    [conditions("Progressing"), "progressing"],
    [conditions("Ready=true"), "ready"],
    [conditions("Ready", "Synced=False/ReconcilePaused"), "ready"],
    [{ phase: "Not Ready" }, "progressing"],
    [{ status: "NoErrors" }, "ready"],
    [{ phase: "Whatever" }, "ready"],
  ])("%j is %s", (status, state) => {
    expect(assess(widget(status))).toMatchObject({ state, basis: "convention" });
  });

  test("running is not enough for a task, and only an end shows that a kind runs once", () => {
    expect(stateOf(widget({ phase: "Running" }), { toCompletion: true })).toBe("progressing");
    const ends = [{ phase: "Running" }, { phase: "Succeeded" }, conditions("Complete")];
    expect(ends.map((status) => runsOnce(widget(status)))).toEqual([false, true, true]);
  });
});

describe("a rule in CEL", () => {
  const judged = (expressions, status, spec) =>
    readiness(custom("Rollout.argoproj.io", status, spec), {
      waitRules: [{ match: { type: "is" }, observedGeneration: false, conditions: [], expressions }],
    });
  const all = { inProgress: "status.a", failed: "status.b", current: "status.c" };

  test.each([
    [{ a: true, b: true, c: true }, "progressing"],
    [{ a: false, b: true, c: true }, "failed"],
    [{ a: false, b: false, c: true }, "ready"],
    [{ a: false, b: false, c: false }, "progressing"],
    [{ a: false, c: true }, "progressing"],
    [{ a: false, b: true, observedGeneration: 1 }, "progressing"],
    [undefined, "progressing"],
  ])("with %j says %s", (status, state) => {
    expect(judged(all, status).state).toBe(state);
  });

  test.each([
    "status.ready >= spec.replicas - 1 && metadata.generation == 2 && status.share < 0.75",
    "status.conditions.filter(e, e.type == 'Ready').all(e, e.status == 'True')",
    "status.?missing.orValue('none') == 'none' && !has(status.missing)",
    "sets.contains(status.zones, ['a']) && sets.intersects(status.zones, ['b', 'c']) && !sets.equivalent(status.zones, [])",
    "string(base64.decode('aGk=')) == 'hi' && base64.encode(b'hi') == 'aGk='",
    "kind.matches('(?i)^ROLL') && '.matches('.size() == 9 && kind.replace('l', '').charAt(2) == 'o'",
  ])("can say %s", (current) => {
    const status = { ready: 2, share: 0.5, zones: ["a", "b"], ...conditions("Ready") };
    expect(judged({ current }, status, { replicas: 3 })).toMatchObject({ state: "ready" });
  });
});
