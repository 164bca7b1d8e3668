import { type Treatment, treatmentOf } from "@davit/config";
import { gather, groupBy, kindKey, refKey, type Resource, secretPaths, valueAt } from "@davit/core";
import { runsOnce } from "@davit/status";
import type { Undeclared } from "../guard/candidates.ts";
import type { HookEvent, Upsert } from "../model/change.ts";
import { CRD } from "../model/kinds.ts";
import type { AppRecord, Revision } from "../model/record.ts";
import type { PlanRequest } from "../model/request.ts";
import { lastGood } from "../records/history.ts";
import { changesContent } from "../writes/content.ts";
import type { Tried } from "../writes/decide.ts";
import type { Draft, Present } from "../writes/draft.ts";
import { completionOf } from "./jobs.ts";

// When a hook runs, and when it runs again.

interface Run extends Pick<PlanRequest, "action" | "records" | "inputs" | "event" | "finished"> {
  readonly undeclared: readonly Undeclared[];
}

/** Whether an app's hooks run depends on what else changes, so they are first left out, and then tried again. */
export async function withDueHooks(
  tried: readonly Tried[],
  run: Run,
  drafts: { again(hook: Tried, event: HookEvent): Promise<Tried> },
): Promise<readonly Tried[]> {
  if (!tried.some(({ draft }) => draft.skip === "hook")) return tried;
  const byApp = groupBy(tried, ({ draft }) => draft.app.name);
  const completed = completedIn(run);
  const events = new Map(
    run.records.map((record) => {
      const own = byApp.get(record.app.name) ?? [];
      return [
        record.app.name,
        own.some(({ draft }) => draft.skip === "hook") && dueEvent(record, own, { ...run, completed }),
      ];
    }),
  );
  return gather(
    tried.map(async (item) => {
      const event = item.draft.skip === "hook" && events.get(item.draft.app.name);
      return event ? drafts.again(item, event) : item;
    }),
  );
}

/** The hooks that have succeeded, in any app: one that moves within a group need not run again. */
type Completed = Record<"keys" | "hashes", ReadonlySet<string | undefined>>;

function completedIn({ records, inputs }: Run): Completed {
  const entries = records.flatMap((record) => record.entries).filter(({ completed }) => completed);
  const past = inputs
    .flatMap(({ pastHooks = [] }) => pastHooks)
    .map((hook) => completionOf(hook, { isHook: true }));
  return {
    keys: new Set(entries.map(({ ref }) => refKey(ref))),
    hashes: new Set([...entries.map(({ completed }) => completed), ...past]),
  };
}

/** The event whose hooks run: if the run changes something, or if one of them has not succeeded as it now is. */
function dueEvent(
  record: AppRecord,
  tried: readonly Tried[],
  { action, undeclared, inputs, event: asked, finished, completed }: Run & { readonly completed: Completed },
): HookEvent | undefined {
  if (inputs.some(({ app, isEnding }) => isEnding && app.name === record.app.name)) return "delete";
  if (asked || finished?.includes(record.app.name)) return asked;
  // What a failed run did to hooks is no reason for its undo to run them.
  const isUndo = action === "undo";
  const deployEvent = isInstalled(record, tried, completed.keys) ? "upgrade" : "install";
  const event = isUndo || action === "rollback" ? "rollback" : deployEvent;
  const hooks = tried
    .map(({ draft }) => draft)
    .filter(({ skip, treatment }) => skip === "hook" && treatment.hook?.[event]);
  const isOverdue = (hook: Draft) =>
    hasNewSecrets(hook) ||
    (!completed.hashes.has(completionOf(hook.desired, { isHook: true })) && !cameWithTakeover(hook, record));
  const isPruned = ({ app, entry, live, retained }: Undeclared) =>
    app.name === record.app.name && !retained && !entry.held && !(isUndo && treatmentOf(live).hook);
  const isDue =
    hooks.length > 0 &&
    ((!isUndo && hooks.some(isOverdue)) || undeclared.some(isPruned) || tried.some(changesContent));
  return isDue ? event : undefined;
}

/** A Job, a Workflow and the like only run again as a new object. So may a hook of an unknown kind that asks to be deleted. */
export function recreationOfHook(
  live: Resource,
  { update, deleteBefore, deleteAfter = [] }: Treatment,
): NonNullable<Present["recreate"]> {
  if (runsOnce(live, { ifUnknown: deleteBefore ?? deleteAfter.length > 0 })) return "always";
  return update === "recreate" ? "if-changed" : "if-immutable";
}

/** What the plan says of a hook that runs. No policy deletes a CRD, whose instances may come at any moment. */
export function hookOf({ phase, ref, treatment }: Draft): Upsert["hook"] {
  return phase && { phase, deleteAfter: (kindKey(ref) !== CRD && treatment.deleteAfter) || [] };
}

/** The hash of a hook leaves a Secret's values out. */
function hasNewSecrets({ desired, live, treatment }: Draft): boolean {
  if (!live || treatment.update === "never" || treatmentOf(live).untouched) return false;
  return secretPaths(desired).some((path) => valueAt(desired, path) !== valueAt(live, path));
}

/** It has had its run under the earlier owner. */
function cameWithTakeover(hook: Draft, { history = [] }: AppRecord): boolean {
  if (!hook.live || hook.ownership.is !== "recorded") return false;
  return hook.ownership.entry.from !== undefined || history.at(-1)?.action === "adopt";
}

/** An app that another tool had is installed. A first deploy that failed is an install until its hooks have run. */
function isInstalled(
  { history = [], entries: own }: AppRecord,
  tried: readonly Tried[],
  done: Completed["keys"],
): boolean {
  // A delete that held something has left the record, and no app.
  const removes = ({ action, manifests, ended }: Revision) => ended ?? (action === "delete" && !manifests);
  const latest = history.at(-1);
  if (latest && removes(latest) && own.every(({ held, uid }) => held || !uid)) return false;
  const good = lastGood(history);
  if (good && !removes(good)) return true;
  const ownerships = tried.flatMap(({ draft }) => (draft.live && !draft.skip ? draft.ownership : []));
  if (ownerships.some((one) => one.is === "foreign" || (one.is === "recorded" && one.entry.from)))
    return true;
  return (
    ownerships.some(({ is }) => is === "recorded") &&
    tried.every(({ draft }) => !draft.treatment.hook?.install || done.has(refKey(draft.ref)))
  );
}
