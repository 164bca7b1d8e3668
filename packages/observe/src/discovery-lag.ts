import { setTimeout as sleep } from "node:timers/promises";
import { hasCode } from "@davit/core";
import type { Cluster } from "@davit/kube";
import type { Served } from "@davit/plan";
import { CACHE_LAG_MS } from "./requests.ts";

/** One try of a read that `despiteDiscoveryLag` repeats. */
export interface Try {
  readonly served: Served;
  /** Until the last try, a kind that is not where discovery says rejects, so that all is read again. */
  readonly isLastTry: boolean;
  readonly signal?: AbortSignal;
}

/** Discovery and a kind's paths follow its CRD at different moments. While they disagree, discovery is asked again. */
export async function despiteDiscoveryLag<T>(
  cluster: Cluster,
  { served, signal }: { readonly served: Served; readonly signal?: AbortSignal },
  read: (served: Served, isLastTry: boolean) => Promise<T>,
): Promise<T> {
  const started = performance.now();
  let latest = served;
  for (let pauseMs = 50; ; pauseMs *= 2) {
    const isLastTry = performance.now() - started >= CACHE_LAG_MS;
    try {
      return await read(latest, isLastTry);
    } catch (error) {
      if (isLastTry || !hasCode(error, "API_UNAVAILABLE")) throw error;
    }
    await sleep(pauseMs, undefined, { signal }).catch(() => signal?.throwIfAborted());
    latest = await cluster.discover({ refresh: true, signal });
  }
}
