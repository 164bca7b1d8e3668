import type { ApplyResult } from "@davit/apply";
import { compareText, DavitError, formatRef, type Manifest, type Problem, refKey, refOf } from "@davit/core";
import { readRecord } from "@davit/inventory";
import type { Cluster } from "@davit/kube";
import {
  type AppInput,
  type AppRecord,
  firstFew,
  lastGood,
  type Plan,
  type Revision,
} from "@davit/plan/internal";
import type { ProgramOptions } from "./options.ts";
import { inputFrom, planRestoring } from "./revisions.ts";
import { consentsToRecreate, restorableIn, treatmentAfter } from "./undo-scope.ts";

/** One with no stored revision has no input, so its record goes if nothing is left in it. */
interface Member {
  readonly record: AppRecord;
  readonly stored?: {
    readonly good: Revision;
    readonly input: AppInput;
    readonly counts: (manifest: Manifest) => boolean;
  };
}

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
  const inputs = inputsOf(members);
  const created = new Set(failed.changes.filter(({ op }) => op === "create").map(({ ref }) => refKey(ref)));
  // A create is also planned for an object that exists while its kind is not served.
  const older = new Set(failed.apps.flatMap(({ record }) => record.entries.map(({ uid }) => uid)));
  const plan = await planRestoring(
    cluster,
    { group: failed.group, records, inputs, served },
    {
      prune: (live) => created.has(refKey(refOf(live))) && !older.has(live.metadata.uid),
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
    { restores: failed.group ? undefined : members[0]?.stored?.good.number, discarded: created },
  );
  return { ...plan, warnings: [...plan.warnings, ...withoutManifests(failed, inputs)] };
}

async function readMember(
  cluster: Cluster,
  before: AppRecord,
  { failed, signal }: { failed: Plan; signal?: AbortSignal },
): Promise<Member> {
  const { app, history } = before;
  const record = await readRecord(cluster, app, { signal });
  const since = record.history?.filter(({ number }) => number > (history?.at(-1)?.number ?? 0)) ?? [];
  if (since.length > 1 || lastGood(since))
    throw new DavitError({ code: "STALE_PLAN", message: `Another run has changed app ${app.name} since.` });
  const good = lastGood(history);
  if (!good?.manifests) return { record };

  const input = await inputFrom(cluster, app, good, signal);
  return { record, stored: { input, good, counts: restorableIn(failed, before) } };
}

/** An object that moves while it is absent gives its old member no revision. The newer revision says whose it is. */
function inputsOf(members: readonly Member[]): AppInput[] {
  const keyOf = ({ resource }: Manifest) => refKey(refOf(resource));
  const revisions = members.flatMap(({ stored }) => stored ?? []);
  const owners = new Map(
    revisions
      .toSorted((left, right) => compareText(left.good.startedAt, right.good.startedAt))
      .flatMap(({ input }) => input.manifests.map((one) => [keyOf(one), input] as const)),
  );
  return revisions.map(({ input, counts }) => ({
    ...input,
    manifests: input.manifests.filter((one) => owners.get(keyOf(one)) === input && counts(one)),
  }));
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
