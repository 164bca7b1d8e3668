import { defaultPolicy, treatmentOf } from "@davit/config";
import {
  kindKey,
  type Problem,
  type Ref,
  refKey,
  refOf,
  type Resource,
  type Served,
  splitApiVersion,
  typeLookup,
  uidOf,
} from "@davit/core";
import { selectorOf } from "../guard/allow-delete.ts";
import { CRD, crdRef } from "../model/kinds.ts";
import { liveAt, type LiveObjects } from "../model/live.ts";
import { markOf, markOn } from "../model/mark.ts";
import type { AppId, AppRecord, Entry } from "../model/record.ts";
import type { PlanRequest, Undo } from "../model/request.ts";
import { isRecordedAs, otherTool } from "../records/ownership.ts";
import type { Tried } from "../writes/decide.ts";
import type { Draft } from "../writes/draft.ts";
import { keptCrds } from "./crds.ts";
import { type Copy, undoCommandFor, type UndoneRun } from "./journal.ts";
import { type Facts, shortfallsOf, type Step, stepFor } from "./steps.ts";

/** What the planner needs to undo a run, worked out from its journal. */
export interface Undoing {
  readonly records: readonly AppRecord[];
  /** By app, the entries that `records` lack, since they cannot be read yet. They stay. */
  readonly hidden: ReadonlyMap<string, readonly Entry[]>;
  readonly drafts: readonly Draft[];
  /** The uids of what the run made. Nothing else is pruned. */
  readonly made: ReadonlySet<string>;
  /** By app, what its record remembers of the Jobs and hooks that are gone. */
  readonly remembered: ReadonlyMap<string, readonly Entry[]>;
  /** The Jobs and Pods that do not run again. */
  readonly finished: readonly Ref[];
  /** The apps that the run began, and of which nothing is to stay. */
  readonly ending: ReadonlySet<string>;
  readonly warnings: readonly Problem[];
}

/** The copies that are asked for. */
export function copiesToUndo({
  runs,
  objects,
  left,
}: Pick<Undo, "runs" | "objects"> & Partial<Pick<Undo, "left">>): { run: UndoneRun; copy: Copy }[] {
  const selectors = objects?.map(selectorOf);
  return runs
    .flatMap((run) => run.journal.copies.map((copy) => ({ run, copy })))
    .filter(({ copy }) => !left?.has(refKey(copy.ref)))
    .filter(({ copy }) => selectors?.some((selects) => selects(copy.ref)) ?? true);
}

function redefinedBy(undo: Undo): Set<string> {
  const crds = copiesToUndo(undo).filter(({ copy }) => kindKey(copy.ref) === CRD && copy.before);
  return new Set(crds.map(({ copy }) => refKey(copy.ref)));
}

/** Whether an entry's kind is only served again once the undo has put its CRD back. */
export function hiddenBy(undo: Undo, served: Served): (entry: Entry) => boolean {
  const [redefined, lookUp] = [redefinedBy(undo), typeLookup(served)];
  return ({ ref, plural }) => !lookUp(ref) && redefined.has(refKey(crdRef({ group: ref.group, plural })));
}

export interface UndoInput extends Pick<PlanRequest, "records" | "inputs" | "served"> {
  readonly live: LiveObjects;
  /** The hooks that the undo runs or leaves alone. Their copies are not put back. */
  readonly hooks: readonly Tried[];
}

