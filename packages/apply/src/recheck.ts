import { type ApiType, DavitError, type Resource, refKey } from "@davit/core";
import {
  despiteDiscoveryLag,
  queriesFor,
  readObjectsOnce,
  readSurroundingsOnce,
} from "@davit/observe/internal";
import {
  type Attempt,
  type Candidate,
  dependsOnOthers,
  guard,
  guardUpdates,
  isRemoval,
  isUpsert,
  isWrite,
  liveAt,
  mergeLocally,
  questionsAbout,
  type Removal,
  type Removals,
  type Situation,
  type Surroundings,
  sceneFor,
  typeLookup,
  type Update,
  type Upsert,
} from "@davit/plan/internal";
import type { Subject } from "./books.ts";
import type { Run } from "./run.ts";

// The gate once more, just before a loss: the plan's questions, with fresh answers.

/** What the gate says to a doomed object as it is now. */
interface Judgement {
  readonly type: ApiType;
  readonly verdict: Removal;
  readonly live?: Resource;
}

export interface Recheck {
  /** Undefined if the object is gone. */
  judgementOf(subject: Subject): Judgement | undefined;
  /** For an object that changed between the recheck and its delete. */
  judgeAgain(subject: Subject, live: Resource): Judgement | undefined;
}

/** The apps' objects that exist, by `idOf`. */
type Existing = ReadonlyMap<string, Candidate>;

const idOf = ({ app, ref }: Subject) => `${app} ${refKey(ref)}`;
const idOfCandidate = ({ app, entry }: Candidate) => idOf({ app: app.name, ref: entry.ref });

/** For deletes. A subject that is recreated comes with its `next` form. */
export async function recheck(
  run: Run,
  subjects: readonly (Subject & Pick<Candidate, "next">)[],
  op: Removals["op"],
  signal = run.control.stop,
): Promise<Recheck> {
  const { situation, attempt, surroundings, served } = await readAfresh(run, signal, (existing) => ({
    op,
    subjects: subjects.flatMap((subject) => {
      const found = existing.get(idOf(subject));
      return found ? { ...found, next: subject.next } : [];
    }),
  }));
  const [scene, lookUp] = [sceneFor(attempt, situation, surroundings), typeLookup(served)];
  const candidates = op === "prune" ? situation.unwanted : attempt.subjects;

  function judge(all: readonly Candidate[]): Map<string, Judgement> {
    const objects = new Map(all.map((candidate) => [idOfCandidate(candidate), candidate.live]));
    return new Map(
      guard(all, scene).flatMap((verdict) => {
        const type = lookUp(verdict.ref);
        return type ? [[idOf(verdict), { type, verdict, live: objects.get(idOf(verdict)) }] as const] : [];
      }),
    );
  }
  const judgements = judge(candidates);
  return {
    judgementOf: (subject) => judgements.get(idOf(subject)),
    judgeAgain: (subject, live) =>
      judge(
        candidates.map((other) => (idOfCandidate(other) === idOf(subject) ? { ...other, live } : other)),
      ).get(idOf(subject)),
  };
}

const NOTHING: Surroundings = { claims: [], pods: [], contents: new Map(), owners: new Map(), forbidden: [] };

/** Rejects if writing `next` over `live` would lose something. It only reads where those two do not tell. */
export async function recheckUpdate(run: Run, change: Update, live: Resource, next: Resource): Promise<void> {
  const { ref, type, source } = change;
  const entry = run.books.entryOf(change) ?? { ref, plural: type.plural };
  const update = { app: run.books.appOf(change), entry, live, next };
  const { action, allowDelete, apps } = run.plan;
  const alone = {
    action,
    allowDelete,
    apps,
    wanted: [],
    retained: [],
    unwanted: [],
    held: [],
    wait: run.wait,
  };
  const attempt = { op: "update", subjects: [update] } as const;
  const { situation, surroundings } = dependsOnOthers(update)
    ? await readAfresh(run, run.control.halt, () => attempt)
    : { situation: alone, surroundings: NOTHING };
  const deleted = new Set(run.plan.changes.filter(({ op }) => op === "delete").map(idOf));
  const going = situation.unwanted.filter((candidate) => deleted.has(idOfCandidate(candidate)));
  const [verdict] = guardUpdates([update], going, sceneFor(attempt, situation, surroundings));
  if (verdict?.refusal) throw new DavitError({ ...verdict.refusal, source });
}

/** Reads the apps' objects, and what the gate asks about the attempt. */
async function readAfresh<T extends Attempt>(
  run: Run,
  signal: AbortSignal,
  attemptOn: (existing: Existing) => T,
) {
  const { cluster, marks } = run;
  const discovered = await cluster.discover({ refresh: true, signal });
  // Each try reads everything, so that no loss is judged by anything from before a pause.
  return despiteDiscoveryLag(cluster, { served: discovered, signal }, async (served, isLastTry) => {
    const tracked = run.books.tracked().filter(({ entry }) => entry.uid !== undefined);
    const queries = queriesFor(tracked.map(({ entry }) => entry));
    const objects = await readObjectsOnce(cluster, queries, { served, marks, signal });
    const found = tracked.flatMap(({ app, entry }) => {
      const live = liveAt(objects, entry.ref);
      return live ? { app, entry, live } : [];
    });
    const existing = new Map(found.map((candidate) => [idOfCandidate(candidate), candidate]));
    const [situation, attempt] = [situationOf(run, existing), attemptOn(existing)];
    const questions = questionsAbout([attempt], situation);
    const surroundings = await readSurroundingsOnce(cluster, questions, { served, isLastTry, signal });
    return { situation, attempt, surroundings, served };
  });
}

function situationOf({ plan, tally, wait }: Run, existing: Existing): Situation {
  const written = new Set(tally.applied.map(({ ref }) => refKey(ref)));
  const wanted = plan.changes.filter(isUpsert).map((change) => {
    const { ref, desired } = change;
    const live = existing.get(idOf(change))?.live;
    const next = written.has(refKey(ref)) ? undefined : nextOf(change, live);
    return { ref, desired, live, next, skipped: change.op === "skip" && change.reason !== "hook" };
  });
  const others = plan.changes.filter((change) => !isUpsert(change));
  const found = (change: Subject) => existing.get(idOf(change)) ?? [];
  return {
    action: plan.action,
    allowDelete: plan.allowDelete,
    undoable: plan.undoable,
    apps: plan.apps,
    wanted,
    retained: others.flatMap((change) => (isRemoval(change) ? [] : found(change))).map(({ live }) => live),
    unwanted: others.filter(isRemoval).flatMap(found),
    held: tally.held.map(({ ref }) => ref),
    wait: wait && "done",
  };
}

function nextOf(change: Upsert, live?: Resource): Resource | undefined {
  if ((change.op === "update" || change.op === "adopt") && !change.restore)
    return live && mergeLocally(change.rebased, live, change.handover);
  return isWrite(change) ? change.desired : undefined;
}
