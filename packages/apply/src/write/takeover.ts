import { type ApiType, DavitError, formatRef, type Ref, refKey, type Resource } from "@davit/core";
import { asTaken, type Entry, isClaimable, isWrite, markOf } from "@davit/plan/internal";
import { explained } from "../events.ts";
import type { Subject } from "../journal/records.ts";
import { type Addressed, eachInSlot, getLive, type Run, servedType } from "../run.ts";
import { sendEdit, untilFresh } from "./send.ts";

/** Marks the imported objects that no write of the plan will. They are in the stored record by now. */
export async function markImports(run: Run): Promise<void> {
  if (run.plan.action === "forget") return;
  const written = new Set(run.plan.changes.filter(isWrite).map(({ ref }) => refKey(ref)));
  const imports = run.plan.apps.flatMap(({ record: { app, entries } }) =>
    entries.filter(({ from, ref }) => from && !written.has(refKey(ref))).map((entry) => ({ app, entry })),
  );
  return eachInSlot(run, imports, ({ app, entry }) => markImport(run, app.name, entry));
}

/** One that has changed hands since the plan gets no mark, and without it the gate never passes it. */
async function markImport(run: Run, app: string, entry: Entry): Promise<void> {
  const { ref } = entry;
  const subject = { app, ref, type: await typeOf(run, ref) };
  const isMarked = await untilFresh(ref, async () => {
    const live = await getLive(run, subject);
    return live && isClaimable(live, entry, run.records.appOf(subject)) && putMarkOn(run, subject, live);
  }).catch((cause: unknown) => {
    throw explained(cause, ref, "could not be marked");
  });
  run.records.set(app, { ...entry, from: undefined });
  if (!isMarked) return;
  run.result.imported.push(ref);
  run.emit({ type: "imported", ref });
}

/** Makes an object ours, and its earlier deployers' fields with it, without changing anything outside its metadata. */
export async function putMarkOn(run: Run, subject: Subject & Addressed, live: Resource): Promise<Resource> {
  const { app, labelling } = run.records.recordOf(subject.app);
  const next = asTaken(live, markOf(app), labelling);
  await run.journal.before(run, subject, { live, next });
  return sendEdit(run, subject, { live, next: { ...live, metadata: next.metadata } });
}

export async function typeOf(run: Run, ref: Ref): Promise<ApiType> {
  const type = await servedType(run, ref);
  if (type) return type;
  const message = `${formatRef(ref)} is a part of the takeover, and its API is not served.`;
  throw new DavitError({ code: "API_UNAVAILABLE", message, hint: "Try again once it is.", ref });
}
