import { typeLookup, uidOf, unlessForbidden } from "@davit/core";
import {
  FIELD_MANAGER,
  markKeysOf,
  markOn,
  type Release,
  type Seen,
  withoutMarks,
} from "@davit/plan/internal";
import { allOrStop, inSlot, type Run, targetOf } from "../run.ts";
import { untilFresh } from "../write/send.ts";

/** Takes objects out of the record, and our label off them, so that another app can have them without a flag. */
export function releaseObjects(run: Run, releases: readonly Release[]): Promise<void> {
  return allOrStop(
    run,
    releases.map(async (release) => {
      const { unmark } = release;
      // Forgetting is the way out for objects that the user may no longer touch. Those keep the label.
      if (unmark) await inSlot(run, () => unlessForbidden(removeMark(run, release, unmark)));
      run.records.release(release);
      run.tally.released.push(release);
      run.emit({ type: "released", ref: release.ref });
    }),
  );
}

async function removeMark(run: Run, { app, ref }: Release, planned: Seen): Promise<void> {
  const { cluster, control, records } = run;
  const type = typeLookup(await cluster.discover({ signal: control.halt }))(ref);
  if (!type) return;
  const target = targetOf({ type, ref });
  await untilFresh(ref, async () => {
    const live = await cluster.get(target, { signal: control.halt });
    if (!live || uidOf(live) !== planned.uid || markOn(live) !== planned.mark) return;
    const { labelling } = records.recordOf(app);
    await run.journal.before(run, { app, ref }, { live, next: withoutMarks(live, labelling) });
    const labels = Object.fromEntries(markKeysOf(labelling).map((key) => [key, null]));
    const patch = { metadata: { resourceVersion: live.metadata.resourceVersion, labels } };
    await cluster.patch(target, patch, {
      type: "merge",
      fieldManager: FIELD_MANAGER,
      signal: control.mayWrite(),
    });
  });
}
