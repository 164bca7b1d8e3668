import { DavitError, type Ref, refKey, type Resource, uidOf } from "@davit/core";
import { readAfresh } from "@davit/observe/internal";
import { type Recheck, recheckDeletes, recheckUpdate, type Update } from "@davit/plan/internal";
import type { Run } from "../run.ts";

function progressOf({ plan, records, result, apps }: Run) {
  const refsOf = (items: readonly { readonly ref: Ref }[]) => items.map(({ ref }) => ref);
  const [written, held] = [refsOf(result.applied), refsOf(result.held)];
  const unawaited = new Set([...apps].flatMap(([name, { wait }]) => (wait ? [] : name)));
  return { plan, unawaited, tracked: records.tracked(), written, held };
}

function askerFor(
  { cluster, marks, watched, options }: Run,
  signal: AbortSignal,
): Parameters<typeof recheckDeletes>[2] {
  const earlier = (ref: Ref) => watched.written(ref) ?? options.observed?.get(refKey(ref))?.live;
  return (queries, questionsOn) =>
    readAfresh(cluster, queries, { marks, signal, questionsOn, earlier, watched: watched.forCheck(signal) });
}

export function recheck(
  run: Run,
  attempt: Parameters<typeof recheckDeletes>[1],
  signal = run.control.stop,
): Promise<Recheck> {
  return recheckDeletes(progressOf(run), attempt, askerFor(run, signal));
}

/** Rejects if writing `next` over `live` would lose something. */
export async function checkUpdate(run: Run, change: Update, live: Resource, next: Resource): Promise<void> {
  const { ref, type, source } = change;
  const entry = run.records.entryOf(change) ?? { ref, plural: type.plural, uid: uidOf(live) };
  const ask = askerFor(run, run.control.halt);
  const update = { app: run.records.appOf(change), entry, live, next };
  const refusal = await recheckUpdate(() => progressOf(run), update, run.plan, ask);
  if (refusal) throw new DavitError({ ...refusal, source });
}
