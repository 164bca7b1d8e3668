import { DavitError, type Resource } from "@davit/core";
import { objectionToReplacement } from "@davit/observe/internal";
import {
  markOf,
  markOn,
  otherTool,
  type Recreate,
  refusalToRecreate,
  rejectionOf,
  withLiveReplicas,
} from "@davit/plan/internal";
import { deleteThroughGate } from "../prune/delete.ts";
import { recheck } from "../prune/recheck.ts";
import { type Run, targetOf } from "../run.ts";
import { untilGone } from "../wait/wait.ts";
import { reread } from "./create-update.ts";
import { untilFresh } from "./send.ts";
import { putMarkOn } from "./takeover.ts";

/** Proves the replacement once more, deletes through the gate, and creates. */
export async function recreate<T>(
  run: Run,
  change: Recreate,
  {
    bodyOf,
    create,
  }: { bodyOf: (live: Resource) => Resource | Promise<Resource>; create: (body: Resource) => Promise<T> },
): Promise<T> {
  const { cluster, control } = run;
  const live = await markAsOurs(run, change);
  const body = withLiveReplicas(await bodyOf(live), live);
  const objection = await objectionToReplacement(cluster, body, {
    target: targetOf(change),
    live,
    signal: control.stop,
  });
  if (objection) throw new DavitError(rejectionOf(change, objection));

  const check = await recheck(run, { op: "recreate", subjects: [{ ...change, next: body }] });
  control.stop.throwIfAborted();
  const deletion = await deleteThroughGate(run, change, check);
  if (deletion.outcome === "spared") throw new DavitError(refusalToRecreate(deletion.verdict));
  // From here on, another object's failure must not leave this one missing.
  if (deletion.outcome === "terminating") await untilGone(run, change, deletion.live, control.halt);
  return create(body);
}

/** An object that is being taken or moved cannot be applied to, so it is marked by a patch for the gate to pass it. */
function markAsOurs(run: Run, change: Recreate): Promise<Resource> {
  const mark = markOf(run.records.appOf(change));
  return untilFresh(change.ref, async () => {
    const live = await reread(run, change);
    if (markOn(live) === mark && !otherTool(live)) return live;
    return putMarkOn(run, change, live);
  });
}
