import { DavitError, formatRef, type Problem, type Resource, refKey, refOf } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { type ObserveOptions, observe, type Scope } from "@davit/observe";
import { baseKeyOf, type World } from "@davit/plan/internal";

const MOST_NAMED = 5;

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
    const more = refs.length > MOST_NAMED ? ` and ${refs.length - MOST_NAMED} more` : "";
    const message = `Not compared, since reading is forbidden: ${refs.slice(0, MOST_NAMED).map(formatRef).join(", ")}${more}.`;
    return {
      world: await observe(cluster, { ...scope, records }, { ...options, filter }),
      unread: { code: "FORBIDDEN", message },
    };
  }
}
