import { DavitError, type Refusal, refusalOf, type Resource, uidOf } from "@davit/core";
import { ApiError, type Cluster } from "@davit/kube";
import { type AppId, type AppRecord, FIELD_MANAGER, markOf } from "@davit/plan";
import { CONFIG_MAPS } from "./api-types.ts";
import { checkHead, encodeRecord, expiredSelector, revisionOf, shardNamesIn } from "./format.ts";
import { recordTarget, selectorFor } from "./names.ts";
import { listWhere, type Options, readHead } from "./read.ts";
import { deleteParts } from "./secrets.ts";

const MOST_ATTEMPTS = 5;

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
  const before = await swap(cluster, record, { revision, heads, signal }, (stored) => {
    if (!stored) return cluster.create(recordTarget(app), head, options);
    const { uid, resourceVersion } = stored.metadata;
    return cluster.replace(
      recordTarget(app),
      { ...head, metadata: { ...head.metadata, uid, resourceVersion } },
      options,
    );
  });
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
  const before = await swap(cluster, record, { revision: undefined, heads, signal }, async (stored) => {
    if (!stored) return undefined;
    const { resourceVersion } = stored.metadata;
    return cluster.delete(recordTarget(record.app), { uid: uidOf(stored), resourceVersion, signal });
  });
  // A write that died before its switch leaves shards that no head names.
  await deleteShards(cluster, record.app, { except: [], signal }).catch((error: unknown) => {
    const mayHaveNone = !before || shardNamesIn(before).length === 0;
    if (!mayHaveNone || refusalOf(error)?.status !== 403) throw error;
  });
}

/** Compare-and-swap. Finding the goal already stored is success: the answer to our own write was lost. */
async function swap(
  cluster: Cluster,
  { app, revision: expected }: AppRecord,
  goal: Options & { readonly revision: string | undefined },
  write: (stored: Resource | undefined) => Promise<Resource | undefined>,
): Promise<Resource | undefined> {
  let before: Resource | undefined;
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const stored = await readHead(cluster, app, goal);
    const revision = stored && revisionOf(stored);
    if (revision === goal.revision) return before;
    if (revision !== expected) break;
    if (stored) checkHead(app, stored);
    before = stored;
    goal.heads?.delete(markOf(app));
    if (await unlessConflict(write(stored).then((head) => goal.heads?.set(markOf(app), head)))) return before;
  }
  throw staleRecord(app);
}

export function staleRecord(app: AppId): DavitError {
  return new DavitError({
    code: "STALE_PLAN",
    message: `The record of app ${app.name} has changed since the plan was made.`,
    hint: "Run the command again.",
  });
}

function unlessExists(error: unknown): void {
  if (refusalOf(error)?.reason !== "AlreadyExists") throw error;
}

/** Whether the write went through. */
async function unlessConflict(write: Promise<unknown>): Promise<boolean> {
  try {
    await write;
    return true;
  } catch (error) {
    if (error instanceof ApiError && (error.refusal.status === 409 || isGone(error.refusal))) return false;
    throw error;
  }
}

const isGone = ({ status, about }: Refusal) => status === 404 && about?.kind === CONFIG_MAPS.plural;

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
