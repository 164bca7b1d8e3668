import type { Cluster } from "@davit/kube";
import { expiredSelector } from "./format.ts";
import { listWhere } from "./read.ts";
import { deleteParts } from "./secrets.ts";
import { deleteRecord } from "./write.ts";

/** Removes what is left of the apps in a namespace that were deleted long enough ago. The record goes last. */
export async function clearExpired(
  cluster: Cluster,
  namespace: string,
  { signal }: { readonly signal?: AbortSignal },
): Promise<void> {
  const now = Date.now();
  const listed = await listWhere(cluster, { namespace, labelSelector: expiredSelector(now), signal });
  for (const { app, record, deletedAt: until, expiresAt = "" } of listed) {
    if (!record || !(Date.parse(expiresAt) < now)) continue;
    await deleteParts(cluster, app, { kept: [], all: record.history, until, signal });
    await deleteRecord(cluster, record, { signal });
  }
}
