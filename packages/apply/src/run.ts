import { defaultPolicy, type Policy } from "@davit/config";
import { type Ref, refKey } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { type Held, markOf, type Plan, type Release } from "@davit/plan";
import pLimit, { type LimitFunction } from "p-limit";
import { Books } from "./books.ts";
import type { Control } from "./control.ts";
import type { ApplyEvent, ApplyResult, WriteOp } from "./events.ts";
import { Feeds } from "./feed.ts";

export interface Session {
  readonly cluster: Cluster;
  readonly control: Control;
  readonly wait: boolean;
  readonly concurrency: number;
  readonly leaseSeconds?: number;
  readonly emit: (event: ApplyEvent) => void;
}

/** One plan being carried out. */
export interface Run extends Session {
  readonly plan: Plan;
  readonly marks: readonly string[];
  readonly books: Books;
  readonly feeds: Feeds;
  readonly limit: LimitFunction;
  readonly tally: Tally;
}

interface Tally {
  readonly applied: { op: WriteOp; ref: Ref }[];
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
    feeds: new Feeds(session.cluster, marks),
    limit: pLimit(session.concurrency),
    tally: {
      applied: [],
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
  return limit(() => {
    control.stop.throwIfAborted();
    return task();
  });
}

/** Lets every task finish, reporting each failure. Throws if the run has stopped. */
export async function allOrStop({ control }: Session, tasks: readonly Promise<unknown>[]): Promise<void> {
  await Promise.all(tasks.map((task) => task.catch((error: unknown) => control.fail(error))));
  control.stop.throwIfAborted();
}

export function resultOf({ plan, tally }: Run): ApplyResult {
  const { applied, deleted, terminating, held, released } = tally;
  const done = new Set(
    [...deleted, ...terminating, ...[...applied, ...held, ...released].map(({ ref }) => ref)].map(refKey),
  );
  return {
    ...tally,
    unchanged: plan.changes.filter(({ op }) => op === "unchanged").length,
    notDone: plan.changes
      .filter(({ op, ref }) => op !== "unchanged" && !done.has(refKey(ref)))
      .map(({ ref }) => ref),
  };
}
