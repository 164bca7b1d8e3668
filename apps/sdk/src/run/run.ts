import { ApplyError, type ApplyOptions as ExecutorOptions, applyPlan, type ApplyResult } from "@davit/apply";
import type { Policy } from "@davit/config";
import { DavitError, firstFew, formatRef, type Problem } from "@davit/core";
import type { Named } from "@davit/inventory/internal";
import type { Cluster } from "@davit/kube";
import { portOf, preflight } from "@davit/observe";
import {
  changedApps,
  createPlan,
  hasChanges,
  hooksFor,
  type Intent,
  type Plan,
  type Planned,
  reasonsOf,
  type UndoneRun,
} from "@davit/plan/internal";
import { policiesOf, scriptsFor } from "../input/programs.ts";
import { checkWriting } from "../options/check.ts";
import { didYouMeanApp, orNearMatch } from "../options/near-match.ts";
import type { ApplyOptions, PlanningOptions, RunEvent, RunOptions } from "../options/options.ts";
import type { Ahead } from "./ahead.ts";
import { withConsent } from "./consent.ts";
import { streamDeployLogs } from "./deploy-logs.ts";

export interface RunResult extends ApplyResult {
  /** The plan that was applied. */
  readonly plan: Plan;
}

export type PlannerOptions = Pick<PlanningOptions, "env" | "preflight" | "onLive"> & {
  readonly signal?: AbortSignal;
  readonly ahead?: Ahead;
};

/** The one way to the planner. */
export async function planIntent(
  cluster: Cluster,
  intent: Intent,
  options: PlannerOptions,
): Promise<Planned> {
  const { env, signal } = options;
  const scripts = (policies: readonly Policy[]) => scriptsFor(policies, { env });
  const named = namedIn(intent, signal);
  const planning = createPlan(intent, { ...(options.ahead?.() ?? portOf(cluster, { signal })), scripts });
  const planned = await (named ? orNearMatch(cluster, named, planning) : planning);
  const guess = named && planned.plan.apps.length === 0 && (await didYouMeanApp(cluster, named));
  if (guess)
    return {
      ...planned,
      plan: {
        ...planned.plan,
        warnings: [
          {
            code: "APP_NOT_FOUND",
            message: `There is no ${named.isGroup ? "group" : "app"} ${named.name}. ${guess}`,
          },
        ],
      },
    };
  options.onLive?.([...planned.observed.values()].map(({ live }) => live));
  const configured = planned.plan.apps.flatMap(({ policy }) => policy.preflight);
  const checks =
    options.preflight?.map((name) => configured.find((check) => check.name === name) ?? { name }) ??
    configured;
  if (intent.action !== "undo" && checks.length > 0 && hasChanges(planned.plan))
    await preflight(cluster, planned.plan, { checks, signal });
  return planned;
}

/** A project checks its names against its file. */
function namedIn(intent: Intent, signal?: AbortSignal): Named | undefined {
  const group = "group" in intent ? intent.group : undefined;
  if (group) return group.environment === undefined ? { ...group, isGroup: true, signal } : undefined;
  if ("inventory" in intent && intent.inventory) return undefined;
  const app = "app" in intent ? intent.app : intent.action === "deploy" ? intent.inputs[0]?.app : undefined;
  return app && { ...app, signal };
}

export async function planOnly(...args: Parameters<typeof planIntent>): Promise<Plan> {
  return (await planIntent(...args)).plan;
}

/** Plans, gets consent and applies; and plans again, with new consent, if another run came first. */
export async function runIntent(
  cluster: Cluster,
  intent: Intent,
  options: RunOptions & PlannerOptions,
  run?: string,
): Promise<RunResult> {
  const observed = new Map<string, NonNullable<ReturnType<Planned["observed"]["get"]>>>();
  let plan: Plan;
  async function replan(signal?: AbortSignal): Promise<Plan> {
    const planned = await planIntent(cluster, intent, { ...options, signal });
    observed.clear();
    for (const [key, seen] of planned.observed) observed.set(key, seen);
    return (plan = await withConsent(planned.plan, options));
  }
  plan = await replan(options.signal);
  const result = await execute(cluster, { current: () => plan, replan, observed, run }, options);
  return { ...result, plan };
}

