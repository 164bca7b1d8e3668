import {
  type Cluster,
  DavitError,
  hasChanges,
  type Plan,
  refuseMassDelete,
  type Resource,
  type RunEvent,
  type RunOptions,
  type RunResult,
} from "@davit/sdk";
import { tallyOf } from "../output/outcome.ts";
import { progressOf } from "../output/progress/lines.ts";
import { confirmingMassDelete, isYes } from "../prompt.ts";
import type { Context, Exit } from "./context.ts";
import { hasUnread } from "./deploy-options.ts";
import { selectChanges } from "./diff-filter.ts";
import type { Test } from "./filters.ts";
import type { WRITE_FLAGS } from "./flags/write.ts";
import { changeRows, showPlan } from "./output/changes.ts";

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
  readonly after?: (plan: Plan) => Promise<void>;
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
  const whole = {
    ...operation.options,
    allowDelete: flags["allow-delete"],
    wait: flags.wait,
    // The server's dry run needs the rights of the write, and kapp's preview does not.
    approximate: flags["diff-run"],
    env: io.env,
    signal: io.signal,
  };
  const planWith = (filter: Test<Resource>) => operation.plan(cluster, { ...whole, filter });
  const text = flags["diff-filter"];
  const selection = text === "" ? undefined : await selectChanges(text, planWith, whole.filter);
  const options = { ...whole, filter: selection?.filter ?? whole.filter };

  const isNotFound = (plan: Plan) => operation.notFoundMessage !== undefined && plan.apps.length === 0;
  function review(plan: Plan): void {
    if (isNotFound(plan)) return ui.status(ui.out.text(operation.notFoundMessage ?? ""));
    showPlan(context, plan, cluster);
    selection?.check(plan);
    operation.check?.(plan);
  }

  let plan: Plan;
  if (flags["diff-run"]) {
    plan = await operation.plan(cluster, options);
    review(plan);
    refuseMassDelete(plan);
  } else {
    const result = await operation.run(cluster, {
      ...options,
      ...runOptionsOf(context),
      ...callbacksOf(context, review),
    });
    plan = result.plan;
    if (hasChanges(plan)) ui.status(`Done: ${tallyOf(result)}.`);
  }
  await operation.after?.(plan);
  return isNotFound(plan) ? undefined : exitOf(plan, flags);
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
  const { flags, ui, ask } = context;
  function onEvent(event: RunEvent): void {
    if (event.type === "planned") return review(event.plan);
    if (event.type === "warning") return ui.warnOf([event.problem]);
    if (event.type === "log")
      return ui.block(`${ui.out.text(`logs | ${event.pod.name} > ${event.container} | ${event.line}`)}\n`);
    const line = progressOf(event);
    if (line !== undefined) ui.status(ui.out.text(line));
  }
  if (flags.yes) return { onEvent };
  return { onEvent, confirm: () => consent(context), confirmMassDelete: confirmingMassDelete(ask) };
}

/** Rejects unless the user agrees. */
export async function consent({ flags, ask }: Context): Promise<true> {
  if (flags.yes || isYes(await ask("Continue? [yN]: "))) return true;
  throw new DavitError({
    code: "NOT_CONFIRMED",
    message: "It was not confirmed, and nothing was changed.",
    hint: "Answer y, or pass --yes.",
  });
}

function exitOf(plan: Plan, flags: Context<typeof WRITE_FLAGS>["flags"]): Exit | undefined {
  const isDiff = flags["diff-run"] && flags["diff-exit-status"];
  if (!isDiff && !flags["apply-exit-status"]) return undefined;
  // What could not be compared may have changed, and a pipeline would skip its deploy after a 2.
  const isPending =
    hasChanges(plan) || hasUnread(plan) || changeRows(plan, flags.wait).some((row) => row.op || row.wait_to);
  const outcome = `${isPending ? "" : "no "}${flags["diff-run"] ? "pending " : ""}changes`;
  return {
    code: isPending ? 3 : 2,
    message: `Exiting after ${flags["diff-run"] ? "diffing" : "applying"} with ${outcome}`,
  };
}
