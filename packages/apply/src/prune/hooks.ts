import type { Change } from "@davit/plan";
import type { Run } from "../run.ts";
import { deleteThroughGate } from "./delete.ts";
import { recheck } from "./recheck.ts";

/** Deletes the hooks that ask to go after this outcome, if the gate passes them. The record remembers their success. */
export async function clearHooks(
  run: Run,
  changes: readonly Change[],
  outcome: "succeeded" | "failed",
): Promise<void> {
  const hooks = changes
    .filter((change) => "desired" in change)
    .filter(({ hook }) => hook?.deleteAfter.includes(outcome));
  if (hooks.length === 0) return;
  const check = await recheck(run, { op: "clear-hook", subjects: hooks }, run.control.halt);
  for (const hook of hooks) {
    const { app, ref, type } = hook;
    const deletion = await deleteThroughGate(run, hook, check);
    if (deletion.outcome === "spared") {
      run.emit({ type: "spared", ref, verdict: deletion.verdict });
      continue;
    }
    if (deletion.outcome === "gone")
      run.records.set(app, { ref, plural: type.plural, completed: run.records.entryOf(hook)?.completed });
    run.result.deleted.push(ref);
    run.emit({ type: "deleted", ref });
  }
}
