import { arrayAt, cached, kindOf, type Resource, stringAt } from "@davit/core";
import {
  judgeConnectorTasks,
  judgeManualSync,
  judgeSingleNode,
  judgeSuspendStep,
  judgeSyncedVersion,
  judgeUpdated,
  judgeValid,
} from "./judges.ts";
import type { KindRule } from "./kind-rule.ts";
import { judgeRollout } from "./rollout.ts";
import { judgeAdmission, judgeListeners, judgePolicy, judgeRoute } from "./routes.ts";

const READY: KindRule = { ready: ["Ready"] };
const STATIC: KindRule = { static: () => true };
const UNMANAGED = ["@eck.k8s.elastic.co/managed=false", "spec.count=0"];
const GREEN: KindRule = { paused: UNMANAGED, ready: ["status.health=green"] };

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
    "Gateway|X?ListenerSet",
    "gateway.networking.(?:x-)?k8s.io",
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
  [
    "Workflow",
    "argoproj.io",
    { ...run("phase", "Succeeded", "Failed|Error"), paused: ["spec.suspend"], judge: judgeSuspendStep },
  ],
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
      paused: [
        "@strimzi.io/pause-reconciliation=true",
        "@strimzi.io/rebalance-template=true",
        "ReconciliationPaused|ProposalReady|Stopped|Unmanaged",
      ],
      judge: judgeConnectorTasks,
      waiting: ["NotReady", "status.connectorStatus.connector.state=FAILED"],
      ...READY,
    },
  ],
  [
    "Cluster",
    "postgresql.cnpg.io",
    {
      paused: [
        "@cnpg.io/reconciliationLoop=disabled",
        '@cnpg.io/fencedInstances=.*".*',
        "cnpg.io/hibernation",
        "status.phase=Waiting for user action",
      ],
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
  ["DatabaseCluster", "everest.percona.com", { paused: ["spec.paused"], ready: ["status.status=ready"] }],
  [
    ".*Cluster|PerconaServer(?:MongoDB|MySQL)",
    "*.percona.com",
    { paused: ["status.state=paused"], ready: ["status.state=ready"] },
  ],
  [
    "Elasticsearch",
    "elasticsearch.k8s.elastic.co",
    {
      paused: UNMANAGED,
      failed: ["status.phase=Invalid"],
      judge: judgeSingleNode,
      ready: ["status.health=green", "status.phase=Ready"],
    },
  ],
  ["Kibana|ApmServer|Beat|Agent|EnterpriseSearch|ElasticMapsServer", "*.k8s.elastic.co", GREEN],
  [
    "Logstash",
    "logstash.k8s.elastic.co",
    { paused: UNMANAGED, waiting: ["status.health=red|yellow"], ready: ["status.availableNodes"] },
  ],
  [
    "RabbitmqCluster",
    "rabbitmq.com",
    {
      paused: ["@rabbitmq.com/pauseReconciliation=true", "spec.replicas=0"],
      waiting: ["ReconcileSuccess|ClusterAvailable=False"],
      ready: ["AllReplicasReady"],
    },
  ],
  [".*", "rabbitmq.com", READY],

  [
    "Provider|Configuration|Function",
    "pkg.crossplane.io",
    { paused: ["Synced=False/ReconcilePaused"], waiting: ["Installed=False"], ready: ["Healthy"] },
  ],
  ["CompositeResourceDefinition", "apiextensions.crossplane.io", { ready: ["Established"] }],
  // What is left to the conventions here has no `Ready`.
  [".*", "*(?:pkg|apiextensions|ops|protection|secrets).crossplane.io", {}],
  [".*ProviderConfig(?:Usage)?|StoreConfig", "*.(?:crossplane|upbound).io", {}],
  [
    ".*",
    "*.(?:crossplane|upbound).io",
    { paused: ["Synced=False/ReconcilePaused"], waiting: ["Synced|LastAsyncOperation=False"], ...READY },
  ],
  ["IAMRoleSelector", "services.k8s.aws", STATIC],
  [
    ".*",
    "*services.k8s.aws",
    {
      failed: ["ACK.Terminal"],
      waiting: ["Ready=False", "ACK.Recoverable"],
      ready: ["Ready|ACK.ResourceSynced|ACK.Adopted"],
    },
  ],
  ["ConfigConnector.*", "core.cnrm.cloud.google.com", { ready: ["status.healthy"] }],
  [".*", "*core.cnrm.cloud.google.com", {}],
  [".*", "*.cnrm.cloud.google.com", { paused: ["@cnrm.cloud.google.com/actuation-mode=Paused"], ...READY }],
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
    { paused: ["spec.paused", "spec.replicas=0"], waiting: ["Reconciled=False"], ready: ["Available"] },
  ],
  [".*", "monitoring.coreos.com", STATIC],
  ["EventType", "eventing.knative.dev", {}],
  [".*", "(?:serving|eventing|sources|messaging|flows|sinks|operator).knative.dev", READY],

  ["Build", "build.openshift.io", run("phase", "Complete", "Failed|Error|Cancelled")],
  ["Route", "route.openshift.io", { judge: judgeAdmission }],
  [
    "DeploymentConfig",
    "apps.openshift.io",
    {
      paused: ["spec.paused", "spec.replicas=0"],
      failed: ["Progressing=False/ProgressDeadlineExceeded|RolloutCancelled"],
      judge: judgeUpdated,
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
    paused: ["spec.paused", "@cluster.x-k8s.io/paused", "Paused"],
    failed: ["status.phase=Failed"],
    waiting: ["Ready|Available=False|Unknown", "RollingOut"],
    judge: judgeUpdated,
    ready: [`status.phase=${phase}`],
  };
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
