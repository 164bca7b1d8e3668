import type { Labelling } from "@davit/config";
import type { Problem, StringMap } from "@davit/core";
import { checkNamespace, listRecords } from "@davit/inventory/internal";
import type { Cluster } from "@davit/kube";
import { type AppId, type ChartInfo, lastGood, type Revision } from "@davit/plan/internal";
import type { AppOptions } from "../options/options.ts";
import { membershipIn } from "./status.ts";

export interface ListAppsOptions extends Omit<AppOptions, "app"> {
  readonly allNamespaces?: boolean;
  /** Instead of the apps, those that were deleted and can still be brought back. */
  readonly deleted?: boolean;
}

export interface AppSummary extends AppId {
  readonly group?: string;
  readonly project?: string;
  readonly environment?: string;
  readonly objects?: number;
  readonly createdAt?: string;
  readonly updatedAt?: string;
  readonly deletedAt?: string;
  /** From when a deleted app may be cleared. One with held objects is not. */
  readonly expiresAt?: string;
  readonly latest?: Revision;
  /** That of the last good revision. */
  readonly chart?: ChartInfo;
  readonly labelling?: Labelling;
  readonly labels?: StringMap;
  /** Why its record cannot be opened. */
  readonly problem?: Problem;
}

export async function listApps(cluster: Cluster, options: ListAppsOptions = {}): Promise<AppSummary[]> {
  const namespace = options.allNamespaces ? undefined : (options.namespace ?? cluster.namespace);
  if (namespace !== undefined) checkNamespace(namespace);
  const { deleted, signal } = options;
  const listed = await listRecords(cluster, { namespace, deleted, signal });
  return listed
    .filter(({ deletedAt }) => !deleted || deletedAt)
    .map(({ app, record, ...facts }) => ({
      ...app,
      ...(record && membershipIn(record)),
      objects: record?.entries.length,
      ...facts,
      latest: record?.history?.at(-1),
      chart: lastGood(record?.history)?.chart,
      labelling: record?.labelling,
      labels: record?.labels,
    }));
}
