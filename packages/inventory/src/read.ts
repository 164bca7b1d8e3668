import { compareText, DavitError, type Problem, type Resource, stringAt } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { type AppId, type AppRecord, deletedAt, expiryOf, markOf, ROLE_LABEL } from "@davit/plan/internal";
import { CONFIG_MAPS } from "./api-types.ts";
import { decodeRecord, revisionOf, shardNamesIn } from "./format.ts";
import { appNameIn, GROUP_LABEL, recordTarget } from "./names.ts";

export interface Options {
  readonly heads?: Heads;
  readonly signal?: AbortSignal;
}

/** An app that was never deployed has a record with no entries and no revision. */
export async function readRecord(cluster: Cluster, app: AppId, options: Options = {}): Promise<AppRecord> {
  return open(cluster, app, await readHead(cluster, app, options), options);
}

/** A run that has the lock is the only writer, so it need not read again what it has just read or written. */
export type Heads = Map<string, Resource | undefined>;

export async function readHead(cluster: Cluster, app: AppId, { heads, signal }: Options) {
  if (heads?.has(markOf(app))) return heads.get(markOf(app));
  const head = await cluster.get(recordTarget(app), { signal });
  heads?.set(markOf(app), head);
  return head;
}

async function open(
  cluster: Cluster,
  app: AppId,
  head: Resource | undefined,
  options: Options,
): Promise<AppRecord> {
  if (!head) return { app, entries: [] };
  const shards = await Promise.all(
    shardNamesIn(head).map((name) =>
      cluster.get({ type: CONFIG_MAPS, namespace: app.namespace, name }, options),
    ),
  );
  if (shards.includes(undefined)) {
    // Readers take no lock, so a writer may have switched to new shards and removed these.
    const newer = await cluster.get(recordTarget(app), options);
    if (!newer || revisionOf(newer) !== revisionOf(head)) return open(cluster, app, newer, options);
  }
  return decodeRecord(app, head, shards);
}

/** The stored revision alone. It works on a damaged record too. */
export async function readRevision(
  cluster: Cluster,
  app: AppId,
  options: Options = {},
): Promise<string | undefined> {
  const head = await readHead(cluster, app, options);
  return head && revisionOf(head);
}

export type ListedRecord = {
  readonly app: AppId;
  readonly createdAt?: string;
  readonly updatedAt?: string;
  readonly deletedAt?: string;
  /** From when what is left of a deleted app may be cleared. */
  readonly expiresAt?: string;
} & (
  | { readonly record: AppRecord; readonly problem?: undefined }
  | { readonly record?: undefined; readonly problem: Problem }
);

/** The records in one namespace, or in all, by namespace and name. One that cannot be opened comes with its problem. */
export async function listRecords(cluster: Cluster, options: Scope): Promise<ListedRecord[]> {
  return openAll(cluster, await listHeads(cluster, options), { signal: options.signal });
}

interface Scope extends Pick<Options, "signal"> {
  readonly namespace?: string;
  readonly group?: AppId;
  /** Also those that are only kept for an undo. */
  readonly deleted?: boolean;
}

async function listHeads(cluster: Cluster, { namespace, group, deleted, signal }: Scope) {
  const role = deleted ? `${ROLE_LABEL} in (record,deleted)` : `${ROLE_LABEL}=record`;
  const labelSelector = `${role}${group ? `,${GROUP_LABEL}=${markOf(group)}` : ""}`;
  return (await cluster.list(CONFIG_MAPS, { namespace, labelSelector, signal })).items;
}

/** Fills `heads` with those of a group's members in one namespace, in one request. */
export async function readHeads(cluster: Cluster, heads: Heads, scope: Scope): Promise<void> {
  for (const head of await listHeads(cluster, { ...scope, deleted: true }))
    heads.set(markOf({ namespace: head.metadata.namespace ?? "", name: appNameIn(head) ?? "" }), head);
}

export async function openAll(
  cluster: Cluster,
  items: readonly Resource[],
  options: Options,
): Promise<ListedRecord[]> {
  const heads = items.filter(appNameIn);
  const listed = await Promise.all(
    heads.map(async (head): Promise<ListedRecord> => {
      const app = {
        namespace: head.metadata.namespace ?? "",
        name: appNameIn(head) ?? "",
      };
      const updatedAt = stringAt(head, ["data", "updatedAt"]);
      const createdAt = head.metadata.creationTimestamp;
      try {
        const record = await open(cluster, app, head, options);
        const expiry = expiryOf(record);
        const expiresAt = expiry === undefined ? undefined : new Date(expiry).toISOString();
        return { app, createdAt, updatedAt, deletedAt: deletedAt(record), expiresAt, record };
      } catch (error) {
        const [problem] = error instanceof DavitError ? error.problems : [];
        if (problem?.code !== "DAMAGED_RECORD" && problem?.code !== "NEWER_FORMAT") throw error;
        return { app, createdAt, updatedAt, problem };
      }
    }),
  );
  return listed.sort(
    ({ app: left }, { app: right }) =>
      compareText(left.namespace, right.namespace) || compareText(left.name, right.name),
  );
}
