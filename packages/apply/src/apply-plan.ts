import { DavitError } from "@davit/core";
import { mayStoreJournal, staleRecord } from "@davit/inventory/internal";
import type { Cluster } from "@davit/kube";
import { hasChanges, obstacleIn, type Plan } from "@davit/plan";
import { History, whoIsWriting } from "./close/history.ts";
import { retireRecords } from "./close/retire.ts";
import { ApplyError, type ApplyResult } from "./events.ts";
import { checkFresh } from "./lock/freshness.ts";
import { lockAll, staleApp } from "./lock/locks.ts";
import { deleteOwnNamespace, finishNamespaceDelete, ownNamespaceChange } from "./lock/own-namespace.ts";
import { type ApplyOptions, checkOptions } from "./options.ts";
import { clearHooks } from "./prune/hooks.ts";
import { prune } from "./prune/prune.ts";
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
  const observed = options.observed ?? (await checkFresh(cluster, plan, options));
  const session = startSession(cluster, { ...options, observed });
  const { control } = session;
  let run = startRun(session, plan);
  try {
    if (!needsLock(run)) {
      await applySteps(run);
    } else if (!(await finishNamespaceDelete(run))) {
      const home = ownNamespaceChange(plan, "create");
      if (home) await write(run, home);
      const writer = whoIsWriting(run);
      run = await lockAndRefresh(run, options.replan);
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
async function lockAndRefresh(run: Run, replan: ApplyOptions["replan"]): Promise<Run> {
  const { plan, control } = run;
  const waited = await lockAll(run, plan);
  const stale = await staleApp(run, plan);
  if (!replan && stale) throw staleRecord(stale);
  // A run that was killed may have changed objects and not its record.
  if (!replan || !(stale || waited)) return run;

  const fresh = await replan(control.stop);
  checkApplicable(run.cluster, fresh);
  const names = ({ apps }: Plan) => apps.map(({ record }) => record.app.name);
  const unlocked = fresh.apps.find(({ record }) => !names(plan).includes(record.app.name));
  if (unlocked) throw staleRecord(unlocked.record.app);
  run.watches.close();
  return startRun(run, fresh);
}

async function carryOut(run: Run, writer: string): Promise<void> {
  const { cluster, control, records, journal, plan, heads } = run;
  const history = new History(run, writer);
  await journal.open(run, { undoable: await isUndoable(run) });
  await records.save(cluster, { heads, signal: control.mayWrite() });
  let recordIsGone = false;
  try {
    await markImports(run);
    await applySteps(run);
    await relink(run);
    await clearHooks(run, plan.changes, "succeeded");
    const home = ownNamespaceChange(plan, "delete");
    await prune(run, home);
    await retireRecords(run);
    for (const { record, undo } of plan.apps) records.remember(record.app.name, undo?.remembered ?? []);
    if (home) await deleteOwnNamespace(run, home, () => (recordIsGone = true));
  } catch (error) {
    control.fail(error);
  }
  if (!recordIsGone) await history.close();
}

/** A plan that was made without asking may say nothing. */
async function isUndoable({ cluster, control, plan, options }: Run): Promise<boolean> {
  const record = plan.apps[0]?.record;
  if (!record || record.unstored || !hasChanges(plan)) return false;
  return (
    plan.undoable ??
    (options.historyLimit !== 0 && mayStoreJournal(cluster, record.app, { signal: control.stop }))
  );
}
