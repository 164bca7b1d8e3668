import type { ApplyResult } from "@davit/apply";
import { DavitError, formatRef, type Problem, refKey, refOf } from "@davit/core";
import { readRecord } from "@davit/inventory";
import type { Cluster } from "@davit/kube";
import { type AppInput, type AppRecord, firstFew, lastGood, type Plan } from "@davit/plan/internal";
import type { ProgramOptions } from "./options.ts";
import { inputFrom, planRestoring } from "./revisions.ts";
import { consentsToRecreate, restorableIn, treatmentAfter } from "./undo-scope.ts";

/** Returns the apps of a failed plan to their last good revisions. It prunes only what that plan set out to create. */
export async function planUndo(
  cluster: Cluster,
  failed: Plan,
  { env, wait, signal }: ProgramOptions & { wait?: boolean; signal?: AbortSignal },
): Promise<Plan> {
  const served = await cluster.discover({ refresh: true, signal });
  const members = await Promise.all(
    failed.apps.map(({ record }) => readMember(cluster, record, { failed, signal })),
  );
  const records = members.map(({ record }) => record);
  const inputs = members.flatMap(({ input }) => input ?? []);
  const created = new Set(failed.changes.filter(({ op }) => op === "create").map(({ ref }) => refKey(ref)));
  const plan = await planRestoring(
    cluster,
    { group: failed.group, records, inputs, served },
    {
      prune: (live) => created.has(refKey(refOf(live))),
      treat: treatmentAfter(failed, records),
      allowEmpty: true,
      allowMassDelete: true,
      allowDelete: consentsToRecreate(failed),
      forceConflicts: failed.forceConflicts,
      // An instance may already hold data in a field that the failed run added.
      preflight: ["CRDUpgradeSafety"],
      env,
      wait,
      signal,
    },
    { restores: failed.group ? undefined : members[0]?.restores, discarded: created },
  );
  return { ...plan, warnings: [...plan.warnings, ...withoutManifests(failed, inputs)] };
}

/** A member with no stored revision has no input, so its record goes if nothing is left in it. */
async function readMember(
  cluster: Cluster,
  before: AppRecord,
  { failed, signal }: { failed: Plan; signal?: AbortSignal },
): Promise<{ record: AppRecord; input?: AppInput; restores?: number }> {
  const { app, history } = before;
  const record = await readRecord(cluster, app, { signal });
  const since = record.history?.filter(({ number }) => number > (history?.at(-1)?.number ?? 0)) ?? [];
  if (since.length > 1 || lastGood(since))
    throw new DavitError({ code: "STALE_PLAN", message: `Another run has changed app ${app.name} since.` });
  const good = lastGood(history);
  if (!good?.manifests) return { record };

  const input = await inputFrom(cluster, app, good, signal);
  const manifests = input.manifests.filter(restorableIn(failed, before));
  return { record, input: { ...input, manifests }, restores: good.number };
}

function withoutManifests({ changes }: Plan, inputs: readonly AppInput[]): Problem[] {
  const stored = new Set(
    inputs.flatMap(({ manifests }) => manifests.map(({ resource }) => refKey(refOf(resource)))),
  );
  const left = changes.filter(
    (change) =>
      (change.op === "update" || change.op === "recreate") &&
      !change.hook &&
      !stored.has(refKey(change.basedOn ?? change.ref)),
  );
  const names = firstFew(left.map(({ ref }) => formatRef(ref)));
  const message = `The last good revision has no manifest for these, which stay as they are: ${names}.`;
  return left.length > 0 ? [{ code: "NO_REVISION", message }] : [];
}

/** What the failure adds once it has been undone. */
export function undone({ plan, held }: ApplyResult & { readonly plan: Plan }): Problem[] {
  const to = plan.restores === undefined ? "" : `, back to revision ${plan.restores}`;
  const names = held.map(({ ref }) => formatRef(ref)).join(", ");
  const left = names && ` Held, and still there: ${names}.`;
  const exceptions = plan.warnings.filter(({ code }) => code === "IMMUTABLE" || code === "NO_REVISION");
  return [{ code: "ROLLED_BACK", message: `The run was undone${to}.${left}` }, ...exceptions];
}

export function notUndone(error: unknown): Problem[] {
  if (!(error instanceof DavitError)) throw error;
  return error.problems.map((problem) => ({
    ...problem,
    message: `Undoing it failed too: ${problem.message}`,
  }));
}
