import { formatRef, type Problem, type Ref, refKey } from "@davit/core";
import { readRevision, staleRecord } from "@davit/inventory/internal";
import type { Cluster } from "@davit/kube";
import { unlessForbidden } from "@davit/kube/internal";
import { type Query, readObjects, targetOf } from "@davit/observe/internal";
import {
  type Change,
  isAction,
  isWrite,
  liveAt,
  markOf,
  namespaceRef,
  type Plan,
  seenClosely,
  typeLookup,
  uidOf,
} from "@davit/plan/internal";

interface Options {
  readonly signal?: AbortSignal;
}

/** An address proves nothing: a new local cluster gets the old one's. A narrow role can read only some of these. */
export async function landmarksOf(
  cluster: Cluster,
  { apps }: Plan,
  { signal }: Options,
): Promise<Record<string, string>> {
  const lookUp = typeLookup(await cluster.discover({ signal }));
  const refs: Ref[] = [
    namespaceRef("kube-system"),
    ...apps.slice(0, 1).map(({ record }) => namespaceRef(record.app.namespace)),
  ];
  const rootCa = refs
    .slice(1)
    .map(({ name }) => ({ group: "", kind: "ConfigMap", namespace: name, name: "kube-root-ca.crt" }));
  const found = await Promise.all(
    [...refs, ...rootCa].map(async (ref) => {
      const type = lookUp(ref);
      const live = type && (await unlessForbidden(cluster.get(targetOf({ type, ref }), { signal })));
      return live ? [[refKey(ref), uidOf(live)] as const] : [];
    }),
  );
  return Object.fromEntries(found.flat());
}

/** What has changed since the plan was made, of its records and of the objects that it touches. */
export async function changesSince(
  cluster: Cluster,
  { apps, changes }: Plan,
  { signal }: Options,
): Promise<Problem[]> {
  const revisions = await Promise.all(
    apps.map(({ record }) => readRevision(cluster, record.app, { signal })),
  );
  const stale = apps.filter(({ record }, index) => record.revision !== revisions[index]);
  if (stale.length > 0) return stale.flatMap(({ record }) => staleRecord(record.app).problems);

  const plurals = new Map(
    apps.flatMap(({ record }) => record.entries.map(({ ref, plural }) => [refKey(ref), plural] as const)),
  );
  const touched = changes.filter((change) => isAction(change) && change.op !== "release");
  const queries = touched.map(
    (change): Query => ({
      ref: change.ref,
      plural: plurals.get(refKey(change.ref)) ?? "",
      version: isWrite(change) ? change.type.version : undefined,
      recorded: change.op !== "create",
    }),
  );
  const served = await cluster.discover({ refresh: true, signal });
  const live = await readObjects(cluster, queries, {
    served,
    marks: apps.map(({ record }) => markOf(record.app)),
    signal,
  });

  function fateOf(change: Change): string | undefined {
    const object = liveAt(live, change.ref);
    if (change.op === "create")
      return object && uidOf(object) !== change.replaces ? "was created" : undefined;
    const seen = "seen" in change ? change.seen : undefined;
    if (!object || uidOf(object) !== seen?.uid) return "was deleted";
    return seenClosely(object).content === seen.content ? undefined : "was changed";
  }
  return touched.flatMap((change): Problem[] => {
    const [{ ref }, fate] = [change, fateOf(change)];
    return fate
      ? [{ code: "STALE_PLAN", message: `${formatRef(ref)} ${fate} since the plan was made.`, ref }]
      : [];
  });
}
