import { arrayAt, cached, kindOf, numberAt, type Resource, stringAt, valueAt } from "@davit/core";
import { conditionsOf, describe, findCondition } from "../conditions.ts";
import { awaitingController, isBehind } from "../generation.ts";
import { paused, progressing, ready } from "../verdict.ts";
import type { KindRule } from "./kind-rule.ts";
import { judgeRollout } from "./rollout.ts";
import { judgeAdmission, judgeListeners, judgePolicy, judgeRoute } from "./routes.ts";

const READY: KindRule = { ready: ["Ready"] };
const STATIC: KindRule = { static: () => true };
const GREEN: KindRule = { ready: ["status.health=green"] };

const run = (field: string, succeeded: string, failed: string): KindRule => ({
  runsOnce: true,
  failed: [`status.${field}=${failed}`],
  ready: [`status.${field}=${succeeded}`],
});

/** Kinds as a pattern, their API group, in which `*` is any part, and their rule. The first row that fits counts. */
const TABLE: readonly (readonly [kinds: string, group: string, rule: KindRule])[] = [
  [".*Route", "gateway.networking.k8s.io", { judge: judgeRoute }],
  [".*Policy", "gateway.networking.k8s.io", { judge: judgePolicy }],
  ["GatewayClass", "gateway.networking.k8s.io", { ready: ["Accepted"] }],
  [
    "Gateway|ListenerSet",
    "gateway.networking.k8s.io",
    { waiting: ["Accepted|ResolvedRefs=False"], judge: judgeListeners, ready: ["Programmed|Ready"] },
  ],

  [
    "Rollout",
    "argoproj.io",
    {
      paused: ["spec.paused"],
      failed: [
        "status.phase=Degraded",
        "InvalidSpec",
        "Progressing=False/RolloutAborted|ProgressDeadlineExceeded",
      ],
      judge: judgeRollout,
    },
  ],
  ["Workflow", "argoproj.io", { ...run("phase", "Succeeded", "Failed|Error"), paused: ["spec.suspend"] }],
  ["AnalysisRun|Experiment", "argoproj.io", run("phase", "Successful", "Failed|Error|Inconclusive")],
  ["CronWorkflow", "argoproj.io", { waiting: ["SpecError|SubmissionError"], ready: [] }],
  [
    "Application",
    "argoproj.io",
    {
      paused: ["status.health.status=Suspended"],
      waiting: ["status.operationState.phase=Running|Terminating"],
      judge: judgeManualSync,
      ready: ["status.health.status=Healthy", "status.sync.status=Synced"],
    },
  ],
  [
    "ApplicationSet",
    "argoproj.io",
    { waiting: ["ErrorOccurred|RolloutProgressing"], ready: ["ResourcesUpToDate"] },
  ],
  ["EventBus|EventSource|Sensor", "argoproj.io", { waiting: [".*=False"], ready: ["Deployed"] }],
  [".*Template|AppProject", "argoproj.io", STATIC],
  [
    "PipelineRun|TaskRun",
    "tekton.dev",
    { runsOnce: true, failed: ["Succeeded=False"], ready: ["Succeeded"] },
  ],

  [
    "CertificateRequest",
    "cert-manager.io",
    { failed: ["Denied|InvalidRequest", "Ready=False/Failed"], ...READY },
  ],
  [".*", "cert-manager.io", READY],
  ["Bundle", "trust.cert-manager.io", { ready: ["Synced"] }],
  ["ExternalSecret|PushSecret", "external-secrets.io", { judge: judgeSyncedVersion, ...READY }],
  [".*", "external-secrets.io", READY],
  ["SealedSecret", "bitnami.com", { failed: ["Synced=False"], ready: ["Synced"] }],
  ["Scaled.*", "keda.sh", { paused: ["Paused"], waiting: ["Fallback"], ...READY }],

  ["KafkaNodePool", "kafka.strimzi.io", STATIC],
  [
    ".*",
    "kafka.strimzi.io",
    {
      paused: ["ReconciliationPaused|ProposalReady|Stopped"],
      waiting: ["NotReady", "status.connectorStatus.connector.state=FAILED"],
      ...READY,
    },
  ],
  [
    "Cluster",
    "postgresql.cnpg.io",
    {
      paused: ["cnpg.io/hibernation", "status.phase=Waiting for user action"],
      ready: ["status.phase=Cluster in healthy state"],
      waiting: ["Ready=False"],
    },
  ],
  ["Database|Publication|Subscription", "postgresql.cnpg.io", { ready: ["status.applied"] }],
  ["Backup", "postgresql.cnpg.io", run("phase", "completed", "failed")],
  [
    "postgresql",
    "acid.zalan.do",
    {
      failed: ["status.PostgresClusterStatus=CreateFailed|UpdateFailed|Invalid"],
      ready: ["status.PostgresClusterStatus=Running"],
    },
  ],
  [".*Backup|.*Restore", "*.percona.com", run("state", "ready|Succeeded", "error|rejected|Failed|Error")],
  [
    ".*Cluster|PerconaServer(?:MongoDB|MySQL)",
    "*.percona.com",
    { paused: ["status.state=paused"], ready: ["status.state=ready"] },
  ],
  [
    "Elasticsearch",
    "elasticsearch.k8s.elastic.co",
    {
      failed: ["status.phase=Invalid"],
      judge: judgeSingleNode,
      ready: ["status.health=green", "status.phase=Ready"],
    },
  ],
  ["Kibana|ApmServer|Beat|Agent|EnterpriseSearch|ElasticMapsServer", "*.k8s.elastic.co", GREEN],
  [
    "Logstash",
    "logstash.k8s.elastic.co",
    { waiting: ["status.health=red|yellow"], ready: ["status.availableNodes"] },
  ],
  [
    "RabbitmqCluster",
    "rabbitmq.com",
    { waiting: ["ReconcileSuccess|ClusterAvailable=False"], ready: ["AllReplicasReady"] },
  ],
  [".*", "rabbitmq.com", READY],

  [
    "Provider|Configuration|Function",
    "pkg.crossplane.io",
    { waiting: ["Installed=False"], ready: ["Healthy"] },
  ],
  ["CompositeResourceDefinition", "apiextensions.crossplane.io", { ready: ["Established"] }],
  // What is left to the conventions here has no `Ready`.
  [".*", "*(?:pkg|apiextensions|ops|protection|secrets).crossplane.io", {}],
  [".*Config|.*ConfigUsage", "*.(?:crossplane|upbound).io", {}],
  [
    ".*",
    "*.(?:crossplane|upbound).io",
    { paused: ["Synced=False/ReconcilePaused"], waiting: ["Synced|LastAsyncOperation=False"], ...READY },
  ],
  [
    ".*",
    "*.services.k8s.aws",
    {
      failed: ["ACK.Terminal"],
      waiting: ["Ready=False", "ACK.Recoverable"],
      ready: ["Ready|ACK.ResourceSynced"],
    },
  ],
  ["ConfigConnector.*", "core.cnrm.cloud.google.com", { ready: ["status.healthy"] }],
  [".*", "*core.cnrm.cloud.google.com", {}],
  [".*", "*.cnrm.cloud.google.com", READY],
  [
    "ManagedCertificate",
    "networking.gke.io",
    {
      failed: ["status.certificateStatus=ProvisioningFailedPermanently"],
      ready: ["status.certificateStatus=Active"],
    },
  ],

  ["Alert|Provider", "notification.toolkit.fluxcd.io", {}],
  [
    ".*",
    "*.toolkit.fluxcd.io",
    {
      static: (live) =>
        live.kind === "HelmRepository" &&
        stringAt(live, ["spec", "type"]) === "oci" &&
        !arrayAt(live, ["status", "conditions"])[0],
      paused: ["spec.suspend"],
      failed: ["Stalled"],
      waiting: ["Reconciling"],
      ...READY,
    },
  ],
  [
    "Prometheus|PrometheusAgent|Alertmanager|ThanosRuler",
    "monitoring.coreos.com",
    { paused: ["spec.paused"], waiting: ["Reconciled=False"], ready: ["Available"] },
  ],
  [".*", "monitoring.coreos.com", STATIC],
  [".*", "(?:serving|eventing|sources|messaging|flows|sinks|operator).knative.dev", READY],

  ["Route", "route.openshift.io", { judge: judgeAdmission }],
  [
    "DeploymentConfig",
    "apps.openshift.io",
    {
      paused: ["spec.paused", "spec.replicas=0"],
      failed: ["Progressing=False/ProgressDeadlineExceeded|RolloutCancelled"],
      ready: ["Progressing=True/NewReplicationControllerAvailable", "Available"],
    },
  ],
  [
    "Volume(?:Group)?Snapshot(?:Content)?",
    "*snapshot.storage.k8s.io",
    { waiting: ["status.error"], ready: ["status.readyToUse"] },
  ],

  [".*Template|ClusterClass", "*cluster.x-k8s.io", {}],
  ["Cluster", "cluster.x-k8s.io", machines("Provisioned")],
  ["Machine|MachineDeployment", "cluster.x-k8s.io", machines("Running")],
  ["MachinePool", "cluster.x-k8s.io", machines("Running|Scaling")],
  ["MachineHealthCheck", "cluster.x-k8s.io", { waiting: ["RemediationAllowed=False"], ready: [] }],
  [
    "ClusterResourceSet",
    "addons.cluster.x-k8s.io",
    { waiting: ["ResourcesApplied=False"], ready: ["status.observedGeneration"] },
  ],
  [
    ".*",
    "controlplane.cluster.x-k8s.io",
    {
      paused: ["Paused"],
      waiting: ["status.failureMessage", "status.ready=false", ".*Updating|RollingOut"],
      ready: ["Ready|Available"],
    },
  ],
  ["NodePool|NodeClaim", "karpenter.sh", READY],

  [
    "Canary",
    "flagger.app",
    {
      paused: ["spec.suspend", "status.phase=Waiting|WaitingPromotion"],
      ready: ["status.phase=Initialized|Succeeded"],
    },
  ],
  ["HTTPProxy", "projectcontour.io", { judge: judgeValid, ready: ["status.currentStatus=valid"] }],
  ["ExtensionService", "projectcontour.io", { ready: ["Valid"] }],
];

