import {
  formatRef,
  type Problem,
  refKey,
  type Resource,
  type Served,
  stringAt,
  type StringMap,
  throwIfAny,
  uidOf,
  valueAt,
} from "@davit/core";
import { type AppInput, resolveInput, type Wanted } from "../input/wanted.ts";
import type { DeleteIntent, DeployIntent } from "../model/intent.ts";
import { markOf, markOn } from "../model/mark.ts";
import type { Plan } from "../model/plan.ts";
import { type Port, queriesFor } from "../model/port.ts";
import type { AppId, AppRecord, Entry } from "../model/record.ts";
import { otherTool } from "../records/ownership.ts";

// A caller may keep the list of an app's objects itself. That stands in for a record, which is never stored.

/** Lists just the objects of the input, with what the caller knows of them. */
export function listedBy(
  known: NonNullable<DeployIntent["inventory"]>,
  inputs: readonly AppInput[],
  served: Served,
): AppRecord[] {
  const byKey = new Map(known.map((listed) => [refKey(listed.ref), listed]));
  const wanted = resolveInput(inputs, served);
  throwIfAny(wanted.filter(({ treatment }) => treatment.versioned).map(needsRecord));
  const entries = wanted.map(({ ref, type: { plural } }): Entry => {
    const { uid, adopted } = byKey.get(refKey(ref)) ?? {};
    return { ref, plural, uid, adopted, pending: true };
  });
  return inputs.map(({ app }) => ({ app, entries, unstored: true }));
}

function needsRecord({ ref, source }: Wanted): Problem {
  return {
    code: "INVALID_MANIFEST",
    message: `${formatRef(ref)} is versioned, and only an app's record can count its versions.`,
    hint: "Deploy it as part of an app, or drop the annotation.",
    source,
    ref,
  };
}

export async function listedForDelete(
  { app, inventory, selection }: DeleteIntent & { readonly app: AppId },
  served: Served,
  port: Port,
): Promise<AppRecord> {
  const { entries = [], labels = {} } = inventory ?? {};
  const queries = Object.keys(labels).length > 0 ? queriesFor(entries) : [];
  const live = await port.read(queries, { served, marks: [markOf(app)] });
  const entryFor = (listed: Entry): Entry => {
    const object = live.get(refKey(listed.ref));
    const isWanted = object && (selection?.filter?.(object) ?? true);
    // Without a uid, only the server's word that davit applied the owner's mark makes an object the one listed.
    return (
      (isWanted && includedEntry(listed, object, { app, inclusions: labels })) || {
        ...listed,
        pending: !listed.uid || undefined,
      }
    );
  };
  return { app, entries: entries.map(entryFor), unstored: true };
}

function includedEntry(
  listed: Entry,
  live: Resource,
  { app, inclusions }: { app: AppId; inclusions: StringMap },
): Entry | undefined {
  const hasAll = Object.entries(inclusions).every(
    ([key, value]) => stringAt(live.metadata.labels, [key]) === value,
  );
  // A delete that failed after marking the object may have removed those labels.
  const isMarked = markOn(live) === markOf(app);
  if (!(hasAll || isMarked) || (listed.uid && listed.uid !== uidOf(live))) return undefined;
  // Labels such as `app: web` say nothing of whose an object is, if another tool claims it.
  const tool = otherTool(live);
  if (tool && !tool.marks.some(([, place, key = ""]) => place === "labels" && Object.hasOwn(inclusions, key)))
    return undefined;
  // Whoever wrote the labels wrote the object from a manifest.
  const deployers = (live.metadata.managedFields ?? [])
    .filter(({ fieldsV1 }) =>
      Object.keys(inclusions).some((key) => valueAt(fieldsV1, ["f:metadata", "f:labels", `f:${key}`])),
    )
    .map(({ manager = "" }) => manager);
  const entry = { ...listed, uid: uidOf(live), deployers };
  return isMarked && !tool ? entry : { ...entry, from: tool?.tool ?? "its labels" };
}

/** An included object is marked for the gate to pass it. One that stays must stay as it is. */
export function withoutIdleImports(plan: Plan): Plan {
  if (plan.action !== "delete" || !plan.apps[0]?.record.unstored) return plan;
  const going = new Set(plan.changes.filter(({ op }) => op === "delete").map(({ ref }) => refKey(ref)));
  const apps = plan.apps.map((app) => {
    const entries = app.record.entries.map((entry) =>
      going.has(refKey(entry.ref)) ? entry : { ...entry, from: undefined },
    );
    return { ...app, record: { ...app.record, entries } };
  });
  return { ...plan, apps };
}
