import { treatmentOf } from "@davit/config";
import { type Resource, uidOf } from "@davit/core";
import {
  type Create,
  mayComeWithNamespace,
  isRecordedAs,
  markOn,
  otherTool,
  type Recreate,
} from "@davit/plan/internal";
import { getLive, type Run } from "../run.ts";
import { changedSincePlan, send, untilFresh, type Written } from "./send.ts";
import { rebasedNow } from "./update.ts";

/** Creates an object, and never takes over one that someone else made since the plan. */
export function create(run: Run, change: Create | Recreate, body: Resource): Promise<Written> {
  const entry = { ref: change.ref, plural: change.type.plural, pending: true } as const;
  // A new Namespace gets its default ServiceAccount from a controller, which may be faster than we are.
  const mayApplyOver = (found: Resource) =>
    (isRecordedAs(found, entry, run.records.appOf(change)) &&
      uidOf(found) !== run.records.entryOf(change)?.uid) ||
    (mayComeWithNamespace(change.ref) && markOn(found) === undefined);
  return untilFresh(change.ref, async (isRetry) => {
    await run.journal.before(run, change);
    // It may be our own, whose answer was lost. Applying again gives an answer that can be trusted.
    const found = isRetry ? await getLive(run, change) : undefined;
    if (!found || (mayApplyOver(found) && !found.metadata.deletionTimestamp)) {
      return { sent: body, live: await send(run, change, body, found) };
    }
    const isFree = markOn(found) === undefined && !otherTool(found) && !found.metadata.deletionTimestamp;
    if (!isFree || !treatmentOf(body).adoptsLatecomer)
      throw changedSincePlan(change.ref, "was created by someone else");
    const sent = await rebasedNow(run, change, found);
    const live = treatmentOf(sent).untouched ? found : await send(run, change, sent, found);
    return { sent, live, adopted: true };
  });
}
