import { DavitError } from "@davit/core";
import type { Change, Plan } from "@davit/plan";
import { allObjects, type Run } from "../run.ts";
import { applySteps } from "../write/steps.ts";
import { deleteThroughGate } from "./delete.ts";
import { settle } from "./prune.ts";
import { recheck } from "./recheck.ts";
import { releaseObjects } from "./release.ts";

export function isDeleteHook({ apps, deleteHooks }: Plan, change: Change): boolean {
  const isGoing = apps.some(({ record, remove }) => remove && record.app.name === change.app);
  return deleteHooks !== undefined && isGoing && "hook" in change && change.hook !== undefined;
}

/** Runs the delete hooks around the deletes. Then they go too, since no app is left to own them. */
export async function withDeleteHooks(run: Run, deletes: () => Promise<void>): Promise<void> {
  const { plan } = run;
  if (!plan.deleteHooks) return deletes();
  const hooks = plan.changes.filter((change) => isDeleteHook(plan, change));
  // Those that come after may need what those before have made, such as a ServiceAccount.
  const hasPost = hooks.some((change) => "hook" in change && change.hook?.phase === "post");
  await runHooks(run, plan.deleteHooks.pre);
  if (hasPost) {
    await deletes();
    await runHooks(run, plan.deleteHooks.post);
  }
  const check = await recheck(run, { op: "clear-hook", subjects: hooks });
  await allObjects(
    run,
    hooks.map(async (hook) =>
      releaseObjects(run, await settle(run, hook, await deleteThroughGate(run, hook, check))),
    ),
  );
  if (!hasPost) await deletes();
}

async function runHooks(run: Run, steps: Plan["steps"]): Promise<void> {
  await applySteps(run, steps).catch((error: unknown) => {
    const problem = {
      code: "NOT_READY",
      message: "A delete hook has not succeeded.",
      hint: "To delete the app without its hooks, run davit delete with --no-hooks.",
    } as const;
    if (!run.options.signal?.aborted) run.control.report(new DavitError(problem));
    throw error;
  });
}
