import { refKey, refOf } from "@davit/core";
import {
  ApplyError,
  type Cluster,
  hasChanges,
  kappWaitsFor,
  type Plan,
  type Ref,
  refuseMassDelete,
  type Resource,
  type RunEvent,
  type RunOptions,
  type RunResult,
} from "@davit/sdk";
import { tallyOf } from "../output/outcome.ts";
import { progressOf } from "../output/progress/lines.ts";
import { problemsOf } from "../output/problems.ts";
import { questionsOf } from "./consent.ts";
import type { Context, Exit } from "./context.ts";
import { awaitDependents, goingWith } from "./dependents.ts";
import { hasUnread } from "./deploy-options.ts";
import { selectChanges } from "./diff-filter.ts";
import type { Test } from "./filters.ts";
import type { WRITE_FLAGS } from "./flags/write.ts";
import { changeRows, dependentRow, descriptionOf, type Scene } from "./output/change-rows.ts";
import { showPlan } from "./output/changes.ts";
import type { Ending } from "./output/metadata.ts";

interface Shared {
  readonly filter?: Test<Resource>;
  readonly allowDelete: readonly string[];
  readonly wait: boolean;
  readonly approximate: boolean;
}

/** A pair of SDK calls, such as `plan` and `deploy`, with the options that only this pair takes. */
export interface Operation<Own> {
  readonly options: Own & Pick<Shared, "filter">;
  readonly plan: (cluster: Cluster, options: NoInfer<Own> & Shared) => Promise<Plan>;
  readonly run: (cluster: Cluster, options: NoInfer<Own> & Shared & RunOptions) => Promise<RunResult>;
  /** Throws to refuse a plan, after it is shown and before consent is asked. */
  readonly check?: (plan: Plan) => void;
  /** Also called after a run that failed part way. */
  readonly after?: (ending: Ending) => Promise<void>;
  /** What controllers have made for the app. Those that go with a deleted object are listed and waited for. */
  readonly inherited?: readonly Resource[];
  /** What to say, instead of showing a plan, if there is no such app. */
  readonly notFoundMessage?: string;
}

/** What deploy and delete have in common, for an app and for a group: plan, show, ask, apply, and report. */
export async function planAndApply<Own>(
  context: Context<typeof WRITE_FLAGS>,
  operation: Operation<Own>,
): Promise<Exit | undefined> {
  const { flags, io, ui } = context;
  const cluster = await context.connect();
  const live = new Map<string, Resource>();
  const scene = { live, wait: flags.wait, updateStrategy: flags["apply-default-update-strategy"] };
  const whole = {
    ...operation.options,
    allowDelete: flags["allow-delete"],
    wait: flags.wait,
    // The server's dry run needs the rights of the write, and kapp's preview does not.
    approximate: flags["diff-run"],
    env: io.env,
    signal: io.signal,
    onLive(objects: readonly Resource[]) {
      live.clear();
      for (const object of objects) live.set(refKey(refOf(object)), object);
    },
  };
  const planWith = (filter: Test<Resource>) => operation.plan(cluster, { ...whole, filter });
  const text = flags["diff-filter"];
  const selection = text === "" ? undefined : await selectChanges(text, planWith, whole.filter);
  const options = { ...whole, filter: selection?.filter ?? whole.filter };

  function dependentsOf(refs: readonly Ref[]): Resource[] {
    const deleted = refs
      .flatMap((ref) => live.get(refKey(ref)) ?? [])
      .filter((one) => kappWaitsFor(one, true));
    return goingWith(deleted, operation.inherited ?? []).filter(
      (object) => (whole.filter?.(object) ?? true) && (selection?.selectsDelete(object) ?? true),
    );
  }
  const isNotFound = (plan: Plan) => operation.notFoundMessage !== undefined && plan.apps.length === 0;
  let shown: Plan | undefined;
  function review(plan: Plan): void {
    if (isNotFound(plan)) return ui.status(ui.out.text(operation.notFoundMessage ?? ""));
    const doomed = plan.changes.flatMap(({ op, ref }) => (op === "delete" ? [ref] : []));
    showPlan(context, plan, { cluster, scene, more: dependentsOf(doomed).map(dependentRow) });
    selection?.check(plan);
    operation.check?.(plan);
    shown = plan;
  }

  async function preview(): Promise<Ending> {
    const plan = await operation.plan(cluster, options);
    review(plan);
    refuseMassDelete(plan);
    return { plan, live };
  }
  async function run(): Promise<Ending> {
    const result = await operation
      .run(cluster, {
        ...options,
        ...runOptionsOf(context),
        ...callbacksOf(context, review),
        describe: (changes) =>
          shown?.action === "delete" ? "delete" : descriptionOf(changeRows(changes, scene)),
      })
      .catch(async (error: unknown) => {
        // The run's own failure is what the user must hear of.
        if (shown && error instanceof ApplyError)
          await operation
            .after?.({ plan: shown, live, result: error.result })
            .catch((cause: unknown) => ui.warnOf(problemsOf(cause)));
        throw error;
      });
    await awaitDependents(context, dependentsOf(result.deleted));
    if (hasChanges(result.plan)) ui.status(`Done: ${tallyOf(result)}.`);
    return { plan: result.plan, live, result };
  }

  const ending = await (flags["diff-run"] ? preview() : run());
  await operation.after?.(ending);
  return isNotFound(ending.plan) ? undefined : exitOf(ending.plan, scene, flags);
}

