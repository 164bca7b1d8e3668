import { setImmediate as nextTurn } from "node:timers/promises";
import { defaultPolicy, type Policy } from "@davit/config";
import { DavitError, type Ref, refKey } from "@davit/core";
import type { Heads } from "@davit/inventory/internal";
import type { Cluster } from "@davit/kube";
import { type Held, isAction, markOf, type Plan, type Release } from "@davit/plan";
import pLimit, { type LimitFunction } from "p-limit";
import { Books } from "./books.ts";
import type { Control } from "./control.ts";
import type { ApplyEvent, ApplyResult, WriteOp } from "./events.ts";
import { Feeds } from "./feed.ts";
import { JournalWriter } from "./journal.ts";
import type { ApplyOptions } from "./options.ts";

export interface Session {
  readonly cluster: Cluster;
  readonly control: Control;
  readonly wait: boolean;
  readonly options: ApplyOptions;
  readonly emit: (event: ApplyEvent) => void;
  readonly heads: Heads;
}

/** One plan being carried out. */
export interface Run extends Session {
  readonly plan: Plan;
  readonly marks: readonly string[];
  readonly books: Books;
  readonly journal: JournalWriter;
  readonly feeds: Feeds;
  readonly limit: LimitFunction;
  readonly tally: Tally;
  /** By `refKey`, the objects whose delete the server has accepted. They go, however the run ends. */
  readonly doomed: Set<string>;
  /** When a write or a wait last finished, and how many failures have been looked into. */
  readonly progress: { at: number; diagnosed: number };
}

interface Tally {
  readonly applied: { op: WriteOp; ref: Ref }[];
  readonly imported: Ref[];
  readonly deleted: Ref[];
  readonly terminating: Ref[];
  readonly held: Held[];
  readonly released: Release[];
}

export function startRun(session: Session, plan: Plan): Run {
  const marks = plan.apps.map(({ record }) => markOf(record.app));
  return {
    ...session,
    plan,
    marks,
    books: new Books(plan.apps),
    journal: new JournalWriter(),
    feeds: new Feeds(session.cluster, marks),
    limit: pLimit(session.options.concurrency ?? 64),
    progress: { at: performance.now(), diagnosed: 0 },
    doomed: new Set(),
    tally: {
      applied: [],
      imported: [],
      deleted: [],
      terminating: [],
      held: plan.changes.filter((change) => change.op === "hold"),
      released: [],
    },
  };
}

export function policyOf({ plan }: Run, { app }: { app: string }): Policy {
  return plan.apps.find(({ record }) => record.app.name === app)?.policy ?? defaultPolicy;
}

/** Runs a task when a slot is free, unless the run has stopped by then. */
export function inSlot<T>({ limit, control }: Run, task: () => Promise<T>): Promise<T> {
  return limit(async () => {
    // The slot may have been freed by a failure that has yet to stop the run.
    await nextTurn();
    control.stop.throwIfAborted();
    return task();
  });
}

/** Lets every task finish, reporting each failure. Throws if the run has stopped. */
export async function allOrStop({ control }: Session, tasks: readonly Promise<unknown>[]): Promise<void> {
  await Promise.all(tasks.map((task) => task.catch((error: unknown) => control.fail(error))));
  control.stop.throwIfAborted();
}

export function goesOnAfter({ options }: Session, failure: "write" | "wait"): boolean {
  return options.continueAfter?.includes(failure) ?? false;
}

/** Reports one object's failure. That stops the run, unless it was told to go on after such a one. */
export function objectFailed(run: Session, error: unknown): void {
  const isOwn = error instanceof DavitError && error.problems.every(({ ref }) => ref);
  if (isOwn && goesOnAfter(run, error.code === "NOT_READY" ? "wait" : "write")) run.control.report(error);
  else run.control.fail(error);
}

/** As `allOrStop`, for the tasks of single objects: a run that goes on after their failure stops when all have ended. */
export async function allObjects(run: Session, tasks: readonly Promise<unknown>[]): Promise<void> {
  await Promise.all(tasks.map((task) => task.catch((error: unknown) => objectFailed(run, error))));
  if (run.control.problems.length > 0) run.control.stopNow();
  run.control.stop.throwIfAborted();
}

export function resultOf({ plan, tally, books }: Run): ApplyResult {
  const { applied, deleted, terminating, held, released } = tally;
  const imported = new Set(tally.imported.map(refKey));
  const done = new Set(
    [...deleted, ...terminating, ...[...applied, ...held, ...released].map(({ ref }) => ref)].map(refKey),
  );
  const unstored = plan.apps.filter(({ record }) => record.unstored);
  return {
    ...tally,
    ...(unstored.length > 0 && {
      entries: unstored.flatMap(({ record }) => books.entriesOf(record.app.name)),
    }),
    unchanged: plan.changes.filter(({ op }) => op === "unchanged").length,
    notDone: plan.changes
      .filter(
        (change) => isAction(change) && !(change.op === "import" ? imported : done).has(refKey(change.ref)),
      )
      .map(({ ref }) => ref),
  };
}
