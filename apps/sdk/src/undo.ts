import type { ApplyResult } from "@davit/apply";
import { defaultPolicy } from "@davit/config";
import { DavitError, formatRef, type Problem, refKey, refOf } from "@davit/core";
import { readRecord } from "@davit/inventory";
import type { Cluster } from "@davit/kube";
import { isWrite, lastGood, type Plan } from "@davit/plan/internal";
import type { ProgramOptions } from "./options.ts";
import { planScope } from "./planner.ts";
import { inputFrom } from "./revisions.ts";

/** Why a failure of this plan could not be undone, if it could not. */
export function irreversible({ apps, changes }: Plan): Problem | undefined {
  const stranded = apps.find(
    ({ record: { app, history } }) =>
      !lastGood(history)?.manifests &&
      changes.some(
        (change) =>
          change.app === app.name && (change.op === "delete" || (isWrite(change) && change.op !== "create")),
      ),
  );
  const message = `App ${stranded?.record.app.name} has no stored revision to return to, so a failure cannot be undone.`;
  return (
    stranded && {
      code: "NO_REVISION",
      message,
      hint: "A revision is stored by each deploy that succeeds, given rights to Secrets.",
    }
  );
}

/** Returns the apps of a failed plan to their last good revisions. It prunes only what that plan set out to create. */
export async function planUndo(
  cluster: Cluster,
  failed: Plan,
  { env, wait, signal }: ProgramOptions & { wait?: boolean; signal?: AbortSignal },
): Promise<Plan> {
  const keysOf = (op: string) =>
    new Set(failed.changes.filter((change) => change.op === op).map(({ ref }) => refKey(ref)));
  const [created, recreated] = [keysOf("create"), keysOf("recreate")];
  const served = await cluster.discover({ refresh: true, signal });
  const members = await Promise.all(
    failed.apps.map(async ({ record: before }) => {
      const record = await readRecord(cluster, before.app, { signal });
      const since =
        record.history?.filter(({ number }) => number > (before.history?.at(-1)?.number ?? 0)) ?? [];
      if (since.length > 1 || lastGood(since)) {
        throw new DavitError({
          code: "STALE_PLAN",
          message: `Another run has changed app ${record.app.name} since.`,
        });
      }
      const good = lastGood(before.history);
      const input = good?.manifests
        ? await inputFrom(cluster, record.app, good, signal)
        : { app: record.app, manifests: [], policy: defaultPolicy };
      return { record, input, good };
    }),
  );
  return planScope(
    cluster,
    {
      group: failed.group,
      records: members.map(({ record }) => record),
      inputs: members.map(({ input }) => input),
      served,
    },
    {
      action: "rollback",
      restores: failed.group ? undefined : members[0]?.good?.number,
      discarded: created,
      prune: (live) => created.has(refKey(refOf(live))),
      treat: (desired) =>
        recreated.has(refKey(refOf(desired))) ? { update: "recreate-if-immutable" } : undefined,
      allowEmpty: true,
      allowMassDelete: true,
      allowDelete: failed.allowDelete,
      forceConflicts: failed.forceConflicts,
      preflight: [],
      env,
      wait,
      signal,
    },
  );
}

/** What the failure adds once it has been undone. */
export function undone({ plan, held }: ApplyResult & { readonly plan: Plan }): Problem[] {
  const to = plan.restores === undefined ? "" : `, back to revision ${plan.restores}`;
  const names = held.map(({ ref }) => formatRef(ref)).join(", ");
  const left = names && ` Held, and still there: ${names}.`;
  return [{ code: "ROLLED_BACK", message: `The run was undone${to}.${left}` }];
}

export function notUndone(error: unknown): Problem[] {
  if (!(error instanceof DavitError)) throw error;
  return error.problems.map((problem) => ({
    ...problem,
    message: `Undoing it failed too: ${problem.message}`,
  }));
}