function runOptionsOf({ flags }: Context<typeof WRITE_FLAGS>): RunOptions {
  return {
    concurrency: flags["apply-concurrency"] || undefined,
    timeoutMs: 0,
    // As in kapp, a crashing pod is waited for until the timeout.
    graceMs: 0,
    stallTimeoutMs: flags["wait-timeout"],
    objectTimeoutMs: flags["wait-resource-timeout"],
    blockedTimeoutMs: flags["apply-timeout"],
    continueAfter: [
      ...(flags["exit-early-on-apply-error"] ? [] : (["write"] as const)),
      ...(flags["exit-early-on-wait-error"] ? [] : (["wait"] as const)),
    ],
  };
}

/** Prints progress, and asks. `--yes` confirms the plan, but never a mass delete. */
export function callbacksOf(context: Context, review: (plan: Plan) => void): RunOptions {
  const { flags, ui } = context;
  let latest: Plan | undefined;
  function onEvent(event: RunEvent): void {
    if (event.type === "planned") return review((latest = event.plan));
    if (event.type === "warning") return ui.warnOf([event.problem]);
    if (event.type === "log")
      return ui.block(`${ui.out.text(`logs | ${event.pod.name} > ${event.container} | ${event.line}`)}\n`);
    const line = progressOf(event);
    if (line !== undefined) ui.status(ui.out.text(line));
  }
  if (flags.yes) return { onEvent };
  return { onEvent, ...questionsOf(context, () => latest) };
}

function exitOf(plan: Plan, scene: Scene, flags: Context<typeof WRITE_FLAGS>["flags"]): Exit | undefined {
  const isDiff = flags["diff-run"] && flags["diff-exit-status"];
  if (!isDiff && !flags["apply-exit-status"]) return undefined;
  // What could not be compared may have changed, and a pipeline would skip its deploy after a 2.
  const isPending =
    hasChanges(plan) ||
    hasUnread(plan) ||
    changeRows(plan.changes, scene).some((row) => row.op || row.wait_to);
  const outcome = `${isPending ? "" : "no "}${flags["diff-run"] ? "pending " : ""}changes`;
  return {
    code: isPending ? 3 : 2,
    message: `Exiting after ${flags["diff-run"] ? "diffing" : "applying"} with ${outcome}`,
  };
}
