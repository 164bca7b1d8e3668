import { defaultPolicy, joinPolicies, treatmentOf } from "@davit/config";
import { DavitError, formatRef, type Problem, type Resource, refKey, throwIfAny } from "@davit/core";
import { listRecords, readJournal, readSnapshot } from "@davit/inventory/internal";
import type { Cluster } from "@davit/kube";
import {
  type AppId,
  type AppInput,
  type AppRecord,
  lastGood,
  markOn,
  type Plan,
  revisionsToUndo,
  runsOnce,
  selectorOf,
  type Undo,
  type UndoneRun,
} from "@davit/plan/internal";
import { groupIdOf, keptRecord, notFound } from "./app-id.ts";
import type { AppOptions, GroupOptions, PlanningOptions } from "./options.ts";
import { type PlannerOptions, planScope } from "./planner.ts";

interface UndoSettings
  extends Pick<PlanningOptions, "allowDelete" | "allowMassDelete" | "wait" | "env" | "historyLimit"> {
  /** `KIND` or `KIND/NAME`, at least one. By default, every object of the run. */
  readonly objects?: readonly string[];
  /** Whether what others have changed since is overwritten. The default is false. */
  readonly forceConflicts?: boolean;
}
export interface PlanUndoOptions extends AppOptions, UndoSettings {
  /** By default, the last run that changed the app. */
  readonly revision?: number;
}
export type PlanUndoGroupOptions = GroupOptions & UndoSettings;

/** What `undo` would do. It writes nothing. */
export async function planUndo(cluster: Cluster, options: PlanUndoOptions): Promise<Plan> {
  const record = await keptRecord(cluster, options);
  return planStored(cluster, { records: [record], revision: options.revision }, options);
}

/** What `undoGroup` would do. It writes nothing. */
export async function planUndoGroup(cluster: Cluster, options: PlanUndoGroupOptions): Promise<Plan> {
  const group = groupIdOf(cluster, options);
  const { namespace } = group;
  const listed = await listRecords(cluster, { namespace, group, deleted: true, signal: options.signal });
  throwIfAny(listed.flatMap(({ problem }) => problem ?? []));
  const records = listed.flatMap(({ record }) => (record?.group === group.name ? record : []));
  if (records.length === 0) throw notFound(group, "group");
  return planStored(cluster, { records, group }, options);
}

async function planStored(
  cluster: Cluster,
  { records, revision, group }: { records: readonly AppRecord[]; revision?: number; group?: AppId },
  options: UndoSettings & { readonly signal?: AbortSignal },
): Promise<Plan> {
  const { objects, forceConflicts: force, signal } = options;
  const chosen = revisionsToUndo(records, revision);
  const runs = await Promise.all(
    chosen.map(async ({ record: { app }, revision: one }) => ({
      app,
      revision: one.number,
      journal: await readJournal(cluster, app, one, { signal }),
    })),
  );
  checkSelection(objects, runs);
  const scope = { group, records: chosen.map(({ record }) => record) };
  return planTakingBack(cluster, scope, { action: "undo", runs, objects, force }, options);
}

function checkSelection(objects: readonly string[] | undefined, runs: readonly UndoneRun[]): void {
  const refuse = (message: string, hint: string): Problem => ({ code: "INVALID_OPTION", message, hint });
  if (objects?.length === 0)
    throw new DavitError(refuse("objects names no object.", "To undo the whole run, leave the option out."));
  const refs = runs.flatMap(({ journal }) => journal.copies.map(({ ref }) => ref));
  const which = runs.length === 1 ? `Revision ${runs[0]?.revision}` : "The last run";
  throwIfAny(
    (objects ?? [])
      .filter((text) => !refs.some(selectorOf(text)))
      .map((text) =>
        refuse(
          `${which} did not change ${text}.`,
          "Find the run with davit history, and name it with --revision.",
        ),
      ),
  );
}

/** Nobody can edit a journal, so an object that cannot be put back is named, and does not stop the rest. */
export async function planTakingBack(
  cluster: Cluster,
  { records, group }: { records: readonly AppRecord[]; group?: AppId },
  undo: Undo,
  { allowDelete, allowMassDelete, wait, env, historyLimit, onObserved, signal }: PlannerOptions,
): Promise<Plan> {
  const [served, ...inputs] = await Promise.all([
    cluster.discover({ refresh: true, signal }),
    ...records.map((record) => inputFor(cluster, record, undo, signal)),
  ]);
  const settings = { allowDelete, allowMassDelete, wait, env, historyLimit, onObserved, signal };
  const copied = new Set(undo.runs.flatMap(({ journal }) => journal.copies.map(({ ref }) => refKey(ref))));
  const isFinal = ({ code }: Problem) =>
    code === "REJECTED" || code === "IMMUTABLE" || (code === "HELD" && undo.atomic);
  // No hook takes over an object that is someone else's.
  const treat: PlannerOptions["treat"] = (hook, live) => ({ ignore: live && markOn(live) !== markOn(hook) });
  const left = new Map<string, Problem>();
  for (;;) {
    const { size } = left;
    try {
      const options = { ...settings, treat, allowEmpty: true, preflight: [] };
      const intent = { ...undo, left: new Set(left.keys()) };
      const plan = await planScope(cluster, { group, records, inputs, served }, options, intent);
      return { ...plan, warnings: [...plan.warnings, ...left.values()] };
    } catch (error) {
      for (const problem of error instanceof DavitError ? error.problems.filter(isFinal) : []) {
        const { ref, message } = problem;
        if (!ref || !copied.has(refKey(ref))) continue;
        left.set(refKey(ref), {
          code: "NOT_UNDONE",
          message: `${formatRef(ref)} is left as it is. ${message}`,
          ref,
        });
      }
      if (left.size === size) throw error;
    }
  }
}

/** The Config of the state to return to. `--atomic` also runs its rollback hooks, and leaves its Jobs their logs. */
async function inputFor(
  cluster: Cluster,
  record: AppRecord,
  undo: Undo,
  signal?: AbortSignal,
): Promise<AppInput> {
  const { app, history = [] } = record;
  const run = undo.runs.find((one) => one.app.name === app.name);
  const good = lastGood(history.filter(({ number }) => number < (run?.revision ?? 0)));
  const stored = good?.manifests
    ? await readSnapshot(cluster, app, good, { signal }).catch((error: unknown) => {
        if (!(error instanceof DavitError) || !["NO_REVISION", "FORBIDDEN"].includes(error.code)) throw error;
      })
    : undefined;
  const own = run?.journal.policy ?? defaultPolicy;
  const policy = stored ? joinPolicies([stored.policy, { maskRules: own.maskRules }]) : own;
  const isSpared = (resource: Resource) => {
    const { hook } = treatmentOf(resource, policy);
    return undo.atomic && hook && (hook.rollback || runsOnce(resource));
  };
  const source = { file: `revision ${good?.number}` };
  return {
    app,
    policy,
    manifests: (stored?.resources ?? []).filter(isSpared).map((resource) => ({ resource, source })),
  };
}
