import { withLabels, withStamps } from "@davit/config/internal";
import { DavitError, groupBy, type Resource, refKey, refOf, throwIfAny } from "@davit/core";
import { rebase } from "@davit/rebase";
import { markOf, withMark } from "../mark.ts";
import type { LiveObjects } from "../observed.ts";
import type { AppRecord } from "../record.ts";
import { withConfigChecksums } from "./restarts.ts";
import { latestVersions, namesakes, withVersions } from "./versions.ts";
import { duplicate, type Wanted } from "./wanted.ts";

/** Changes manifests with their live objects in view. It returns one for each, in order and of the same identity. */
export type Edit = (
  objects: readonly { readonly desired: Resource; readonly live?: Resource }[],
) => readonly Resource[];

export interface Preparation {
  readonly records: readonly AppRecord[];
  readonly live: LiveObjects;
  /** By the key of a versioned manifest, the version to give it. By default, its latest. */
  readonly versions: ReadonlyMap<string, number>;
  /** As from `Date.now`. */
  readonly nowMs: number;
  readonly edit?: Edit;
}

/** Finishes the manifests with all that depends on the cluster: labels, stamps, versions and checksums. */
export function prepare(wanted: readonly Wanted[], preparation: Preparation): Wanted[] {
  const { records, live, versions, nowMs, edit } = preparation;
  const latest = latestVersions(wanted, records, live);
  const liveOf = ({ ref, basedOn, treatment }: Wanted) => {
    const found = treatment.versioned && !basedOn ? latest.get(refKey(ref))?.live : live.get(refKey(ref));
    return found && !found.metadata.deletionTimestamp ? found : undefined;
  };
  const versionFor = ({ ref }: Wanted) => versions.get(refKey(ref)) ?? latest.get(refKey(ref))?.version ?? 1;

  const byApp = groupBy(wanted, ({ app }) => app.name);
  const prepared = records.flatMap(({ app, labelling }) => {
    const own = byApp.get(app.name);
    if (!own) return [];
    const [{ policy }] = own;
    const pairs = own.map((object) => {
      const [{ desired }, counterpart] = [object, liveOf(object)];
      const kept =
        policy.omitRules.length > 0
          ? withMark(rebase(desired, desired, policy.omitRules), markOf(app))
          : desired;
      return { desired: withStamps(kept, counterpart, nowMs), live: counterpart };
    });
    const manifests = withLabels(pairs, { policy, labelling });
    const labelled = own.map((object, index) => ({
      declared: object.desired,
      labelling,
      ...object,
      desired: manifests[index] ?? object.desired,
    }));
    const finished = withConfigChecksums(withVersions(labelled, versionFor), { liveOf, nowMs });
    return edit
      ? edited(finished, edit(finished.map((object) => ({ desired: object.desired, live: liveOf(object) }))))
      : finished;
  });
  throwIfAny(namesakes(prepared).map(([first, second]) => duplicate(first, second)));
  return prepared;
}

function edited(objects: readonly Wanted[], manifests: readonly Resource[]): Wanted[] {
  return objects.map((object, index) => {
    const desired = manifests[index];
    if (desired && manifests.length === objects.length && refKey(refOf(desired)) === refKey(object.ref)) {
      return { ...object, desired: withMark(desired, markOf(object.app)) };
    }
    throw new DavitError({
      code: "INVALID_OPTION",
      message: "The edit option must return every object, in order and under its name.",
    });
  });
}
