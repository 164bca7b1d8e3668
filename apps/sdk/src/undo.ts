import type { ApplyResult } from "@davit/apply";
import { treatmentOf } from "@davit/config";
import { DavitError, formatRef, type Problem, type Ref, type Resource, refKey, refOf } from "@davit/core";
import { readRecord } from "@davit/inventory";
import type { Cluster } from "@davit/kube";
import {
  type AppInput,
  type AppRecord,
  baseKeyOf,
  type Change,
  firstFew,
  isWrite,
  lastGood,
  type ObjectOptions,
  type Plan,
  selectorFor,
  selectorOf,
} from "@davit/plan/internal";
import type { ProgramOptions } from "./options.ts";
import { inputFrom, planRestoring } from "./revisions.ts";

/** Whether it changes or deletes an object that exists. */
const alters = (change: Change) => change.op === "delete" || (isWrite(change) && change.op !== "create");

/** A manifest may stand for an object of its own name, or for a version. */
const manifestKeys = (items: readonly { readonly ref: Ref }[]) =>
  new Set(items.flatMap(({ ref }) => [refKey(ref), baseKeyOf(ref) ?? ""]));

/** Why a failure of this plan could not be undone, if it could not. */
export function irreversible({ apps, changes }: Plan): Problem | undefined {
  const restorable = apps.map(({ record }) => record).filter(({ history }) => lastGood(history)?.manifests);
  // An object that moves within a group returns with the member that had it.
  const covered = manifestKeys(restorable.flatMap(({ entries }) => entries));
  const stranded = changes.find((change) => alters(change) && !covered.has(refKey(change.ref)));
  return (
    stranded && {
      code: "NO_REVISION",
      message: `App ${stranded.app} has no stored revision to return to, so a failure cannot be undone.`,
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
  const served = await cluster.discover({ refresh: true, signal });
  const members = await Promise.all(
    failed.apps.map(({ record }) => readMember(cluster, record, { failed, signal })),
  );
  const inputs = members.flatMap(({ input }) => input ?? []);
  const created = new Set(failed.changes.filter(({ op }) => op === "create").map(({ ref }) => refKey(ref)));
  const plan = await planRestoring(
    cluster,
    { group: failed.group, records: members.map(({ record }) => record), inputs, served },
    {
      prune: (live) => created.has(refKey(refOf(live))),
      treat: treatmentAfter(failed),
      allowEmpty: true,
      allowMassDelete: true,
      allowDelete: consentsToRecreate(failed),
      forceConflicts: failed.forceConflicts,
      preflight: [],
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
  const { app, entries, history } = before;
  const record = await readRecord(cluster, app, { signal });
  const since = record.history?.filter(({ number }) => number > (history?.at(-1)?.number ?? 0)) ?? [];
  if (since.length > 1 || lastGood(since))
    throw new DavitError({ code: "STALE_PLAN", message: `Another run has changed app ${app.name} since.` });
  const good = lastGood(history);
  if (!good?.manifests) return { record };

  const input = await inputFrom(cluster, app, good, signal);
  // An object can leave an app with no revision, as by a forget. The undo must not take it back.
  const known = manifestKeys([...entries, ...failed.changes.filter((change) => change.app === app.name)]);
  const manifests = input.manifests.filter(
    ({ resource }) => known.has(refKey(refOf(resource))) || treatmentOf(resource).hook,
  );
  return { record, input: { ...input, manifests }, restores: good.number };
}

/** What the failed run left alone stays as it is, unless an earlier failure may have changed it. */
function treatmentAfter({ apps, changes }: Plan): (desired: Resource) => ObjectOptions | undefined {
  const recreated = manifestKeys(changes.filter(({ op }) => op === "recreate"));
  const touched = manifestKeys(changes.filter((change) => change.op === "create" || alters(change)));
  const hadFailed = apps.some(({ record: { history } }) => history?.at(-1) !== lastGood(history));
  return (desired) => {
    const ref = refOf(desired);
    if (recreated.has(refKey(ref))) return { update: "recreate-if-immutable" };
    const isTouched = touched.has(refKey(ref)) || touched.has(baseKeyOf(ref) ?? refKey(ref));
    return hadFailed || isTouched || treatmentOf(desired).hook ? undefined : { ignore: true };
  };
}

/** Consent was given for what the plan showed, and so never for a claim that it created. */
function consentsToRecreate({ allowDelete, changes }: Plan): string[] {
  const selectors = allowDelete.map(selectorOf);
  return changes
    .filter(({ op, ref }) => op === "recreate" && selectors.some((selects) => selects(ref)))
    .map(({ ref }) => selectorFor(ref));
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
