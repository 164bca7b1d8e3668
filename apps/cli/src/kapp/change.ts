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
import { selectChanges } from "./diff-filter.ts";
import type { Test } from "./filters.ts";
import type { CHANGING } from "./flags/changing.ts";
import { changeRows, showPlan } from "./output/changes.ts";

interface Shared {
  readonly filter?: Test<Resource>;
  readonly allowDelete: readonly string[];
  readonly wait: boolean;
}

/** One of the SDK's pairs of calls, with the options that only it takes. */
export interface Operation<Own> {
  readonly options: Own & Pick<Shared, "filter">;
  readonly plan: (cluster: Cluster, options: NoInfer<Own> & Shared) => Promise<Plan>;
  readonly run: (cluster: Cluster, options: NoInfer<Own> & Shared & RunOptions) => Promise<RunResult>;
  /** Throws to refuse a plan, after it is shown and before consent is asked. */
  readonly check?: (plan: Plan) => void;
  readonly after?: (plan: Plan) => Promise<void>;
  /** What to say, instead of showing a plan, if there is no such app. */
  readonly absence?: string;
}

/** What deploy and delete have in common, for an app and for a group: plan, show, ask, apply, and tell the outcome. */
export async function change<Own>(
  context: Context<typeof CHANGING>,
  operation: Operation<Own>,
): Promise<Exit | undefined> {
  const { flags, io, ui } = context;
  const cluster = await context.connect();
  const whole = {
    ...operation.options,
    allowDelete: flags["allow-delete"],
    wait: flags.wait,
    env: io.env,
    signal: io.signal,
  };
  const planWith = (filter: Test<Resource>) => operation.plan(cluster, { ...whole, filter });
  const text = flags["diff-filter"];
  const selection = text === "" ? undefined : await selectChanges(text, planWith, whole.filter);
  const options = { ...whole, filter: selection?.filter ?? whole.filter };

  const isAbsent = (plan: Plan) => operation.absence !== undefined && plan.apps.length === 0;
  function review(plan: Plan): void {
    if (isAbsent(plan)) return ui.status(ui.out.text(operation.absence ?? ""));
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
      ...hooksOf(context, review),
    });
    plan = result.plan;
    if (hasChanges(plan)) ui.status(`Done: ${tallyOf(result)}.`);
  }
  await operation.after?.(plan);
  return isAbsent(plan) ? undefined : exitOf(plan, flags);
}

function runOptionsOf({ flags }: Context<typeof CHANGING>): RunOptions {
  return {
    concurrency: flags["apply-concurrency"] || undefined,
    timeoutMs: 0,
    // kapp gives a crashing pod all of the time that is left.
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

/** `--yes` answers the ordinary question and no other. */
export function hooksOf(context: Context, review: (plan: Plan) => void): RunOptions {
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

function exitOf(plan: Plan, flags: Context<typeof CHANGING>["flags"]): Exit | undefined {
  const isDiff = flags["diff-run"] && flags["diff-exit-status"];
  if (!isDiff && !flags["apply-exit-status"]) return undefined;
  const isPending = hasChanges(plan) || changeRows(plan, flags.wait).some((row) => row.op || row.wait_to);
  const outcome = `${isPending ? "" : "no "}${flags["diff-run"] ? "pending " : ""}changes`;
  return {
    code: isPending ? 3 : 2,
    message: `Exiting after ${flags["diff-run"] ? "diffing" : "applying"} with ${outcome}`,
  };
}
