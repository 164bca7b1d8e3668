import { type ApiType, cached, DavitError, kindKey, type Resource, unlessForbidden } from "@davit/core";
import type { Cluster, ListOptions } from "@davit/kube";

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

type Items = readonly Resource[] | undefined;

const recent = new WeakMap<Cluster, Map<string, Promise<Items>>>();

/** A list that all callers within a second share, so that a hundred waiting workloads cost what one does. */
export function sharedList(
  cluster: Cluster,
  type: ApiType,
  { signal, ...options }: ListOptions,
): Promise<Items> {
  signal?.throwIfAborted();
  const lists = recent.get(cluster) ?? new Map<string, Promise<Items>>();
  recent.set(cluster, lists);
  const key = JSON.stringify([kindKey(type), options]);
  const start = async () => {
    let keepMs = FRESH_MS;
    try {
      // Without the signal, which is only the first caller's.
      const list = await unlessForbidden(cluster.list(type, options));
      if (!list) keepMs = REFUSED_MS;
      return list?.items;
    } finally {
      setTimeout(() => lists.delete(key), keepMs).unref();
    }
  };
  const list = cached(lists, key, () => unlessUnreadable(start()));
  return signal ? untilAborted(list, signal) : list;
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