/** The one way to the executor. */
export async function execute(
  cluster: Cluster,
  {
    current,
    onJournal,
    ...own
  }: { current: () => Plan } & Pick<ExecutorOptions, "replan" | "observed" | "onJournal" | "run">,
  options: ApplyOptions,
): Promise<ApplyResult> {
  checkWriting(options);
  const { onEvent, logs, signal } = options;
  const scripts = await scriptsFor(policiesOf(current().apps), options);
  const stream = await streamDeployLogs(cluster, current(), {
    logs: onEvent && hasChanges(current()) ? logs : "none",
    onLog: (line) => onEvent?.({ type: "log", ...line }),
    onWarning: (problem) => onEvent?.({ type: "warning", problem }),
    signal,
  });
  let runs: readonly UndoneRun[] = [];
  const settings: ExecutorOptions = {
    ...executorOptionsOf(options),
    ...own,
    scripts,
    beforeHooksGo: current().action === "hooks" ? () => stream.stop() : undefined,
    onJournal(kept) {
      runs = kept;
      onJournal?.(kept);
    },
  };
  try {
    return await applyPlan(cluster, current(), settings).finally(() => stream.stop());
  } catch (cause) {
    // After an interrupt, or without the lock, nothing more may be written.
    if (!(cause instanceof ApplyError) || signal?.aborted || cause.code === "LOCK_LOST") throw cause;
    const more = await runFailureHooks(cluster, { plan: current(), runs }, options);
    const error =
      more.length > 0
        ? new ApplyError([...cause.problems, ...more], cause.result, { cause: cause.cause })
        : cause;
    if (!options.atomic || runs.length === 0) throw error;
    const outcome = await undoFailure(cluster, { plan: current(), runs }, options);
    throw new ApplyError([...error.problems, ...outcome], error.result, { cause: error.cause });
  }
}

function executorOptionsOf(options: ApplyOptions): ExecutorOptions {
  const { wait, timeoutMs, objectTimeoutMs, stallTimeoutMs, blockedTimeoutMs, graceMs } = options;
  const { continueAfter, historyLimit, propagation, concurrency, leaseSeconds, onEvent, signal } = options;
  const { describe } = options;
  const limits = {
    timeoutMs,
    objectTimeoutMs,
    stallTimeoutMs,
    blockedTimeoutMs,
    graceMs,
    concurrency,
    leaseSeconds,
  };
  return { ...limits, wait, continueAfter, historyLimit, describe, propagation, onEvent, signal };
}

interface Failed {
  readonly plan: Plan;
  readonly runs: readonly UndoneRun[];
}

/** Runs Argo CD's `SyncFail` hooks. Resolves to their own problems. */
async function runFailureHooks(
  cluster: Cluster,
  { plan: { action, apps }, runs }: Failed,
  options: ApplyOptions,
): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const { record, snapshot } of action === "deploy" ? apps : []) {
    if (!runs.some(({ app }) => app.name === record.app.name)) continue;
    if (!snapshot || record.unstored || hooksFor(snapshot, "failure").length === 0) continue;
    const intent = { action: "hooks", event: "failure", app: record.app, snapshot } as const;
    await runIntent(cluster, intent, { ...options, atomic: false, confirm: undefined }).catch(
      (error: unknown) => {
        if (!(error instanceof DavitError)) throw error;
        problems.push(...error.problems);
      },
    );
  }
  return problems;
}

/** Resolves to what the failure adds. The consent for its undo came with `atomic`. */
export async function undoFailure(
  cluster: Cluster,
  failed: Failed,
  options: ApplyOptions & Pick<ExecutorOptions, "run">,
): Promise<Problem[]> {
  const [{ group }, [first]] = [failed.plan, failed.runs];
  if (!first) return [];
  const intent = { action: "undo", ...(group ? { group } : { app: first.app }), failed } as const;
  const warnings: Problem[] = [];
  const onEvent = (event: RunEvent) => {
    if (event.type === "warning") warnings.push(event.problem);
    options.onEvent?.(event);
  };
  const { wait, historyLimit } = options;
  try {
    const settings = { ...options, onEvent, atomic: false, confirm: undefined, describe: undefined };
    const { plan, held } = await runIntent(cluster, { ...intent, wait, historyLimit }, settings, options.run);
    const exceptions = [...plan.warnings, ...warnings].filter(({ code }) => code === "NOT_UNDONE");
    const to = plan.restores === undefined ? "" : `, back to revision ${plan.restores}`;
    const names = held.map(({ ref }) => formatRef(ref)).join(", ");
    const undone = new Set(failed.runs.map(({ app }) => app.name));
    const isWhole = changedApps(failed.plan).every(
      ({ record, options: own }) =>
        undone.has(record.app.name) || !group?.environment || own?.atomic || options.atomic,
    );
    const where = isWhole ? "" : ` in app ${firstFew([...undone])}, and in no other`;
    const extent =
      exceptions.length > 0 ? `Only a part of the run was undone${where}` : `The run was undone${where}${to}`;
    const message = `${extent}.${names && ` Held, and still there: ${names}.`}`;
    return [{ code: "ROLLED_BACK", message }, ...exceptions];
  } catch (error) {
    if (!(error instanceof DavitError)) throw error;
    return error.problems.map((problem) => ({
      ...problem,
      message: `Undoing it failed too: ${problem.message}`,
    }));
  }
}

/** A deploy succeeds with objects held. A delete has not done its job. */
export function failIfHeld(result: RunResult): RunResult {
  if (result.held.length > 0) throw new ApplyError(heldProblems(result), result);
  return result;
}

export function heldProblems(result: ApplyResult): Problem[] {
  return result.held.map(
    (held): Problem => ({
      code: "HELD",
      message: `${formatRef(held.ref)} is held: ${reasonsOf(held)}.`,
      hint: held.hint,
      ref: held.ref,
    }),
  );
}
