import { PassThrough } from "node:stream";
import { invalidOption, type Problem, type Resource } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { ancestry, followLogs, type LogLine, type LogSource, readLogs } from "@davit/observe/internal";
import { APP_LABEL, markOf } from "@davit/plan";
import { existingRecord } from "../options/app-id.ts";
import type { AppOptions } from "../options/options.ts";
import { namespacesOf } from "./inspect.ts";

interface SelectedPods {
  /** A label selector, instead of an app. */
  readonly selector: string;
  /** Default: every namespace. */
  readonly namespaces?: readonly string[];
}

export type LogsOptions = (AppOptions | SelectedPods) & {
  /** Goes on until the signal, into new pods and restarted containers. */
  readonly follow?: boolean;
  /** How many of each container's past lines to start with. Default, or negative: all. */
  readonly lines?: number;
  readonly pods?: (pod: Resource) => boolean;
  readonly containers?: (name: string) => boolean;
  /** Gets a namespace or a followed log that cannot be read while others can. */
  readonly onWarning?: (problem: Problem) => void;
  readonly signal?: AbortSignal;
};

/** The lines of an app's pods. Each container's are in order, and none is repeated. An abort ends them quietly. */
export async function* logs(cluster: Cluster, options: LogsOptions): AsyncIterable<LogLine> {
  const { lines = -1, pods = () => true, containers = () => true, onWarning } = options;
  if (!Number.isSafeInteger(lines)) {
    const message = "The number of lines must be a whole number.";
    throw invalidOption(message, "Use a negative one for all lines.");
  }
  const left = new AbortController();
  const signal = AbortSignal.any([left.signal, ...(options.signal ? [options.signal] : [])]);
  try {
    const { belongs, ...scope } = await scopeOf(cluster, { ...options, signal });
    const source: LogSource = {
      ...scope,
      choose: async (pod) => (pods(pod) && (await belongs(pod)) ? containers : undefined),
      tailLines: lines < 0 ? undefined : lines,
      onWarning,
      signal,
    };
    yield* options.follow ? followed(cluster, source) : readLogs(cluster, source);
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    left.abort();
  }
}

function isSelected(options: AppOptions | SelectedPods): options is SelectedPods {
  return "selector" in options && options.selector !== undefined;
}

async function scopeOf(cluster: Cluster, options: LogsOptions) {
  if (isSelected(options)) {
    const namespaces = options.namespaces?.length ? options.namespaces : [""];
    return { namespaces, labelSelector: options.selector, belongs: () => Promise.resolve(true) };
  }
  const record = await existingRecord(cluster, options);
  const { app, entries, labelling } = record;
  const recorded = new Set(entries.map(({ uid }) => uid));
  const ancestorsOf = ancestry(cluster, { signal: options.signal });
  async function belongs(pod: Resource): Promise<boolean> {
    if (labelling && pod.metadata.labels?.[labelling.key] === labelling.value) return true;
    // The mark also finds the workloads that a later deploy adds.
    return (await ancestorsOf(pod)).some(({ uid, live }) => {
      const mark = live?.metadata.labels?.[APP_LABEL];
      return mark === undefined ? recorded.has(uid) : mark === markOf(app);
    });
  }
  return { namespaces: namespacesOf(record), belongs };
}

/** The stream's small buffer makes the containers' logs wait for a slow reader. */
async function* followed(cluster: Cluster, source: LogSource): AsyncGenerator<LogLine> {
  const lines = new PassThrough({ objectMode: true });
  const onLine = (line: LogLine) => new Promise<void>((resolve) => lines.write(line, () => resolve()));
  const { ended } = await followLogs(cluster, { ...source, onLine });
  const end = () => lines.end();
  ended.then(end, end);
  yield* lines as AsyncIterable<LogLine>;
  await ended;
}
