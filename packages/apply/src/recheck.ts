import { type ApiType, type Resource, refKey } from "@davit/core";
import {
  despiteDiscoveryLag,
  queriesFor,
  readObjectsOnce,
  readSurroundingsOnce,
} from "@davit/observe/internal";
import {
  type Candidate,
  guard,
  leavesOldPods,
  isRemoval,
  isUpsert,
  liveAt,
  type Removal,
  type Served,
  typeLookup,
  uidOf,
} from "@davit/plan/internal";
import type { Subject } from "./books.ts";
import type { Run } from "./run.ts";

/** What the gate says to a doomed object as it is now. */
interface Judgement {
  readonly type: ApiType;
  readonly verdict: Removal;
}

export interface Recheck {
  /** Undefined if the object is gone. */
  judgementOf(subject: Subject): Judgement | undefined;
  /** For an object that changed between the recheck and its delete. */
  judgeAgain(subject: Subject, live: Resource): Judgement | undefined;
}

interface Try {
  readonly purpose: "prune" | "recreate";
  readonly served: Served;
  readonly isLastTry: boolean;
  readonly signal: AbortSignal;
}

const idOf = ({ app, ref }: Subject) => `${app} ${refKey(ref)}`;

/**
 * Reads the apps' objects and the surroundings of `subjects` afresh, and puts them through the same gate as the
 * plan did. Prunes are judged together with all that is still to be pruned; a recreate stands alone.
 */
export async function recheck(
  run: Run,
  subjects: readonly Subject[],
  purpose: Try["purpose"],
  signal = run.control.stop,
): Promise<Recheck> {
  const discovered = await run.cluster.discover({ refresh: true, signal });
  // Each try reads everything, so that no delete is judged by anything from before a pause.
  return despiteDiscoveryLag(run.cluster, { served: discovered, signal }, (served, isLastTry) =>
    recheckOnce(run, subjects, { purpose, served, isLastTry, signal }),
  );
}

async function recheckOnce(
  run: Run,
  subjects: readonly Subject[],
  { purpose, served, isLastTry, signal }: Try,
): Promise<Recheck> {
  const { cluster, marks, plan } = run;
  const tracked = run.books.tracked().filter(({ entry }) => entry.uid !== undefined);
  const queries = queriesFor(tracked.map(({ entry }) => entry));
  const objects = await readObjectsOnce(cluster, queries, { served, marks, signal });
  const lookUp = typeLookup(served);
  const existing = tracked.flatMap(({ app, entry }) => {
    const live = liveAt(objects, entry.ref);
    return live ? [{ id: idOf({ app: app.name, ref: entry.ref }), app, entry, live }] : [];
  });

  const upserts = plan.changes.filter(isUpsert).map((change) => ({
    ref: change.ref,
    desired: change.desired,
    skipped: change.op === "skip" && change.reason !== "hook",
  }));
  const isWhole = !plan.apps.some(({ snapshot }) => snapshot?.partial);
  const subjectIds = new Set(subjects.map(idOf));
  const doomedIds = purpose === "prune" ? new Set(plan.changes.filter(isRemoval).map(idOf)) : subjectIds;
  const candidates = existing.filter(({ id }) => doomedIds.has(id));
  const doomedUids = new Set(candidates.map(({ live }) => uidOf(live)));
  const surroundings = await readSurroundingsOnce(
    cluster,
    candidates.filter(({ id }) => subjectIds.has(id)).map(({ live }) => live),
    {
      served,
      isLastTry,
      staying: existing.map(({ live }) => live),
      deleting: plan.changes.filter(({ op }) => op === "delete").map(({ ref }) => ref),
      pods: purpose === "prune" && leavesOldPods(upserts, run.wait && isWhole),
      signal,
    },
  );
  const scene = {
    staying: existing.map(({ live }) => live).filter((live) => !doomedUids.has(uidOf(live))),
    wanted: plan.changes.filter((change) => !isRemoval(change)).map(({ ref }) => ref),
    apps: plan.apps
      .filter(({ record }) => !record.unstored)
      .map(({ record, remove }) => ({ app: record.app, retiring: record.retiring, remove })),
    allowDelete: plan.allowDelete,
    held: purpose === "prune" ? run.tally.held.map(({ ref }) => ref) : [],
    surroundings,
  };

  function judge(all: readonly (Candidate & { id: string })[]): Map<string, Judgement> {
    const verdicts = guard(all, scene);
    return new Map(
      all.flatMap(({ id, entry }, index) => {
        const [type, verdict] = [lookUp(entry.ref), verdicts[index]];
        return type && verdict ? [[id, { type, verdict }] as const] : [];
      }),
    );
  }
  const judgements = judge(candidates);
  return {
    judgementOf: (subject) => judgements.get(idOf(subject)),
    judgeAgain: (subject, live) =>
      judge(candidates.map((other) => (other.id === idOf(subject) ? { ...other, live } : other))).get(
        idOf(subject),
      ),
  };
}