function machines(phase: string): KindRule {
  return {
    paused: ["spec.paused", "Paused"],
    failed: ["status.phase=Failed"],
    waiting: ["Ready|Available=False", "RollingOut"],
    ready: [`status.phase=${phase}`],
  };
}

/** Without automated sync, an Application waits for a person. */
function judgeManualSync(live: Resource) {
  const automated = valueAt(live, ["spec", "syncPolicy", "automated"]);
  const isManual = automated === undefined || valueAt(automated, ["enabled"]) === false;
  const isOutOfSync = stringAt(live, ["status", "sync", "status"]) === "OutOfSync";
  return isManual && isOutOfSync ? paused("out of sync, and only synced by hand") : undefined;
}

/** The version starts with the generation that was synced. */
function judgeSyncedVersion(live: Resource, generation: number | undefined) {
  const [synced] = /^\d+(?=-)/.exec(stringAt(live, ["status", "syncedResourceVersion"]) ?? "") ?? [];
  const hasFault = conditionsOf(live).some(({ status }) => status === "False");
  return synced && !hasFault && isBehind(Number(synced), generation) ? awaitingController() : undefined;
}

/** One node has nowhere to put its replicas, so it is yellow for good. */
function judgeSingleNode(live: Resource) {
  const nodes = arrayAt(live, ["spec", "nodeSets"]).reduce<number>(
    (sum, set) => sum + (numberAt(set, ["count"]) ?? 0),
    0,
  );
  const is = (field: string, value: string) => stringAt(live, ["status", field]) === value;
  return nodes === 1 && is("phase", "Ready") && is("health", "yellow")
    ? ready("yellow, with its one node")
    : undefined;
}

function judgeValid(live: Resource, generation: number | undefined) {
  const valid = findCondition(live, "Valid");
  if (isBehind(valid?.observedGeneration, generation)) return awaitingController();
  return valid?.status === "False" ? progressing(describe(valid)) : undefined;
}

const rules = new Map<string, KindRule | null>();

export function kindRuleOf(resource: Resource): KindRule | undefined {
  const key = kindOf(resource);
  const fits = ([kinds, group]: (typeof TABLE)[number]) =>
    new RegExp(
      `^(?:${kinds.replaceAll(".*", "\\w*")})\\.${group.replaceAll(".", "\\.").replace("*", ".*")}$`,
    ).test(key);
  return cached(rules, key, () => TABLE.find(fits)?.[2] ?? null) ?? undefined;
}
