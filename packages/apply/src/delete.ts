import { type ApiType, type Resource, refKey } from "@davit/core";
import { targetOf } from "@davit/observe/internal";
import type { Held, Release } from "@davit/plan";
import type { Subject } from "./books.ts";
import { explained } from "./events.ts";
import type { Recheck } from "./recheck.ts";
import type { Run } from "./run.ts";
import { untilFresh } from "./stale.ts";

export type Deletion =
  | { readonly outcome: "gone" }
  | { readonly outcome: "terminating"; readonly type: ApiType; readonly live: Resource }
  | { readonly outcome: "spared"; readonly verdict: Held | Release };

/** The only place where an app's object is deleted: on the gate's word, and only in the version that it judged. */
export function deleteThroughGate(run: Run, subject: Subject, check: Recheck): Promise<Deletion> {
  const { cluster, control } = run;
  const { ref } = subject;
  const first = check.judgementOf(subject);
  // It may have gone with an owner that the run deleted.
  if (!first) return run.journal.before(run, subject).then(() => ({ outcome: "gone" }));
  const { type } = first;
  const target = targetOf({ type, ref });

  return untilFresh(ref, async (isRetry): Promise<Deletion> => {
    const changed = isRetry ? await cluster.get(target, { signal: control.halt }) : undefined;
    const verdict = isRetry ? changed && check.judgeAgain(subject, changed)?.verdict : first.verdict;
    if (!verdict) return { outcome: "gone" };
    if (verdict.op !== "delete") return { outcome: "spared", verdict };
    await run.journal.before(run, subject, { live: changed ?? first.live, deletes: true });
    const { uid, resourceVersion } = verdict.seen;
    const { propagation } = run.options;
    const live = await cluster.delete(target, {
      uid,
      resourceVersion,
      propagation,
      signal: control.mayWrite(),
    });
    run.doomed.add(refKey(ref));
    return live ? { outcome: "terminating", type, live } : { outcome: "gone" };
  }).catch((cause: unknown) => {
    throw explained(cause, ref, "could not be deleted");
  });
}
