import { type ApiType, cached, DavitError, kindKey, type Resource, unlessForbidden } from "@davit/core";
import type { Cluster, ListOptions, Target } from "@davit/kube";

/** For reads that only explain: one that the cluster refuses or does not answer leaves a gap, and fails nothing. */
export async function unlessUnreadable<T>(read: Promise<T>, signal?: AbortSignal): Promise<T | undefined> {
  try {
    return await read;
  } catch (error) {
    if (error instanceof DavitError && !signal?.aborted) return undefined;
    throw error;
  }
}

const FRESH_MS = 1000;
/** A refusal is unlikely to change, and each one is a line in the audit log. */
const REFUSED_MS = 30_000;

const recent = new WeakMap<Cluster, Map<string, Promise<unknown>>>();

/** A list that all callers within a second share, so that a hundred waiting workloads cost what one does. */
export async function sharedList(
  cluster: Cluster,
  type: ApiType,
  { signal, ...options }: ListOptions,
): Promise<readonly Resource[] | undefined> {
  const key = JSON.stringify([kindKey(type), options]);
  const listing = shared(cluster, () => cluster.list(type, options), { key, signal });
  return (await unlessUnreadable(listing, signal))?.items;
}

/** One object, shared in the same way. It is missing if absent or forbidden, and any other fault rejects. */
export async function sharedGet(
  cluster: Cluster,
  { type, namespace, name }: Target,
  signal?: AbortSignal,
): Promise<Resource | undefined> {
  const key = JSON.stringify([kindKey(type), namespace, name]);
  const read = async () => ({ object: await cluster.get({ type, namespace, name }) });
  return (await shared(cluster, read, { key, signal }))?.object;
}

function shared<T extends object>(
  cluster: Cluster,
  read: () => Promise<T>,
  { key, signal }: { key: string; signal?: AbortSignal },
): Promise<T | undefined> {
  signal?.throwIfAborted();
  const reads = recent.get(cluster) ?? new Map<string, Promise<unknown>>();
  recent.set(cluster, reads);
  const start = async () => {
    let keepMs = FRESH_MS;
    try {
      // Without the signal, which is only the first caller's.
      const answer = await unlessForbidden(read());
      if (!answer) keepMs = REFUSED_MS;
      return answer;
    } finally {
      setTimeout(() => reads.delete(key), keepMs).unref();
    }
  };
  const answer = cached(reads, key, start) as Promise<T | undefined>;
  return signal ? untilAborted(answer, signal) : answer;
}

function untilAborted<T>(work: Promise<T>, outer: AbortSignal): Promise<T> {
  // A signal of our own, because Node warns when many listen to one.
  const signal = AbortSignal.any([outer]);
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    signal.addEventListener("abort", abort);
    work.finally(() => signal.removeEventListener("abort", abort)).then(resolve, reject);
  });
}
