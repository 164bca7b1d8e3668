import { type Resource, uidOf, withValue } from "@davit/core";
import type { Questions } from "../model/live.ts";
import { markOf, markOn } from "../model/mark.ts";
import type { Plan } from "../model/plan.ts";
import type { World } from "../model/world.ts";
import { otherTool } from "../records/ownership.ts";
import { asTaken } from "../records/takeover.ts";
import type { Tried } from "../writes/decide.ts";
import { adoptionOf, type Draft, type Present } from "../writes/draft.ts";
import { withHandover } from "../writes/handover.ts";
import { mergeLocally } from "../writes/preview.ts";
import type { Undeclared } from "./candidates.ts";
import { marksOn } from "./deletion.ts";
import type { Overwrite } from "./hold.ts";
import { questionsAbout, type RunState } from "./situation.ts";

type Read = Omit<World, "server" | "surroundings">;

/** Whether the app's record goes, once it lists nothing. */
export function isRemoved(
  name: string,
  { inputs, undoing }: Read,
  undeclared: readonly Undeclared[],
): boolean {
  return (
    (!inputs.some(({ app }) => app.name === name) || undoing?.ending.has(name) === true) &&
    !undeclared.some(({ app, retained }) => retained && app.name === name)
  );
}

/** A run before its first write, and all that it would attempt. */
export function attemptsIn(
  world: Read,
  undeclared: readonly Undeclared[],
  consent: Pick<Plan, "action" | "allowDelete" | "undoable">,
) {
  const [updated, recreated]: [Overwrite[], Overwrite[]] = [[], []];
  const wanted = world.tried.map((item) => {
    const { draft } = item;
    const [next, isRecreated] = [nextOf(item), item.dryRun?.outcome === "replaceable"];
    if (draft.live && next) (isRecreated ? recreated : updated).push(overwriteOf(draft, next));
    else if (next) updated.push(...creationOf(draft, next));
    const { ref, desired, live, skip } = draft;
    return {
      ref,
      desired,
      live,
      next,
      skipped: skip !== undefined && skip !== "hook",
      recreated: isRecreated,
    };
  });
  const unwanted = undeclared.filter(({ retained }) => !retained);
  const state: RunState = {
    ...consent,
    apps: world.records.map((record) => ({ record, remove: isRemoved(record.app.name, world, undeclared) })),
    wanted,
    retained: undeclared.flatMap(({ retained, live }) => (retained ? live : [])),
    unwanted,
    held: [],
    wait: world.wait ?? true,
  };
  return {
    state,
    prunes: { op: "prune", subjects: unwanted },
    recreates: { op: "recreate", subjects: recreated },
    updates: { op: "update", subjects: updated },
  } as const;
}

/** What `makePlan` will need to know around the objects that a run deletes or changes. */
export function questionsIn(world: Read, undeclared: readonly Undeclared[]): Questions {
  // Consents decide no question, since the plan shows what an allowed loss is.
  const { state, ...attempts } = attemptsIn(world, undeclared, { action: "deploy", allowDelete: [] });
  return questionsAbout(Object.values(attempts), state);
}

function nextOf({ draft, dryRun }: Tried): Resource | undefined {
  if (draft.skip) return undefined;
  if (!draft.live) return draft.completed ? undefined : draft.desired;
  if (draft.asApplied) return undefined;
  if (dryRun?.outcome === "accepted") return dryRun.preview;
  return dryRun?.outcome === "replaceable" || draft.restore
    ? draft.rebased
    : mergeLocally(draft.rebased, draft.live, draft.handover);
}

/** The object as the gate will find it once the app has marked and recorded it. */
function overwriteOf(draft: Present, next: Resource): Overwrite {
  const { app, ref, type, live, treatment, handover } = draft;
  const entry = {
    ref,
    plural: type.plural,
    uid: uidOf(live),
    adopted: adoptionOf(draft),
    // A keep that arrives together with the change counts too.
    kept: treatment.keep,
    ...marksOn(draft),
  };
  const isMarked = markOn(live) === markOf(app) && !otherTool(live);
  const ours = withHandover(isMarked ? live : asTaken(live, markOf(app)), handover);
  return { app, entry, live: ours, original: live, next };
}

/** Kubernetes acts at once on the uids in an old export, so a create counts as an update that brings those. */
function creationOf(draft: Draft, next: Resource): Overwrite[] {
  const live = [OWNERS, CLAIM_UID].reduce((bare, path) => withValue(bare, path, undefined), next);
  const entry = { ref: draft.ref, plural: draft.type.plural, ...marksOn(draft) };
  return live === next ? [] : [{ app: draft.app, entry, live, next }];
}

const OWNERS = ["metadata", "ownerReferences"];
const CLAIM_UID = ["spec", "claimRef", "uid"];
