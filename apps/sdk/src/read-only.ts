import {
  DavitError,
  formatRef,
  groupBy,
  kindKey,
  type Problem,
  type Resource,
  refKey,
  refOf,
} from "@davit/core";
import type { Cluster } from "@davit/kube";
import { type ObserveOptions, observe, queriesFor, readObjects, type Scope } from "@davit/observe";
import {
  type AppRecord,
  baseKeyOf,
  firstFew,
  type LiveObjects,
  markOf,
  type Served,
  type World,
} from "@davit/plan/internal";

/** The `view` role cannot read Secrets or Roles. An approximate plan leaves such objects out, and says so in `unread`. */
export async function observeWhatCanBe(
  cluster: Cluster,
  scope: Scope,
  options: ObserveOptions,
): Promise<{ world: World; unread?: Problem }> {
  try {
    return { world: await observe(cluster, scope, options) };
  } catch (error) {
    if (!options.approximate || !(error instanceof DavitError)) throw error;
    const refs = error.problems.flatMap(({ code, ref }) => (code === "FORBIDDEN" && ref) || []);
    if (refs.length < error.problems.length) throw error;

    const keys = new Set(refs.flatMap((ref) => [refKey(ref), baseKeyOf(ref)]));
    const filter = (resource: Resource) =>
      !keys.has(refKey(refOf(resource))) && (options.filter?.(resource) ?? true);
    const records = scope.records.map((record) => ({
      ...record,
      entries: record.entries.filter(({ ref }) => !keys.has(refKey(ref))),
    }));
    const message = `Not compared, since reading is forbidden: ${firstFew(refs.map(formatRef))}.`;
    return {
      world: await observe(cluster, { ...scope, records }, { ...options, filter }),
      unread: { code: "FORBIDDEN", message },
    };
  }
}

/** A record's objects. Those of a kind that is forbidden, or whose API is down, have no key in the result. */
export async function readWhatCanBe(
  cluster: Cluster,
  record: AppRecord,
  options: { served: Served; signal?: AbortSignal },
): Promise<LiveObjects> {
  const kinds = [...groupBy(queriesFor(record.entries), ({ ref }) => kindKey(ref)).values()];
  const maps = await Promise.all(
    kinds.map((queries) =>
      readObjects(cluster, queries, { ...options, marks: [markOf(record.app)] }).catch((error: unknown) => {
        if (error instanceof DavitError && ["FORBIDDEN", "API_UNAVAILABLE"].includes(error.code)) return [];
        throw error;
      }),
    ),
  );
  return new Map(maps.flatMap((map) => [...map]));
}
