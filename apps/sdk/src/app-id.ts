import { DavitError } from "@davit/core";
import { checkName, readRecord } from "@davit/inventory";
import type { Cluster } from "@davit/kube";
import type { AppId, AppRecord } from "@davit/plan";
import type { AppOptions } from "./options.ts";

export function appIdOf(cluster: Cluster, { app, namespace }: AppOptions): AppId {
  return checkName({ name: app, namespace: namespace ?? cluster.namespace });
}

export async function existingRecord(cluster: Cluster, options: AppOptions): Promise<AppRecord> {
  const record = await readRecord(cluster, appIdOf(cluster, options), { signal: options.signal });
  if (record.revision === undefined) throw notFound(record.app);
  return record;
}

export function notFound({ name, namespace }: AppId): DavitError {
  const message = `There is no app ${name} in namespace ${namespace}.`;
  return new DavitError({
    code: "APP_NOT_FOUND",
    message,
    hint: "See the apps with: davit list --all-namespaces",
  });
}
