import { namespacedType, numberAt, type Resource, uidOf } from "@davit/core";
import { isStuck, type Upsert } from "@davit/plan/internal";
import { explained } from "../events.ts";
import type { Run } from "../run.ts";
import { statesOf } from "../wait/states.ts";
import { untilFresh } from "./send.ts";

/** Deletes the pods that the plan names, if they are still stuck once the controller has seen the new template. */
export async function replaceStuckPods(run: Run, change: Upsert, known: Resource): Promise<void> {
  const { cluster, control } = run;
  const { namespace } = change.ref;
  let set: Resource | undefined;
  for await (set of statesOf(run, change, { known, justWritten: false, signal: control.stop }))
    if (!set || (numberAt(set, ["status", "observedGeneration"]) ?? 0) >= (known.metadata.generation ?? 0))
      break;

  for (const { name, uid } of change.stuckPods ?? []) {
    const ref = { group: "", kind: "Pod", namespace, name };
    const target = { type: namespacedType("", "Pod"), namespace, name };
    await untilFresh(ref, async () => {
      const pod = await cluster.get(target, { signal: control.stop });
      if (!set || !pod || uidOf(pod) !== uid || !isStuck(pod, set)) return;
      const { resourceVersion } = pod.metadata;
      await cluster.delete(target, { uid, resourceVersion, signal: control.halt });
      run.emit({ type: "deleted", ref });
    }).catch((cause: unknown) => {
      throw explained(cause, ref, "blocks the rollout, and could not be deleted");
    });
  }
}
