import { type ApiType, DavitError, formatRef, type Resource } from "@davit/core";
import { ApiError } from "@davit/kube";
import { isStale, targetOf } from "@davit/observe";
import type { Held, Release } from "@davit/plan";
import type { Recheck, Subject } from "./recheck.ts";
import { MOST_ATTEMPTS, type Run } from "./run.ts";

export type Deletion =
  | { readonly outcome: "gone" }
  | { readonly outcome: "terminating"; readonly type: ApiType; readonly live: Resource }
  | { readonly outcome: "spared"; readonly verdict: Held | Release };

/** The only place where an app's object is deleted: on the gate's word, and only in the version that it judged. */
export async function deleteThroughGate(run: Run, subject: Subject, check: Recheck): Promise<Deletion> {
  const { cluster, control } = run;
  const { ref } = subject;
  let judgement = check.judgementOf(subject);
  for (let attempt = 1; judgement; attempt++) {
    const { type, verdict } = judgement;
    if (verdict.op !== "delete") return { outcome: "spared", verdict };
    const { uid, resourceVersion } = verdict.seen;
    const target = targetOf({ type, ref });
    try {
      const live = await cluster.delete(target, { uid, resourceVersion, signal: control.mayWrite() });
      return live ? { outcome: "terminating", type, live } : { outcome: "gone" };
    } catch (cause) {
      if (!(cause instanceof ApiError)) throw cause;
      if (!isStale(cause) || attempt === MOST_ATTEMPTS) {
        const message = `${formatRef(ref)} could not be deleted: ${cause.message}`;
        throw new DavitError({ ...cause.problems[0], code: cause.code, message, ref }, { cause });
      }
    }
    const live = await cluster.get(target, { signal: control.halt });
    judgement = live && check.judgeAgain(subject, live);
  }
  return { outcome: "gone" };
}
