import { groupBy, type Ref, refKey, refOf, uidOf } from "@davit/core";
import { baseKeyOf, versionOf } from "../lifecycle/versions.ts";
import type { Retain } from "../model/change.ts";
import { liveAt } from "../model/live.ts";
import { markOf } from "../model/mark.ts";
import type { AppId } from "../model/record.ts";
import type { World } from "../model/world.ts";
import { isClaimable, otherTool } from "../records/ownership.ts";
import { asTaken } from "../records/takeover.ts";
import type { Draft } from "../writes/draft.ts";
import { deletionByRule } from "./deletion.ts";
import type { Candidate } from "./gate.ts";
import { withMovedObjects } from "./moved.ts";
import { configNamedBy } from "./references.ts";

/** A recorded object that exists and that no manifest of the plan declares, under this address or another. */
export interface Undeclared extends Candidate {
  /** Why it counts as wanted all the same. */
  readonly retained?: Retain["reason"];
  /** It is an old version of something wanted, or a Service whose address lives on under another name. */
  readonly superseded: boolean;
  /** The app that it moves from in this run. */
  readonly movedFrom?: AppId;
}

const VERSIONS_KEPT = 5;

export function undeclaredObjects(world: Omit<World, "server" | "surroundings">): Undeclared[] {
  const { records, inputs, tried, live, outOfScope, deletionRules = [] } = world;
  const drafts = tried.map(({ draft }) => draft);
  const wantedUids = new Set<string | undefined>(drafts.map((draft) => draft.live && uidOf(draft.live)));
  wantedUids.delete(undefined);
  const unseen = records.map((record) => ({
    ...record,
    entries: record.entries.filter(({ uid, pending }) => pending || !wantedUids.has(uid)),
  }));
  if (unseen.every(({ entries }) => entries.length === 0)) return [];
  const wantedKeys = new Set(drafts.map(({ ref }) => refKey(ref)));
  const listed = unseen.flatMap(({ app, entries, labelling }) =>
    entries.flatMap((entry) => {
      const object = wantedKeys.has(refKey(entry.ref)) ? undefined : liveAt(live, entry.ref);
      return object && !wantedUids.has(uidOf(object)) ? [{ app, entry, live: object, labelling }] : [];
    }),
  );
  if (listed.length === 0) return [];
  const found = withMovedObjects(listed, drafts, world);
  const versions = oldVersions(found, drafts);
  const leftOut = new Set(
    inputs.flatMap((input) => input.leftOut ?? []).map(({ resource }) => anywhere(refOf(resource))),
  );
  const neededElsewhere = new Set(inputs.flatMap((input) => input.sparedOfOthers ?? []).map(refKey));
  const sparedBy = new Map(
    inputs
      .filter(({ isEnding }) => !isEnding)
      .map(({ app, spared = [] }) => [app.name, spared === "all" ? spared : new Set(spared.map(refKey))]),
  );
  const isSparedByInput = ({ app, entry }: Candidate) => {
    const spared = sparedBy.get(app.name);
    return spared !== undefined && (entry.inherited || spared === "all" || spared.has(refKey(entry.ref)));
  };
  const isSpared = (candidate: Candidate) =>
    outOfScope?.has(uidOf(candidate.live)) ||
    leftOut.has(anywhere(candidate.entry.ref)) ||
    neededElsewhere.has(refKey(candidate.entry.ref)) ||
    isSparedByInput(candidate);

  const unwritten = [
    ...drafts.flatMap(({ skip, live: object }) => (skip && skip !== "hook" && object) || []),
    ...found.filter(isSpared).map(({ live: object }) => object),
  ];
  // A workload that this run does not write goes on naming the version that it has, even while it has no pod.
  const named = new Set((versions.size > 0 ? unwritten : []).flatMap(configNamedBy).map(refKey));

  const displaced = new Set(tried.flatMap(({ holders = [] }) => holders).map(({ ref }) => refKey(ref)));

  return found.map((candidate) => {
    const { app, live: object, labelling, movedFrom } = candidate;
    const policy = inputs.find((input) => input.app.name === app.name)?.policy;
    const deletion = deletionByRule(object, policy?.deletionRules ?? deletionRules);
    const entry = deletion ? { ...candidate.entry, deletion } : candidate.entry;
    const isKept = versions.get(candidate) || (versions.has(candidate) && named.has(refKey(entry.ref)));
    const retained = isKept ? "version" : isSpared(candidate) ? "out-of-scope" : undefined;
    const facts = {
      app,
      movedFrom,
      retained,
      maskRules: policy?.maskRules,
      superseded: versions.has(candidate) || displaced.has(refKey(entry.ref)),
    } as const;
    // What a second tool claims as well may have moved to that one, so it is not taken just to be pruned.
    const isImport =
      isClaimable(object, entry, app) && (retained || new Set(otherTool(object)?.tools).size < 2);
    if (isImport) return { entry, live: asTaken(object, markOf(app), labelling), original: object, ...facts };
    return { entry: entry.from ? { ...entry, from: undefined } : entry, live: object, ...facts };
  });
}

/** A manifest that is left out is never given its namespace. */
const anywhere = (ref: Ref) => refKey({ ...ref, namespace: "" });

/** The other versions of the wanted objects, and whether each is among those that are kept. */
function oldVersions(candidates: readonly Candidate[], drafts: readonly Draft[]): Map<Candidate, boolean> {
  const current = drafts.flatMap(({ basedOn, treatment, skip }) =>
    basedOn ? { basedOn, treatment, skip } : [],
  );
  const byBase = groupBy(current.length > 0 ? candidates : [], ({ entry }) => baseKeyOf(entry.ref));
  return new Map(
    current.flatMap(({ basedOn, treatment: { versionsKept = VERSIONS_KEPT }, skip }) =>
      (byBase.get(refKey(basedOn)) ?? [])
        .toSorted((left, right) => versionOf(right.entry.ref) - versionOf(left.entry.ref))
        .map((candidate, newer) => [candidate, skip !== undefined || newer + 1 < versionsKept] as const),
    ),
  );
}
