import { withCarried, withLabels, withStamps } from "@davit/config/internal";
import {
  equalJson,
  groupBy,
  invalidOption,
  isObject,
  type Json,
  objectAt,
  refKey,
  refOf,
  type Resource,
  throwIfAny,
  valueAt,
} from "@davit/core";
import { rebase } from "@davit/rebase";
import { withConfigChecksums } from "../lifecycle/restarts.ts";
import { latestVersions, namesakes, withVersions } from "../lifecycle/versions.ts";
import type { LiveObjects } from "../model/live.ts";
import { markOf, withMark } from "../model/mark.ts";
import type { AppRecord } from "../model/record.ts";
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
  /** The manifests are stored ones, which already have all that was carried over from live objects. */
  readonly restoring?: boolean;
}

/** Finishes the manifests with all that depends on the cluster: labels, stamps, versions and checksums. */
export function prepare(wanted: readonly Wanted[], preparation: Preparation): Wanted[] {
  const { records, live, versions, nowMs, edit, restoring } = preparation;
  const latest = latestVersions(wanted, records, live);
  const liveOf = ({ ref, basedOn, treatment }: Wanted) => {
    const found = treatment.versioned && !basedOn ? latest.get(refKey(ref))?.live : live.get(refKey(ref));
    return found && !found.metadata.deletionTimestamp ? found : undefined;
  };
  const versionFor = ({ ref }: Wanted) => versions.get(refKey(ref)) ?? latest.get(refKey(ref))?.version ?? 1;

  const byApp = groupBy(wanted, ({ app }) => app.name);
  const prepared = records.flatMap(({ app, entries, labelling }) => {
    const own = byApp.get(app.name);
    if (!own) return [];
    const [{ policy }] = own;
    const pairs = own.map((object) => {
      const counterpart = liveOf(object);
      const desired = restoring ? object.desired : withCarried(object.desired, counterpart);
      const kept =
        policy.omitRules.length > 0
          ? withMark(rebase(desired, desired, policy.omitRules), markOf(app))
          : desired;
      return { desired: withStamps(kept, counterpart, nowMs), live: counterpart, declared: desired };
    });
    const keys = new Set(labelling ? own.map(({ ref }) => refKey(ref)) : []);
    const others = (labelling ? entries : []).flatMap(
      ({ ref }) => (!keys.has(refKey(ref)) && live.get(refKey(ref))) || [],
    );
    const manifests = withLabels(pairs, { policy, labelling, others });
    const labelled = own.map((object, index) => ({
      declared: pairs[index]?.declared,
      labelling,
      ...object,
      desired: manifests[index] ?? object.desired,
    }));
    const finished = withConfigChecksums(withVersions(labelled, versionFor), { liveOf, nowMs, restoring });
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
      const marked = withMark(desired, markOf(object.app));
      const { declared = object.desired, treatment } = object;
      // A rollback has no edit, so the stored manifest must have its result. A version shares its manifest with others.
      const stored = treatment.versioned ? declared : withChanges(declared, object.desired, marked);
      return { ...object, desired: marked, declared: stored as Resource };
    }
    throw invalidOption("The edit option must return every object, in order and under its name.");
  });
}

/** `base` with what has changed from `before` to `after`. */
function withChanges(
  base: Json | undefined,
  before: Json | undefined,
  after: Json | undefined,
): Json | undefined {
  if (equalJson(before, after)) return base;
  if (!isObject(after)) return after;
  const [start, old] = [objectAt(base, []), objectAt(before, [])];
  const entries = Object.keys({ ...start, ...after }).map(
    (key) => [key, withChanges(valueAt(start, [key]), valueAt(old, [key]), valueAt(after, [key]))] as const,
  );
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
