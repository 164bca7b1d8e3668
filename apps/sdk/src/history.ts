import { DavitError } from "@davit/core";
import { acquireLock, deleteParts, partsOf, writeRecord } from "@davit/inventory/internal";
import type { Cluster } from "@davit/kube";
import { type Revision, trimHistory as trimmed } from "@davit/plan/internal";
import { existingRecord, keptRecord } from "./app-id.ts";
import { checkWriting } from "./check-options.ts";
import type { AppOptions } from "./options.ts";

/** The runs that changed an app, oldest first. A deleted app has them until it expires. */
export async function history(cluster: Cluster, options: AppOptions): Promise<readonly Revision[]> {
  return (await keptRecord(cluster, options)).history ?? [];
}

/** Forgets all but the newest `keep` revisions and the last good one. Resolves to what is left. */
export async function trimHistory(
  cluster: Cluster,
  options: AppOptions & { readonly keep: number },
): Promise<readonly Revision[]> {
  checkWriting(options);
  const { keep, signal } = options;
  if (!Number.isInteger(keep) || keep < 0) {
    throw new DavitError({
      code: "INVALID_OPTION",
      message: "The number of revisions to keep must be a whole number, 0 or more.",
    });
  }
  const { app } = await existingRecord(cluster, options);
  const lock = await acquireLock(cluster, app, { signal });
  try {
    const record = await existingRecord(cluster, options);
    const kept = trimmed(record.history ?? [], keep);
    await writeRecord(cluster, { ...record, history: kept }, { signal });
    if (partsOf(record.history).size > 0)
      await deleteParts(cluster, app, { kept, all: record.history, signal });
    return kept;
  } finally {
    await lock.release();
  }
}
