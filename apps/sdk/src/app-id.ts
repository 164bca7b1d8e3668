import { DavitError } from "@davit/core";
import { checkName, readRecord } from "@davit/inventory";
import type { Cluster } from "@davit/kube";
import { type AppId, type AppRecord, exists } from "@davit/plan/internal";
import type { AppOptions, GroupOptions } from "./options.ts";

export function appIdOf(cluster: Cluster, { app, namespace }: AppOptions): AppId {
  return checkName({ name: app, namespace: namespace ?? cluster.namespace });
}

export function groupIdOf(cluster: Cluster, { group, namespace }: GroupOptions): AppId {
  return checkName({ name: group, namespace: namespace ?? cluster.namespace }, "group");
}

export async function existingRecord(cluster: Cluster, options: AppOptions): Promise<AppRecord> {
  const record = await keptRecord(cluster, options);
  if (exists(record)) return record;
  const { name, namespace } = record.app;
  const message = `There is no app ${name} in namespace ${namespace} any more.`;
  throw new DavitError({
    code: "APP_NOT_FOUND",
    message,
    hint: `To bring it back, run: davit undo -a ${name} -n ${namespace}`,
  });
}

/** An app's record, also if that is only kept for an undo. */
export async function keptRecord(cluster: Cluster, options: AppOptions): Promise<AppRecord> {
  const record = await readRecord(cluster, appIdOf(cluster, options), { signal: options.signal });
  if (record.revision === undefined) throw notFound(record.app);
  return record;
}

export function notFound({ name, namespace }: AppId, what = "app"): DavitError {
  const message = `There is no ${what} ${name} in namespace ${namespace}.`;
  return new DavitError({
    code: "APP_NOT_FOUND",
    message,
    hint: "See the apps with: davit list --all-namespaces",
  });
}
