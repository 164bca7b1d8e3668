import type { Cluster } from "@davit/kube";
import { deletedAt, EXPIRY_LABEL, expiryOf } from "@davit/plan/internal";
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
  const labelSelector = `${EXPIRY_LABEL}<${Math.floor(now / 1000)}`;
  for (const { app, record } of await listWhere(cluster, { namespace, labelSelector, signal })) {
    if (!record || (expiryOf(record) ?? now) >= now) continue;
    await deleteParts(cluster, app, { kept: [], all: record.history, until: deletedAt(record), signal });
    await deleteRecord(cluster, record, { signal });
  }
}
