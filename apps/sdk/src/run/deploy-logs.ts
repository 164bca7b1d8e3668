import { asksForDeployLogs, deployLogContainers } from "@davit/config/internal";
import {
  DavitError,
  groupBy,
  hasSecrets,
  isCustomKind,
  kindKey,
  namespacedType,
  podTemplatePath,
  type Problem,
  refKey,
  type Resource,
  unlessForbidden,
} from "@davit/core";
import type { Cluster } from "@davit/kube";
import { ancestry, followLogs, type LogLine, type LogSource } from "@davit/observe/internal";
import { type AppPlan, isWrite, type Plan } from "@davit/plan";

interface DeployLogsOptions {
  /** Whose logs: those of pods with kapp's `deploy-logs` annotation, which is the default, of all, or of none. */
  readonly logs?: "annotated" | "all" | "none";
  readonly onLog: (line: LogLine) => void;
  /** Gets the reason if some or all logs cannot be shown. */
  readonly onWarning?: (problem: Problem) => void;
  readonly signal?: AbortSignal;
}

const SECRETS = namespacedType("", "Secret");
const START_LIMIT_MS = 10_000;
const DRAIN_LIMIT_MS = 5000;
/** A pod that was there before the deploy may have months of log. */
const BACKLOG_LINES = 10;

/**
 * Shows the logs of a plan's pods while it is applied, with secret values masked. Call it before the first write.
 * It never rejects. `stop` passes on the last lines, for five seconds at most. Nothing arrives afterwards.
 */
export async function streamDeployLogs(
  cluster: Cluster,
  plan: Plan,
  options: DeployLogsOptions,
): Promise<{ stop(): Promise<void> }> {
  const modeOf = ({ options: own }: AppPlan) => options.logs ?? own?.logs ?? "annotated";
  const streams = await Promise.all(
    [...groupBy(plan.apps, modeOf)].map(([logs, apps]) => {
      const names = new Set(apps.map(({ record }) => record.app.name));
      const changes = plan.changes.filter(({ app }) => names.has(app));
      return stream(cluster, { ...plan, apps, changes }, { ...options, logs });
    }),
  );
  return { stop: () => Promise.all(streams.map((one) => one.stop())).then(() => {}) };
}

async function stream(
  cluster: Cluster,
  plan: Plan,
  options: DeployLogsOptions,
): Promise<{ stop(): Promise<void> }> {
  const { logs, onLog, onWarning } = options;
  const stopped = new AbortController();
  const signal = AbortSignal.any([stopped.signal, ...(options.signal ? [options.signal] : [])]);
  const source = logs === "none" ? undefined : sourceOf(cluster, plan, { all: logs === "all", signal });
  if (!source) return { stop: () => Promise.resolve() };

  /** Resolves to undefined if the work fails or takes too long, and then shows no more logs. */
  async function attempt<T>(work: Promise<T>, limitMs?: number): Promise<T | undefined> {
    const timer = limitMs === undefined ? undefined : setTimeout(() => stopped.abort(), limitMs);
    try {
      return await work;
    } catch (error) {
      if (!signal.aborted) onWarning?.(noLogs(error));
      stopped.abort();
      return undefined;
    } finally {
      clearTimeout(timer);
    }
  }

  const following = secretsOf(cluster, plan, signal).then((known) =>
    followLogs(cluster, { ...source, known, onLine: onLog, onWarning, signal }),
  );
  const follower = await attempt(following, START_LIMIT_MS);
  if (follower) void attempt(follower.ended);
  return {
    async stop() {
      if (follower && !signal.aborted) await attempt(follower.finish(), DRAIN_LIMIT_MS);
      stopped.abort();
    },
  };
}

function sourceOf(
  cluster: Cluster,
  plan: Plan,
  { all, signal }: { all: boolean; signal: AbortSignal },
): LogSource | undefined {
  const wanted = plan.changes.filter((change) => "desired" in change);
  const owners = wanted.filter(({ ref, desired }) =>
    all ? podTemplatePath(ref) || isCustomKind(ref) : asksForDeployLogs(desired),
  );
  // A cluster-scoped owner's pods may be anywhere in the app.
  const placed = owners.some(({ ref }) => ref.namespace === "") ? wanted : owners;
  const namespaces = placed.map(({ ref }) => ref.namespace).filter((namespace) => namespace !== "");
  if (namespaces.length === 0) return undefined;

  const isOnlyHooks = plan.action === "hooks";
  const keys = new Set((isOnlyHooks ? wanted : plan.changes).map(({ ref }) => refKey(ref)));
  const labellings = (isOnlyHooks ? [] : plan.apps).flatMap(({ record }) => record.labelling ?? []);
  const ancestorsOf = ancestry(cluster, { signal });
  return {
    namespaces,
    tailLines: BACKLOG_LINES,
    async choose(pod, { existing }) {
      const containers = existing && isOnlyHooks ? undefined : deployLogContainers(pod, { existing, all });
      if (!containers || labellings.some(({ key, value }) => pod.metadata.labels?.[key] === value))
        return containers;
      return (await ancestorsOf(pod)).some(({ ref }) => keys.has(refKey(ref))) ? containers : undefined;
    },
  };
}

/** The plan's objects with secret values, and those that it replaces, whose values the old pods still have. */
async function secretsOf(cluster: Cluster, { changes }: Plan, signal: AbortSignal): Promise<Resource[]> {
  const desired = changes.flatMap((change) => ("desired" in change ? [change.desired] : []));
  const replaced = changes.flatMap((change) => {
    if (change.op === "delete")
      return kindKey(change.ref) === "Secret" ? [{ ...change.ref, type: SECRETS }] : [];
    return isWrite(change) && change.op !== "create" && hasSecrets(change.desired)
      ? [{ ...change.ref, type: change.type }]
      : [];
  });
  const live = await Promise.all(replaced.map((target) => unlessForbidden(cluster.get(target, { signal }))));
  return [...desired.filter(hasSecrets), ...live.filter((object) => object !== undefined)];
}

function noLogs(error: unknown): Problem {
  const problem = error instanceof DavitError ? error.problems[0] : undefined;
  const cause = problem?.message ?? String(error);
  return { code: "INTERNAL", ...problem, message: `Pod logs are not shown: ${cause}` };
}
