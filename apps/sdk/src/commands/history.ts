import { invalidOption } from "@davit/core";
import type { Cluster } from "@davit/kube";
import type { Revision } from "@davit/plan";
import { appIdOf, existingRecord } from "../options/app-id.ts";
import { checkWriting } from "../options/check.ts";
import type { AppOptions } from "../options/options.ts";
import { runIntent } from "../run/run.ts";

/** The runs that changed an app, oldest first. A deleted app has them until it expires. */
export async function history(cluster: Cluster, options: AppOptions): Promise<readonly Revision[]> {
  return (await existingRecord(cluster, options, { deleted: true })).history ?? [];
}

/** Forgets all but the newest `keep` revisions and the last good one. Resolves to what is left. */
export async function trimHistory(
  cluster: Cluster,
  options: AppOptions & { readonly keep: number },
): Promise<readonly Revision[]> {
  checkWriting(options);
  const { keep, signal } = options;
  if (!Number.isInteger(keep) || keep < 0) {
    throw invalidOption("The number of revisions to keep must be a whole number, 0 or more.");
  }
  await runIntent(
    cluster,
    { action: "forget", app: appIdOf(cluster, options), objects: [] },
    { historyLimit: keep, signal },
  );
  return history(cluster, options);
}
