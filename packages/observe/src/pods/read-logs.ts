import { compareRefs, DavitError, type Problem, refOf, refusalOf, throwIfAny } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { runsOf } from "./containers.ts";
import { listPods, type LogLine, type LogSource, unreadableLog } from "./log-source.ts";

/** Logs are passed on one after another, but opened ahead, so that each does not cost a round trip. */
const OPEN_AHEAD = 16;

/** The logs as they stand, container by container. One that cannot be read rejects after all the others. */
export async function* readLogs(cluster: Cluster, source: LogSource): AsyncGenerator<LogLine> {
  const pods = (await listPods(cluster, source))
    .flatMap(({ items }) => items)
    .sort((left, right) => compareRefs(refOf(left), refOf(right)));
  const wanted = await Promise.all(
    pods.map(async (pod) => {
      const accepts = await source.choose(pod, { existing: true });
      return runsOf(pod).flatMap(({ container }) =>
        accepts?.(container) ? [{ pod: refOf(pod), container }] : [],
      );
    }),
  );

  const done = new AbortController();
  const signal = AbortSignal.any([done.signal, ...(source.signal ? [source.signal] : [])]);
  const problems: Problem[] = [];
  async function* linesOf(log: Omit<LogLine, "line">): AsyncGenerator<LogLine, void> {
    try {
      const options = { container: log.container, tailLines: source.tailLines, signal };
      for await (const line of cluster.logs(log.pod, options)) yield { ...log, line };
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
