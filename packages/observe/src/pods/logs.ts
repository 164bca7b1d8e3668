import {
  compareRefs,
  DavitError,
  formatRef,
  type Problem,
  type Ref,
  refOf,
  refusalOf,
  type Resource,
  throwIfAny,
} from "@davit/core";
import type { Cluster } from "@davit/kube";
import { PODS } from "../api-types.ts";
import { runsOf } from "./containers.ts";
import { LogMask } from "./log-mask.ts";

export interface LogLine {
  readonly pod: Ref;
  readonly container: string;
  /** As the container wrote it, control characters included, but with secret values masked. */
  readonly line: string;
}

/** Whose logs to read. */
export interface LogSource {
  /** `""` is every namespace. */
  readonly namespaces: readonly string[];
  readonly labelSelector?: string;
  /** Asked once for each pod: which of its containers are wanted, if any. `existing` pods were there at the start. */
  readonly choose: (
    pod: Resource,
    context: { readonly existing: boolean },
  ) => Promise<((container: string) => boolean) | undefined>;
  /** How far to go back in the logs of existing pods. Default: to the beginning. */
  readonly tailLines?: number;
  /** Objects whose secret values are masked too, besides those that the pods were given. */
  readonly known?: readonly Resource[];
  /** Gets what cannot be read while the rest can. */
  readonly onWarning?: (problem: Problem) => void;
  readonly signal?: AbortSignal;
}

export interface PodList {
  readonly namespace: string;
  readonly items: readonly Resource[];
  readonly resourceVersion: string;
}

/** One list for each namespace that can be read. Rejects if none can. */
export async function listPods(cluster: Cluster, source: LogSource): Promise<PodList[]> {
  const { labelSelector, signal } = source;
  const namespaces = source.namespaces.includes("") ? [""] : [...new Set(source.namespaces)];
  const problems: Problem[] = [];
  const lists = await Promise.all(
    namespaces.map(async (namespace) => {
      try {
        return [{ namespace, ...(await cluster.list(PODS, { namespace, labelSelector, signal })) }];
      } catch (error) {
        if (!(error instanceof DavitError) || signal?.aborted) throw error;
        problems.push(...error.problems);
        return [];
      }
    }),
  );
  if (problems.length > 0 && lists.flat().length === 0) throw new DavitError(problems);
  for (const problem of problems) source.onWarning?.(problem);
  return lists.flat();
}

export function unreadableLog(error: DavitError, { pod, container }: Omit<LogLine, "line">): Problem {
  const message = `The log of ${container} in ${formatRef(pod)} cannot be read: ${error.message}`;
  return { code: error.code, message, hint: error.problems[0]?.hint, ref: pod };
}

/** Logs are passed on one after another, but opened ahead, so that each does not cost a round trip. */
const OPEN_AHEAD = 16;

/** The logs as they stand, container by container. One that cannot be read rejects after all the others. */
export async function* readLogs(cluster: Cluster, source: LogSource): AsyncGenerator<LogLine> {
  const pods = (await listPods(cluster, source))
    .flatMap(({ items }) => items)
    .sort((left, right) => compareRefs(refOf(left), refOf(right)));
  const mask = new LogMask(cluster, source);
  const problems: Problem[] = [];
  const wanted = await Promise.all(
    pods.map(async (pod) => {
      const accepts = await source.choose(pod, { existing: true });
      const own = runsOf(pod).flatMap(({ container }) =>
        accepts?.(container) ? [{ pod: refOf(pod), container }] : [],
      );
      try {
        if (own.length > 0) await mask.learn(pod);
        return own;
      } catch (error) {
        if (!(error instanceof DavitError)) throw error;
        problems.push(...own.map((log) => unreadableLog(error, log)));
        return [];
      }
    }),
  );

  const done = new AbortController();
  const signal = AbortSignal.any([done.signal, ...(source.signal ? [source.signal] : [])]);
  async function* linesOf(log: Omit<LogLine, "line">): AsyncGenerator<LogLine, void> {
    try {
      const options = { container: log.container, tailLines: source.tailLines, signal };
      for await (const line of cluster.logs(log.pod, options)) yield { ...log, line: mask.apply(line) };
    } catch (error) {
      if (!(error instanceof DavitError)) throw error;
      if (refusalOf(error)?.status !== 404) problems.push(unreadableLog(error, log));
    }
  }

  const logs = wanted.flat().map(linesOf);
  const firsts = logs.slice(0, OPEN_AHEAD).map((log) => log.next());
  try {
    for (const [index, log] of logs.entries()) {
      const first = await firsts[index];
      const ahead = logs[index + OPEN_AHEAD];
      if (ahead) firsts.push(ahead.next());
      if (first?.value) yield first.value;
      yield* log;
    }
  } finally {
    done.abort();
  }
  source.signal?.throwIfAborted();
  throwIfAny(problems);
}
