import { type ApiType, DavitError, formatRef, type Ref, type Resource, refKey } from "@davit/core";
import { isStale, targetOf } from "@davit/observe/internal";
import {
  asTaken,
  type Entry,
  FIELD_MANAGER,
  isClaimable,
  isWrite,
  markOf,
  type Retired,
  typeLookup,
} from "@davit/plan/internal";
import type { Subject } from "./books.ts";
import { explained } from "./events.ts";
import { allOrStop, inSlot, type Run } from "./run.ts";
import { untilFresh } from "./stale.ts";

/** Marks the imported objects that no write of the plan will. They are in the stored record by now. */
export async function markImports(run: Run): Promise<void> {
  if (run.plan.action === "forget") return;
  const written = new Set(run.plan.changes.filter(isWrite).map(({ ref }) => refKey(ref)));
  return allOrStop(
    run,
    run.plan.apps.flatMap(({ record: { app, entries } }) =>
      entries
        .filter(({ from, ref }) => from && !written.has(refKey(ref)))
        .map((entry) => inSlot(run, () => markImport(run, app.name, entry))),
    ),
  );
}

/** One that has changed hands since the plan gets no mark, and without it the gate never passes it. */
async function markImport(run: Run, app: string, entry: Entry): Promise<void> {
  const { ref } = entry;
  const subject = { app, ref, type: await typeOf(run, ref) };
  const isMarked = await untilFresh(ref, async () => {
    const live = await run.cluster.get(targetOf(subject), { signal: run.control.halt });
    return live && isClaimable(live, entry, run.books.appOf(subject)) && putMarkOn(run, subject, live);
  }).catch((cause: unknown) => {
    throw explained(cause, ref, "could not be marked");
  });
  run.books.set(app, { ...entry, from: undefined });
  if (!isMarked) return;
  run.tally.imported.push(ref);
  run.emit({ type: "imported", ref });
}

/** Makes an object ours, and its earlier deployers' fields with it, without changing anything outside its metadata. */
export async function putMarkOn(
  run: Run,
  subject: Subject & { readonly type: ApiType },
  live: Resource,
): Promise<Resource> {
  const { app, labelling } = run.books.recordOf(subject.app);
  const next = asTaken(live, markOf(app), labelling);
  await run.journal.before(run, subject, { live, next });
  // The metadata includes the version that was read, which makes it a precondition.
  const patch = [{ op: "replace", path: "/metadata", value: next.metadata }];
  return run.cluster.patch(targetOf(subject), patch, {
    type: "json",
    fieldManager: FIELD_MANAGER,
    signal: run.control.mayWrite(),
  });
}

/** Deletes the earlier owners' own records, so that they can no longer delete or take back anything. */
export async function retireRecords(run: Run): Promise<void> {
  if (run.plan.action === "forget") return;
  for (const {
    record: { app, retiring = [] },
  } of run.plan.apps) {
    if (retiring.length === 0) continue;
    const inTurn = retiring.filter(
      (part, index) => part.resourceVersion !== undefined || index === retiring.length - 1,
    );
    await allOrStop(
      run,
      retiring
        .filter((part) => !inTurn.includes(part))
        .map((part) => inSlot(run, () => retire(run, app.name, part))),
    );
    for (const part of inTurn) await retire(run, app.name, part);
    run.books.amend(app.name, { retiring: undefined });
  }
}

async function retire(run: Run, app: string, { ref, uid, resourceVersion }: Retired): Promise<void> {
  try {
    await run.journal.before(run, { app, ref });
    await run.cluster.delete(targetOf({ type: await typeOf(run, ref), ref }), {
      uid,
      resourceVersion,
      signal: run.control.mayWrite(),
    });
    run.emit({ type: "retired", ref });
  } catch (cause) {
    if (!isStale(cause))
      throw explained(cause, ref, "is the earlier owner's record, and could not be deleted");
    // What was noted can never be deleted now, and the owner may have made objects that were not imported.
    run.books.amend(app, { retiring: undefined });
    const message = `${formatRef(ref)}, the earlier owner's record, has changed since it was read, so it was left.`;
    throw new DavitError({
      code: "STALE_PLAN",
      message,
      hint: "Stop the other tool, and take the app over again.",
      ref,
    });
  }
}

async function typeOf({ cluster, control }: Run, ref: Ref): Promise<ApiType> {
  const type = typeLookup(await cluster.discover({ signal: control.halt }))(ref);
  if (type) return type;
  const message = `${formatRef(ref)} is a part of the takeover, and its API is not served.`;
  throw new DavitError({ code: "API_UNAVAILABLE", message, hint: "Try again once it is.", ref });
}
