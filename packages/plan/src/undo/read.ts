import {
  gather,
  refKey,
  type Resource,
  type Served,
  splitApiVersion,
  typeLookup,
  withValue,
} from "@davit/core";
import { markOf } from "../model/mark.ts";
import type { Port } from "../model/port.ts";
import type { Undo } from "../model/request.ts";
import type { DryRun } from "../writes/decide.ts";
import type { Draft } from "../writes/draft.ts";
import { dryRunRecreate, whileChanging } from "../writes/dry-run.ts";
import { immutableFields } from "../writes/immutable.ts";
import { answerTo, writeWhole } from "../writes/requests.ts";
import { creatable, tiesOf } from "./deleted.ts";
import { copiesToUndo, undoingOf, type UndoInput } from "./undo.ts";

/** Reads the objects of a journal and what they are tied to, and asks the server about each write of the undo. */
export async function readUndo(undo: Undo, reading: UndoInput, port: Port) {
  const { records, served, live: recorded } = reading;
  const [lookUp, marks] = [typeLookup(served), records.map(({ app }) => markOf(app))];
  const copies = copiesToUndo(undo).map(({ copy }) => copy);
  const queries = copies.flatMap(({ ref, plural, before }) => {
    const known = recorded.get(refKey(ref));
    const isRead = known === null || (known && (!before || known.apiVersion === before.apiVersion));
    return isRead
      ? []
      : { ref, plural, version: splitApiVersion(before?.apiVersion ?? "").version, recorded: false };
  });
  const read = new Map([...recorded, ...(await port.read(queries, { served, marks }))]);
  const ties = copies
    .flatMap((copy) => tiesOf(copy, lookUp))
    .filter((ref) => !read.has(refKey(ref)))
    .map((ref) => ({ ref, plural: lookUp(ref)?.plural ?? "", version: "", recorded: false }));
  const live = new Map([...read, ...(await port.read(ties, { served, marks, partial: true }))]);

  const undoing = undoingOf(undo, { ...reading, live });
  const tried = await gather(
    undoing.drafts.map(async (draft) => ({
      draft,
      dryRun: draft.needsDryRun ? await dryRunRestore(draft, served, port) : undefined,
    })),
  );
  return { undoing, live, tried };
}

export async function dryRunRestore(draft: Draft, served: Served, port: Port): Promise<DryRun> {
  const { live, desired, restore } = draft;
  // The real write looks at the object again, so a newer version of it will do here.
  const before = restore?.copy.before ?? desired;
  const attempt = (newer?: Resource) => {
    const object = withValue(desired, ["metadata", "resourceVersion"], newer?.metadata.resourceVersion);
    return answerTo(writeWhole(port.dryRun, draft, { object, live, before }).then(({ result }) => result));
  };
  const { result = desired, refusal } = await whileChanging({ wanted: draft, served, live }, port, attempt);
  if (!refusal || refusal.reason === "AlreadyExists") {
    const preview = withValue(result, ["metadata", "managedFields"], desired.metadata.managedFields);
    return { outcome: "accepted", preview };
  }
  const immutable = draft.live && draft.recreate && immutableFields(draft.ref, refusal);
  if (!draft.live || !immutable) return { outcome: "refused", refusal };
  return dryRunRecreate({ ...draft, rebased: creatable(desired) }, immutable, port);
}
