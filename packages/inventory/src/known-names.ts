import { type Resource, unlessForbidden } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { type AppId, markOf, recordName, ROLE_LABEL } from "@davit/plan/internal";
import { CONFIG_MAPS } from "./api-types.ts";
import { appOfRecord, checkName, GROUP_LABEL } from "./names.ts";

/** An app or a group that was named, and may not exist. */
export interface Named extends AppId {
  readonly isGroup?: boolean;
  readonly signal?: AbortSignal;
}

/** The apps or groups that may be meant: at least those in its namespace, and those of its name that the user may list. */
export async function knownNames(cluster: Cluster, named: Named): Promise<AppId[]> {
  const { namespace, isGroup, signal } = named;
  const labelSelector = `${ROLE_LABEL}=record${isGroup ? `,${GROUP_LABEL}` : ""}`;
  const list = (scope: { namespace?: string; fieldSelector?: string }) =>
    unlessForbidden(cluster.list(CONFIG_MAPS, { ...scope, labelSelector, metadataOnly: true, signal }));
  // No selector finds a group by its name alone.
  if (isGroup) return ((await list({})) ?? (await list({ namespace })))?.items.flatMap(groupOfRecord) ?? [];
  const fieldSelector = `metadata.name=${recordName(checkName(named))}`;
  const lists = await Promise.all([list({ namespace }), list({ fieldSelector })]);
  return lists.flatMap((listed) => listed?.items ?? []).flatMap((head) => appOfRecord(head) ?? []);
}

/** The label may be shortened, or name a project. A member's name starts with that of its group, and a dash. */
function groupOfRecord(head: Resource): AppId[] {
  const { name = "", namespace = "" } = appOfRecord(head) ?? {};
  return [...name.matchAll(/-/g)]
    .map(({ index }) => ({ namespace, name: name.slice(0, index) }))
    .filter((group) => markOf(group) === head.metadata.labels?.[GROUP_LABEL]);
}
