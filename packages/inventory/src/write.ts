import { refusalOf, type Resource, uidOf } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { type AppId, type AppRecord, FIELD_MANAGER, markOf, stalePlan } from "@davit/plan/internal";
import { CONFIG_MAPS } from "./api-types.ts";
import { checkHead, encodeRecord, expiredSelector, revisionOf, shardNamesIn } from "./format.ts";
import { isProjectRecord, recordTarget, selectorFor } from "./names.ts";
import { openAll, type Options, readHead } from "./read.ts";
import { deleteParts } from "./secrets.ts";
import { swap } from "./swap.ts";

/** Stores a record if the stored one still has `record.revision`. Returns it under its new revision. */
export async function writeRecord(
  cluster: Cluster,
  record: AppRecord,
  { heads, signal }: Options = {},
): Promise<AppRecord> {
  const { app } = record;
  const { head, shards } = encodeRecord(record, new Date());
  const options = { fieldManager: FIELD_MANAGER, signal };
  // A shard is named by its content, so one that exists is already right.
  await Promise.all(
    shards.map((shard) => cluster.create(targetOf(shard), shard, options).catch(unlessExists)),
  );

  const revision = revisionOf(head);
  const before = await swapRecord(cluster, record, { head, heads, signal });
  if (shards.length > 0 || (before && shardNamesIn(before).length > 0)) {
    await deleteShards(cluster, app, { except: shardNamesIn(head), signal });
  }
  const { amended: _amended, ...stored } = record;
  return { ...stored, revision };
}

/** Deletes a record, and no object, if the stored one still has `record.revision`. */
export async function deleteRecord(
  cluster: Cluster,
  record: AppRecord,
  { heads, signal }: Options = {},
): Promise<void> {
  const before = await swapRecord(cluster, record, { head: undefined, heads, signal });
  // A write that died before its switch leaves shards that no head names.
  await deleteShards(cluster, record.app, { except: [], signal }).catch((error: unknown) => {
    const mayHaveNone = !before || shardNamesIn(before).length === 0;
    if (!mayHaveNone || refusalOf(error)?.status !== 403) throw error;
  });
}

function swapRecord(
  cluster: Cluster,
  { app, revision: expected }: AppRecord,
  { head, heads, signal }: Options & { readonly head: Resource | undefined },
): Promise<Resource | undefined> {
  return swap(cluster, recordTarget(app), {
    head,
    expected,
    signal,
    read: () => readHead(cluster, app, { heads, signal }),
    beforeWrite(stored) {
      if (stored) checkHead(app, stored);
      heads?.delete(markOf(app));
    },
    afterWrite: (written) => heads?.set(markOf(app), written),
    stale: () => staleRecord(app),
  });
}

export const staleRecord = (app: AppId) => stalePlan(`The record of app ${app.name} has changed`);

function unlessExists(error: unknown): void {
  if (refusalOf(error)?.reason !== "AlreadyExists") throw error;
}

function targetOf({ metadata }: Resource) {
  return { type: CONFIG_MAPS, namespace: metadata.namespace ?? "", name: metadata.name };
}

async function deleteShards(
  cluster: Cluster,
  app: AppId,
  { except, signal }: Options & { except: readonly string[] },
) {
  const labelSelector = selectorFor(app, ["shard"]);
  const { items } = await cluster.list(CONFIG_MAPS, {
    namespace: app.namespace,
    labelSelector,
    metadataOnly: true,
    signal,
  });
  const unused = items.filter(
    ({ metadata: { name } }) => name.startsWith("davit.shard.") && !except.includes(name),
  );
  await Promise.all(unused.map((shard) => cluster.delete(targetOf(shard), { uid: uidOf(shard), signal })));
}

/** Removes what is left of the apps and projects in a namespace that were deleted long enough ago. The record goes last. */
export async function clearExpired(
  cluster: Cluster,
  namespace: string,
  { signal }: { readonly signal?: AbortSignal },
): Promise<void> {
  const now = Date.now();
  const { items } = await cluster.list(CONFIG_MAPS, {
    namespace,
    labelSelector: expiredSelector(now),
    signal,
  });
  for (const { app, record, deletedAt: until, expiresAt = "" } of await openAll(cluster, items, { signal })) {
    if (!record || !(Date.parse(expiresAt) < now)) continue;
    await deleteParts(cluster, app, { kept: [], all: record.history, until, signal });
    await deleteRecord(cluster, record, { signal });
  }
  for (const head of items.filter(isProjectRecord))
    await cluster.delete(targetOf(head), {
      uid: uidOf(head),
      resourceVersion: head.metadata.resourceVersion,
      signal,
    });
}
