import { setTimeout as sleep } from "node:timers/promises";
import { type Resource, uidOf } from "@davit/core";
import { type Addressed, getLive, type Run } from "../run.ts";

interface Following {
  readonly known: Resource;
  readonly justWritten: boolean;
  /** The verdict depends on the time, so it is due again even if the object is the same. */
  readonly polls?: boolean;
  readonly signal: AbortSignal;
}

export const POLL_MS = 500;

/** Each state of one object from `known` on, ending with undefined once it is gone. It polls only if it must. */
export async function* statesOf(
  run: Run,
  subject: Addressed,
  { known, justWritten, polls, signal }: Following,
): AsyncGenerator<Resource | undefined> {
  yield known;
  const uid = uidOf(known);
  const watch = await run.watches.open(subject.type, subject.ref.namespace);
  let last = watch.lastSeen(uid);
  // The watch was open before our write, so it will show it. Any other object is in its first list, or not ours.
  while (!polls && !watch.broken && (last || justWritten)) {
    if (last && !isOlder(last.object, known)) yield last.object;
    if (last?.removed) break;
    if (watch.lastSeen(uid) === last) await watch.news(uid, signal);
    signal.throwIfAborted();
    last = watch.lastSeen(uid);
  }
  for (;;) {
    const live = await getLive(run, subject, signal);
    yield live && uidOf(live) === uid ? live : undefined;
    await sleep(POLL_MS, undefined, { signal });
  }
}

/** A watch can lag behind the answer to a write. */
function isOlder(left: Resource, right: Resource): boolean {
  return Number(left.metadata.resourceVersion) < Number(right.metadata.resourceVersion);
}
