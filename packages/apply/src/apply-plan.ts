import { DavitError, hasCode } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { hasChanges, obstacleIn, type Plan } from "@davit/plan";
import { History, whoIsWriting } from "./close/history.ts";
import { retireRecords } from "./close/retire.ts";
import { ApplyError, type ApplyResult } from "./events.ts";
import { checkFresh } from "./lock/freshness.ts";
import { lockAll } from "./lock/locks.ts";
import { deleteOwnNamespace, finishNamespaceDelete, ownNamespaceChange } from "./lock/own-namespace.ts";
import { type ApplyOptions, checkOptions } from "./options.ts";
import { isDeleteHook, withDeleteHooks } from "./prune/delete-hooks.ts";
import { clearHooks, prune } from "./prune/prune.ts";
import { resultOf, type Run, startRun, startSession } from "./run.ts";
import { relink } from "./write/restore.ts";
import { applySteps } from "./write/steps.ts";
import { markImports } from "./write/takeover.ts";
import { owesCompletion, write } from "./write/upsert.ts";

/** Carries out a plan: lock, journal, record, write, wait, prune, record. Rejects with an `ApplyError` that says how far it got. */
export async function applyPlan(
  cluster: Cluster,
  plan: Plan,
  options: ApplyOptions = {},
): Promise<ApplyResult> {
  checkOptions(options);
  checkApplicable(cluster, plan);
  const { replan, signal = new AbortController().signal } = options;
  // An interrupt is reported by the run.
  const fresh = options.observed ?? (signal.aborted ? new Map() : checkFresh(cluster, plan, options));
  const observed = await Promise.resolve(fresh).catch((error: unknown) => {
    if (!replan || !hasCode(error, "STALE_PLAN")) throw error;
  });
  if (!observed)
    return applyPlan(cluster, (await replan?.(signal)) ?? plan, { ...options, observed: new Map() });
  const session = startSession(cluster, { ...options, observed });
  const { control } = session;
  let run = startRun(session, plan);
  try {
    if (!needsLock(run)) {
      await applySteps(run);
    } else if (!(await finishNamespaceDelete(run))) {
      const ownNamespace = ownNamespaceChange(plan, "create");
      if (ownNamespace) await write(run, ownNamespace);
      const writer = whoIsWriting(run);
      run = await lockAndRefresh(run, await lockAll(cluster, run, plan), replan);
      await carryOut(run, await writer);
    }
  } catch (error) {
    control.fail(error);
  } finally {
    run.watches.close();
    await control.releaseLocks();
    control.dispose();
  }
  if (control.problems.length > 0)
    throw new ApplyError(control.problems, resultOf(run), { cause: control.cause });
  return resultOf(run);
}

function checkApplicable(cluster: Cluster, plan: Plan): void {
  const obstacle = obstacleIn(plan);
  if (obstacle) throw new DavitError(obstacle);
  if (plan.server === cluster.server) return;
  const message = `The plan was made for ${plan.server}, not for ${cluster.server}.`;
  throw new DavitError({ code: "STALE_PLAN", message, hint: "Plan again for this cluster." });
}

function needsLock(run: Run): boolean {
  const { plan } = run;
  return (
    hasChanges(plan) ||
    plan.apps.some(({ unsettled }) => unsettled) ||
    plan.changes.some((change) => change.op === "unchanged" && owesCompletion(run, change))
  );
}

/** Returns the run to go on with: the same one, or that of a new plan if another writer came first. */
async function lockAndRefresh(run: Run, waited: boolean, replan: ApplyOptions["replan"]): Promise<Run> {
  const { plan, control } = run;
  const isStale = await run.records.checkStored(control.stop).then(
    () => false,
    (error: unknown) => (replan && hasCode(error, "STALE_PLAN")) || Promise.reject(error as Error),
  );
  // A run that was killed may have changed objects and not its record.
  if (!replan || !(isStale || waited)) return run;

  const fresh = await replan(control.stop);
  checkApplicable(run.cluster, fresh);
  const names = ({ apps }: Plan) => apps.map(({ record }) => record.app.name);
  const unlocked = fresh.apps.find(({ record }) => !names(plan).includes(record.app.name));
  const message = `App ${unlocked?.record.app.name} has joined the run since it was planned.`;
  if (unlocked) throw new DavitError({ code: "STALE_PLAN", message, hint: "Run the command again." });
  run.watches.close();
  return startRun(run, fresh);
}

async function carryOut(run: Run, writer: string): Promise<void> {
  const { control, records, journal, plan } = run;
  const history = new History(run);
  await history.open(writer);
  await journal.open(run);
  await records.save(control.halt);
  let recordIsGone = false;
  try {
    await markImports(run);
    await applySteps(run);
    await relink(run);
    await clearHooks(
      run,
      plan.changes.filter((change) => !isDeleteHook(plan, change)),
      "succeeded",
    );
    const ownNamespace = ownNamespaceChange(plan, "delete");
    await withDeleteHooks(run, () => prune(run, ownNamespace));
    await retireRecords(run);
    for (const { record, undo } of plan.apps) records.remember(record.app.name, undo?.remembered ?? []);
    if (ownNamespace) await deleteOwnNamespace(run, ownNamespace, () => (recordIsGone = true));
  } catch (error) {
    control.fail(error);
  }
  if (!recordIsGone) await history.close();
}
