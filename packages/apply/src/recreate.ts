import { DavitError, type JsonObject, type Resource, withValue } from "@davit/core";
import { isStale, objectionToReplacement, targetOf } from "@davit/observe";
import {
  APP_LABEL,
  FIELD_MANAGER,
  markOn,
  otherTool,
  type Recreate,
  rebaseOnto,
  refusalToRecreate,
  rejectionOf,
  withLiveReplicas,
} from "@davit/plan";
import { deleteThroughGate } from "./delete.ts";
import { recheck } from "./recheck.ts";
import { MOST_ATTEMPTS, policyOf, type Run } from "./run.ts";
import { untilGone } from "./wait.ts";
import { create, reread, type Written } from "./write.ts";

/** Proves the replacement once more, deletes through the gate, and creates. */
export async function recreate(run: Run, change: Recreate): Promise<Written> {
  const { cluster, control } = run;
  const live = await markAsOurs(run, change);
  const body = withLiveReplicas(rebaseOnto(change.desired, live, { policy: policyOf(run, change) }), live);
  const objection = await objectionToReplacement(cluster, body, {
    target: targetOf(change),
    live,
    signal: control.stop,
  });
  if (objection) throw new DavitError(rejectionOf(change, objection));

  const check = await recheck(run, [change], "recreate");
  control.stop.throwIfAborted();
  const deletion = await deleteThroughGate(run, change, check);
  if (deletion.outcome === "spared") throw new DavitError(refusalToRecreate(deletion.verdict));
  // From here on, another object's failure must not leave this one missing.
  if (deletion.outcome === "terminating") await untilGone(run, change, deletion.live, control.halt);
  return create(run, change, body);
}

/** An object that is being taken or moved cannot be applied to, so it is marked by a patch for the gate to pass it. */
async function markAsOurs(run: Run, change: Recreate): Promise<Resource> {
  for (let attempt = 1; ; attempt++) {
    const live = await reread(run, change);
    const foreign = otherTool(live)?.marks ?? [];
    if (markOn(live) === markOn(change.desired) && foreign.length === 0) return live;
    const { uid, resourceVersion } = live.metadata;
    const marked: JsonObject = {
      metadata: { uid, resourceVersion, labels: { [APP_LABEL]: markOn(change.desired) } },
    };
    const patch = foreign.reduce((result, path) => withValue(result, path, null), marked);
    try {
      const options = { type: "merge", fieldManager: FIELD_MANAGER, signal: run.control.mayWrite() } as const;
      return await run.cluster.patch(targetOf(change), patch, options);
    } catch (error) {
      if (!isStale(error) || attempt === MOST_ATTEMPTS) throw error;
    }
  }
}
