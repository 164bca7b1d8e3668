import type { Resource } from "@davit/core";
import {
  explainNamespaceDeletion,
  isLoadBalancer,
  judgeApiService,
  judgeClaim,
  judgeDefinition,
  judgeService,
} from "./infrastructure.ts";
import { expiredJobOutcome, isSuspended, judgeJob, judgePod } from "./pods.ts";
import type { Readiness } from "./verdict.ts";
import { isPaused, judgeDaemonSet, judgeDeployment, judgeReplicaSet, judgeStatefulSet } from "./workloads.ts";

interface KindRule {
  /** Without one, the kind is ready once it is written. */
  readonly judge?: (live: Resource, options: { readonly toCompletion?: boolean }) => Readiness;
  /** Whether this manifest leaves anything to wait for; by default it does. */
  readonly waits?: (resource: Resource) => boolean;
  /** A better answer than "terminating", where there is one. */
  readonly terminating?: (live: Resource) => Readiness | undefined;
}

export const KINDS: ReadonlyMap<string, KindRule> = new Map<string, KindRule>([
  ["Deployment.apps", { judge: judgeDeployment, waits: (deployment) => !isPaused(deployment) }],
  ["StatefulSet.apps", { judge: judgeStatefulSet }],
  ["DaemonSet.apps", { judge: judgeDaemonSet }],
  ["ReplicaSet.apps", { judge: judgeReplicaSet }],
  ["ReplicationController", { judge: judgeReplicaSet }],
  ["Pod", { judge: judgePod }],
  ["Job.batch", { judge: judgeJob, waits: (job) => !isSuspended(job), terminating: expiredJobOutcome }],
  ["CustomResourceDefinition.apiextensions.k8s.io", { judge: judgeDefinition }],
  ["APIService.apiregistration.k8s.io", { judge: judgeApiService }],
  ["Service", { judge: judgeService, waits: isLoadBalancer }],
  ["PersistentVolumeClaim", { judge: judgeClaim }],
  ["Namespace", { terminating: explainNamespaceDeletion }],
]);
