import { ApplyError, type ApplyOptions as ExecutorOptions, type ApplyResult, applyPlan } from "@davit/apply";
import { formatRef, type Problem } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { hasChanges, type Observed, type Plan, reasonsOf, type UndoneRun } from "@davit/plan/internal";
import { notUndone, planAtomicUndo, undone } from "./atomic.ts";
import { checkWriting } from "./check-options.ts";
import { withConsent } from "./consent.ts";
import { streamDeployLogs } from "./deploy-logs.ts";
import type { ApplyOptions, RunEvent, RunOptions } from "./options.ts";
import type { PlannerOptions } from "./planner.ts";
import { scriptsFor } from "./programs.ts";

export interface RunResult extends ApplyResult {
  /** The plan that was applied. */
  readonly plan: Plan;
}

/** Plans, gets consent and applies; and plans again, with new consent, if another run came first. */
export async function planAndApply(
  cluster: Cluster,
  planner: (context: Pick<PlannerOptions, "signal" | "onObserved">) => Promise<Plan>,
  options: RunOptions,
): Promise<RunResult> {
  const observed = new Map<string, NonNullable<ReturnType<Observed["get"]>>>();
  function onObserved(objects: Observed): void {
    observed.clear();
    for (const [key, seen] of objects) observed.set(key, seen);
  }
  const replan = async (signal?: AbortSignal) =>
    (plan = await withConsent(await planner({ signal, onObserved }), options));
  let plan: Plan;
  plan = await replan(options.signal);
  const result = await execute(cluster, { current: () => plan, replan, observed }, options);
  return { ...result, plan };
}

/** The one way to the executor. */
export async function execute(
  cluster: Cluster,
  { current, replan, observed }: { current: () => Plan } & Pick<ExecutorOptions, "replan" | "observed">,
  options: ApplyOptions,
): Promise<ApplyResult> {
  checkWriting(options);
  const { onEvent, logs, signal } = options;
  const scripts = await scriptsFor(current().apps, options);
  const stream = await streamDeployLogs(cluster, current(), {
    logs: onEvent && hasChanges(current()) ? logs : "none",
    onLog: (line) => onEvent?.({ type: "log", ...line }),
    onWarning: (problem) => onEvent?.({ type: "warning", problem }),
    signal,
  });
  let runs: readonly UndoneRun[] | undefined;
  const settings = { ...options, scripts, replan, observed, onJournal: (kept: typeof runs) => (runs = kept) };
  try {
    return await applyPlan(cluster, current(), settings).finally(() => stream.stop());
  } catch (error) {
    if (!options.atomic || !runs || !(error instanceof ApplyError)) throw error;
    // After an interrupt, or without the lock, nothing more may be written.
    if (signal?.aborted || error.code === "LOCK_LOST") throw error;
    const outcome = await undo(cluster, { failed: current(), runs }, options);
    throw new ApplyError([...error.problems, ...outcome], error.result, { cause: error.cause });
  }
}

/** Resolves to what became of it. The consent for it came with `atomic`. */
function undo(
  cluster: Cluster,
  run: Parameters<typeof planAtomicUndo>[1],
  options: ApplyOptions,
): Promise<Problem[]> {
  const late: Problem[] = [];
  const onEvent = (event: RunEvent) => {
    if (event.type === "warning") late.push(event.problem);
    options.onEvent?.(event);
  };
  const settings = { ...options, onEvent, atomic: false, confirm: undefined };
  return planAndApply(
    cluster,
    (context) => planAtomicUndo(cluster, run, { ...options, ...context }),
    settings,
  ).then((result) => undone(result, late), notUndone);
}

/** A deploy succeeds with objects held. A delete has not done its job. */
export function failIfHeld(result: RunResult): RunResult {
  const problems = result.held.map(
    (held): Problem => ({
      code: "HELD",
      message: `${formatRef(held.ref)} is held: ${reasonsOf(held)}.`,
      hint: held.hint,
      ref: held.ref,
    }),
  );
  if (problems.length > 0) throw new ApplyError(problems, result);
  return result;
}
