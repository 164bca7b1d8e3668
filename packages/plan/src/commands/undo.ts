import { defaultPolicy, joinPolicies, treatmentOf } from "@davit/config";
import { DavitError, hasCode, type Problem, refKey, throwIfAny } from "@davit/core";
import { runsOnce } from "@davit/status";
import { selectorFor, selectorOf } from "../guard/allow-delete.ts";
import type { AppInput } from "../input/wanted.ts";
import type { UndoIntent } from "../model/intent.ts";
import { markOn } from "../model/mark.ts";
import type { Plan } from "../model/plan.ts";
import type { Port, Store } from "../model/port.ts";
import { type AppRecord, existing, notFound, type Revision } from "../model/record.ts";
import type { Command } from "../model/request.ts";
import { lastGood } from "../records/history.ts";
import { revisionsToUndo, runsSince } from "../undo/choose.ts";
import type { Journal, UndoneRun } from "../undo/journal.ts";

export async function undoCommand(intent: UndoIntent, port: Port): Promise<Command> {
  const { objects, force, failed } = intent;
  const [served, chosen] = await Promise.all([
    port.discover(),
    failed ? failedRuns(failed.runs, port.store) : storedRuns(intent, port.store),
  ]);
  const runs = chosen.map(({ run }) => run);
  checkSelection(objects, runs);
  const atomic = failed !== undefined;
  const inputs = await Promise.all(chosen.map((one) => inputFor(one, atomic, port.store)));
  const consent = failed
    ? { allowMassDelete: true, allowDelete: consentsToRecreate(failed.plan) }
    : intent.consent;
  const copied = new Set(runs.flatMap(({ journal }) => journal.copies.map(({ ref }) => refKey(ref))));
  const left = new Map<string, Problem>();
  return {
    left,
    leave({ code, message }, ref) {
      const isFinal = code === "REJECTED" || code === "IMMUTABLE" || (code === "HELD" && atomic);
      if (!isFinal || !copied.has(refKey(ref))) return undefined;
      return { code: "NOT_UNDONE", message: `${message.replace(/\.$/, "")}. It is left as it is.`, ref };
    },
    request: () => ({
      ...intent,
      records: chosen.map(({ record }) => record),
      inputs,
      served,
      undo: { runs, objects, force, atomic, left },
      consent: { ...consent, allowEmpty: true },
      // No hook takes over an object that is someone else's.
      writes: { treat: (hook, live) => ({ ignore: live && markOn(live) !== markOn(hook) }) },
      warnings: [...left.values()],
    }),
  };
}

interface Chosen {
  readonly record: AppRecord;
  readonly run: UndoneRun;
}

async function storedRuns(intent: UndoIntent, store: Store): Promise<Chosen[]> {
  const records = intent.group
    ? await store.members(intent.group, { deleted: true })
    : [existing(await store.record(intent.app), { deleted: true })];
  if (intent.group && records.length === 0) throw notFound(intent.group, "group");
  return Promise.all(
    revisionsToUndo(records, intent).map(async ({ record, revisions }) => {
      const { app } = record;
      const read = (some: readonly Revision[]) => Promise.all(some.map((one) => store.journal(app, one)));
      const revision = revisions.at(-1)?.number ?? 0;
      const [journals, later] = await Promise.all([read(revisions), read(runsSince(record, revision))]);
      const keysIn = (some: readonly Journal[]) =>
        some.flatMap(({ copies }) => copies).map((copy) => [refKey(copy.ref), copy] as const);
      // Where one part of the run changed an object and another did not, the change counts.
      const all = keysIn(journals);
      const idle = all.filter(([, { op }]) => op === "none");
      const copies = [...new Map([...idle, ...all.filter(([, { op }]) => op !== "none")]).values()];
      const changedSince = new Set(keysIn(later).flatMap(([key, { op }]) => (op === "none" ? [] : key)));
      return {
        record,
        run: { app, revision, journal: { policy: defaultPolicy, ...journals[0], copies }, changedSince },
      };
    }),
  );
}

function failedRuns(runs: readonly UndoneRun[], store: Store): Promise<Chosen[]> {
  return Promise.all(
    runs.map(async (run) => {
      const record = await store.record(run.app);
      if (record.history?.at(-1)?.number === run.revision) return { record, run };
      throw new DavitError({
        code: "STALE_PLAN",
        message: `Another run has changed app ${run.app.name} since.`,
      });
    }),
  );
}

/** Consent was given for what the plan showed, and so never for a claim that it created. */
function consentsToRecreate({ allowDelete, changes }: Plan): string[] {
  const selectors = allowDelete.map(selectorOf);
  return changes
    .filter(({ op, ref }) => op === "recreate" && selectors.some((selects) => selects(ref)))
    .map(({ ref }) => selectorFor(ref));
}

function checkSelection(objects: readonly string[] = [], runs: readonly UndoneRun[]): void {
  const refs = runs.flatMap(({ journal }) => journal.copies.map(({ ref }) => ref));
  const which = runs.length === 1 ? `Revision ${runs[0]?.revision}` : "The last run";
  const hint = "Find the run with davit history, and name it with --revision.";
  throwIfAny(
    objects
      .filter((text) => !refs.some(selectorOf(text)))
      .map((text) => ({ code: "INVALID_OPTION", message: `${which} did not change ${text}.`, hint })),
  );
}

/** The Config of the state to return to. `--atomic` also runs its rollback hooks, and leaves its Jobs their logs. */
async function inputFor(
  { record: { app, history = [] }, run }: Chosen,
  atomic: boolean,
  store: Store,
): Promise<AppInput> {
  const good = lastGood(history.filter(({ number }) => number < run.revision));
  const stored = good?.manifests
    ? await store.manifests(app, good).catch((error: unknown) => {
        if (!hasCode(error, "NO_REVISION", "FORBIDDEN")) throw error;
      })
    : undefined;
  const own = run.journal.policy;
  const policy = stored ? joinPolicies([stored.policy, { maskRules: own.maskRules }]) : own;
  const source = { file: `revision ${good?.number}` };
  const hooks = (atomic && stored ? stored.resources : []).filter((resource) => {
    const { hook } = treatmentOf(resource, policy);
    return hook && (hook.rollback || runsOnce(resource));
  });
  return { app, policy, manifests: hooks.map((resource) => ({ resource, source })) };
}
