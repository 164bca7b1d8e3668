import { DavitError, formatRef } from "@davit/core";
import { isStale, type Retired } from "@davit/plan/internal";
import { explained } from "../events.ts";
import { eachInSlot, type Run, targetOf } from "../run.ts";
import { typeOf } from "../write/takeover.ts";

/** Deletes the earlier owners' own records, so that they can no longer delete or take back anything. */
export async function retireRecords(run: Run): Promise<void> {
  if (run.plan.action === "forget" || run.plan.action === "hooks") return;
  for (const { app, retiring = [] } of run.plan.apps.map(({ record }) => record)) {
    if (retiring.length === 0) continue;
    const inTurn = retiring.filter(
      (part, index) => part.resourceVersion !== undefined || index === retiring.length - 1,
    );
    const together = retiring.filter((part) => !inTurn.includes(part));
    await eachInSlot(run, together, (part) => retire(run, app.name, part));
    for (const part of inTurn) await retire(run, app.name, part);
    run.records.amend(app.name, { retiring: undefined });
  }
}

async function retire(run: Run, app: string, { ref, uid, resourceVersion }: Retired): Promise<void> {
  try {
    await run.journal.before(run, { app, ref });
    await run.cluster.delete(targetOf({ type: await typeOf(run, ref), ref }), {
      uid,
      resourceVersion,
      signal: run.control.halt,
    });
    run.emit({ type: "retired", ref });
  } catch (cause) {
    if (!isStale(cause))
      throw explained(cause, ref, "is the earlier owner's record, and could not be deleted");
    // What was noted can never be deleted now, and the owner may have made objects that were not imported.
    run.records.amend(app, { retiring: undefined });
    const message = `${formatRef(ref)}, the earlier owner's record, has changed since it was read, so it was left.`;
    throw new DavitError({
      code: "STALE_PLAN",
      message,
      hint: "Stop the other tool, and take the app over again.",
      ref,
    });
  }
}
