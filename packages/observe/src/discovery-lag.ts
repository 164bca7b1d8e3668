import { setTimeout as sleep } from "node:timers/promises";
import { DavitError } from "@davit/core";
import type { Cluster } from "@davit/kube";
import type { Served } from "@davit/plan/internal";
import { CACHE_LAG_MS } from "./requests.ts";

/** Discovery and a kind's paths follow its CRD at different moments. While they disagree, discovery is asked again. */
export async function despiteDiscoveryLag<T>(
  cluster: Cluster,
  { served, signal }: { readonly served: Served; readonly signal?: AbortSignal },
  read: (served: Served) => Promise<T>,
): Promise<T> {
  const started = performance.now();
  let latest = served;
  for (let pauseMs = 50; ; pauseMs *= 2) {
    try {
      return await read(latest);
    } catch (error) {
      const isUnserved = error instanceof DavitError && error.code === "API_UNAVAILABLE";
      if (!isUnserved || performance.now() - started >= CACHE_LAG_MS) throw error;
    }
    await sleep(pauseMs);
    latest = await cluster.discover({ refresh: true, signal });
  }
}
