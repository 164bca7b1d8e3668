import { type Occasion, treatmentOf } from "@davit/config/internal";
import { refKey, secretPaths, valueAt } from "@davit/core";
import type { Undeclared } from "../guard/candidates.ts";
import { lastGood } from "../history.ts";
import { completionOf } from "../jobs.ts";
import type { AppRecord, Entry, Revision } from "../record.ts";
import { changesContent } from "./content.ts";
import type { Rehearsed } from "./decide.ts";
import type { Draft } from "./draft.ts";

interface Scene {
  /** One app's objects, drafted with no hook running. */
  readonly rehearsed: readonly Rehearsed[];
  readonly undeclared: readonly Undeclared[];
  readonly isRollback: boolean;
  /** A failed run is being undone. What it did to hooks is no reason to run them. */
  readonly isUndo: boolean;
  /** Those of every member of the group, since a hook that moves need not run again. */
  readonly entries: readonly Entry[];
}

/** The occasion whose hooks run: if the deploy changes something, or if one of them has not succeeded as it now is. */
export function dueHooks(
  record: AppRecord,
  { rehearsed, undeclared, isRollback, isUndo, entries }: Scene,
): Occasion | undefined {
  const occasion = isRollback
    ? "rollback"
    : isInstalled(record, { rehearsed, entries })
      ? "upgrade"
      : "install";
  const hooks = rehearsed
    .map(({ draft }) => draft)
    .filter(({ skip, treatment }) => skip === "hook" && treatment.hook?.[occasion]);
  const succeeded = new Set(entries.map(({ completed }) => completed));
  const isOverdue = (hook: Draft) =>
    hasNewSecrets(hook) ||
    (!succeeded.has(completionOf(hook.desired, { isHook: true })) && !cameWithTakeover(hook, record));
  const isPruned = ({ app, entry, live, retained }: Undeclared) =>
    app.name === record.app.name && !retained && !entry.held && !(isUndo && treatmentOf(live).hook);
  const isDue =
    hooks.length > 0 &&
    ((!isUndo && hooks.some(isOverdue)) || undeclared.some(isPruned) || rehearsed.some(changesContent));
  return isDue ? occasion : undefined;
}

/** The hash of a hook leaves a Secret's values out. */
function hasNewSecrets({ desired, live, treatment }: Draft): boolean {
  if (!live || treatment.update === "never" || treatmentOf(live).untouched) return false;
  return secretPaths(desired).some((path) => valueAt(desired, path) !== valueAt(live, path));
}

/** It has had its run under the earlier owner. */
function cameWithTakeover(hook: Draft, { history = [] }: AppRecord): boolean {
  if (!hook.live || hook.standing.is !== "recorded") return false;
  return hook.standing.entry.from !== undefined || history.at(-1)?.action === "adopt";
}

/** An app that another tool had is installed. A first deploy that failed is an install until its hooks have run. */
function isInstalled(
  { history = [], entries: own }: AppRecord,
  { rehearsed, entries }: Pick<Scene, "rehearsed" | "entries">,
): boolean {
  // A delete that held something has left the record, and no app.
  const removes = ({ action, manifests, ended }: Revision) => ended ?? (action === "delete" && !manifests);
  const latest = history.at(-1);
  if (latest && removes(latest) && own.every(({ held, uid }) => held || !uid)) return false;
  const good = lastGood(history);
  if (good && !removes(good)) return true;
  const standings = rehearsed.flatMap(({ draft }) => (draft.live && !draft.skip ? draft.standing : []));
  if (
    standings.some(
      (standing) => standing.is === "foreign" || (standing.is === "recorded" && standing.entry.from),
    )
  )
    return true;
  const done = new Set(entries.filter(({ completed }) => completed).map(({ ref }) => refKey(ref)));
  return (
    standings.some(({ is }) => is === "recorded") &&
    rehearsed.every(({ draft }) => !draft.treatment.hook?.install || done.has(refKey(draft.ref)))
  );
}