/** Decides a step for each copy, and turns the steps into drafts and records for the planner. */
export function undoingOf(undo: Undo, { records, inputs, served, live, hooks }: UndoInput): Undoing {
  const isHidden = hiddenBy(undo, served);
  const hookKeys = new Set(hooks.map(({ draft }) => refKey(draft.ref)));
  const copies = copiesToUndo(undo).filter(({ copy }) => !hookKeys.has(refKey(copy.ref)));
  const listed = new Map(records.map(({ app, entries }) => [app.name, byKey(entries)]));
  const recordOf = new Map(records.map((record) => [record.app.name, record]));
  const isGone = (ref: Ref) => !liveAt(live, ref) || liveAt(live, ref)?.metadata.deletionTimestamp;
  const deleted = copies.filter(({ copy }) => copy.before && copy.op !== "update" && isGone(copy.ref));
  const shared: Omit<Facts, "app"> = {
    apps: records.map(({ app }) => app),
    live,
    returning: new Set(deleted.map(({ copy }) => refKey(copy.ref))),
    lookUp: typeLookup(served),
    redefined: redefinedBy(undo),
    force: undo.force ?? false,
    entryOf(object) {
      const key = refKey(refOf(object));
      for (const { app } of records) {
        const entry = listed.get(app.name)?.get(key);
        if (entry && isRecordedAs(object, entry, app)) return entry;
      }
      return undefined;
    },
  };
  const planned = copies.map(({ run, copy }) => {
    const found = liveAt(live, copy.ref);
    return { run, copy, found, step: stepFor(copy, found, { ...shared, ...run }) };
  });
  const { steps, mayPrune } = keptCrds(planned);

  const drafts = steps.flatMap(({ run, found, step }) => {
    const policy = inputs.find(({ app }) => app.name === run.app.name)?.policy ?? defaultPolicy;
    return draftFor(step, found, { source: { file: `revision ${run.revision}` }, policy, ...shared });
  });
  for (const { copy, found } of steps) if (found) relist(listed, copy, found, shared);
  const stays = new Set(drafts.flatMap(({ app, restore }) => (restore?.entry ? app.name : [])));
  const stepsOf = ({ name }: AppId) => steps.filter(({ run }) => run.app.name === name);

  function restored(record: AppRecord): AppRecord {
    // An undo of single objects leaves the app's own settings as they are.
    const run = undo.objects ? undefined : undo.runs.find(({ app }) => app.name === record.app.name);
    const retiring = stepsOf(record.app).flatMap(({ copy: { ref, plural, retired }, step: { prune } }) =>
      retired && prune ? { ref, plural, uid: uidOf(prune) } : [],
    );
    const all = [...(listed.get(record.app.name)?.values() ?? [])];
    const isAmended = all.length !== record.entries.length || record.retiring !== undefined;
    const entries = all.filter((entry) => !isHidden(entry));
    return { ...record, ...run?.journal.record, entries, retiring, amended: isAmended || record.amended };
  }
  return {
    records: records.map(restored),
    hidden: new Map(records.map(({ app, entries }) => [app.name, entries.filter(isHidden)])),
    drafts,
    made: new Set(steps.flatMap(({ step }) => (mayPrune && step.prune ? uidOf(step.prune) : []))),
    remembered: new Map(
      undo.runs.map(({ app, journal }) => {
        const earlier = undo.objects ? [] : (journal.record?.entries ?? []);
        return [app.name, [...earlier, ...stepsOf(app).flatMap(({ step }) => step.remember ?? [])]];
      }),
    ),
    finished: steps.flatMap(({ copy, step }) => (step.isFinished ? copy.ref : [])),
    ending: new Set(
      undo.runs.flatMap(({ app, journal }) => (journal.record || stays.has(app.name) ? [] : app.name)),
    ),
    warnings: steps.flatMap(({ run, copy, step }) => {
      const record = recordOf.get(run.app.name) ?? run;
      const hint = `To overwrite it, run: ${undoCommandFor(record, run.revision, copy.ref)} --force-conflicts`;
      return shortfallsOf(copy, undo.force ? { lost: step.lost } : step, hint);
    }),
  };
}

const byKey = (entries: readonly Entry[]) => new Map(entries.map((entry) => [refKey(entry.ref), entry]));

/** A run lists an object before it marks it, and may unlist one without unmarking it. Both are taken back. */
function relist(
  listed: ReadonlyMap<string, Map<string, Entry>>,
  { ref, listed: earlier }: Copy,
  live: Resource,
  { apps }: Pick<Facts, "apps">,
): void {
  const [key, mark] = [refKey(ref), markOn(live)];
  for (const app of apps) {
    const entries = listed.get(app.name);
    const isMarked = mark === markOf(app) && !otherTool(live);
    if (app.name !== earlier?.app && !isMarked) entries?.delete(key);
    const wasReleased = app.name === earlier?.app && earlier.entry.uid === uidOf(live) && !entries?.has(key);
    if (wasReleased && isMarked) entries?.set(key, earlier.entry);
  }
}

function draftFor(
  { write, clashes }: Step,
  found: Resource | undefined,
  { source, policy, lookUp, entryOf, apps, force }: Omit<Facts, "app"> & Pick<Draft, "source" | "policy">,
): Draft[] {
  if (!write) return [];
  const { app, object, isDone = false } = write;
  const { ref, plural } = write.restore.copy;
  const live = found?.metadata.deletionTimestamp ? undefined : found;
  const entry = live && entryOf(live);
  const isIdle = isDone && !write.restore.owners;
  if (isIdle && !(entry && write.restore.entry)) return [];
  const { version } = splitApiVersion(object.apiVersion);
  const type = { group: ref.group, kind: ref.kind, version, plural, namespaced: ref.namespace !== "" };
  const served = lookUp(ref, version) !== undefined;
  const restore = { ...write.restore, clashes: force && clashes?.length ? clashes : undefined };
  const treatment = treatmentOf(object, policy);
  const wanted = { app, ref, type, served, source, desired: object, policy, treatment, restore };
  if (!live) return [{ ...wanted, terminating: found, completed: false, needsDryRun: served }];

  const holder = apps.find((one) => markOf(one) === markOn(live)) ?? app;
  return [
    {
      ...wanted,
      live,
      ownership: entry ? { is: "recorded", app: holder, entry } : { is: "unowned" },
      taken: false,
      rebased: object,
      recreate: write.mayRecreate ? "if-immutable" : undefined,
      asApplied: isIdle,
      needsDryRun: !isIdle,
      // An object that only joins or leaves the app is not waited for.
      wait: restore.entry && entry ? undefined : false,
    },
  ];
}
