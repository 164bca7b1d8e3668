import { groupBy, type Json, kindOf, type Resource, valueAt } from "@davit/core";
import { CONFIG_KINDS } from "../guard/references.ts";
import type { FieldOverride, Handover, Reset } from "../model/change.ts";
import { appliedFields } from "../model/mark.ts";
import {
  distinct,
  formatMember,
  isItem,
  type Member,
  membersOf,
  owns,
  prefixesOf,
  shapeOf,
  stepsIn,
  valueOf,
} from "./field-set.ts";
import { handOver, withResets } from "./handover.ts";
import { isPerson, isSetByCluster, mayBePerson, UNKNOWN_MANAGER } from "./managers.ts";

// What people have set and the manifest lacks: it goes if the input had it, and stays if not. An apply leaves both.

interface Merge {
  readonly rebased: Resource;
  readonly live: Resource;
  readonly handover?: Handover;
}

/** Each such value with its manager. `field` is the list item that it is in, if the manifest lacks all of that. */
function undeclaredEdits({ rebased, live, handover }: Merge, isEditor = isPerson) {
  if (!live.metadata.managedFields?.some(isEditor)) return [];
  const people = handOver(live, withResets({ handover })).filter(isEditor);
  const shape = shapeOf(live.metadata.managedFields);
  const isUndeclared = (member: Member) => valueOf(rebased, member) === undefined;
  return people.flatMap(({ manager = "", fieldsV1 }) =>
    membersOf(fieldsV1)
      .filter((member) => stepsIn(valueAt(shape, member)).length === 0)
      .filter((member) => isUndeclared(member) && !isSetByCluster(live, member))
      .map((member) => ({
        manager,
        field: prefixesOf(member).find((prefix) => isItem(prefix) && isUndeclared(prefix)) ?? member,
      })),
  );
}

/** Those that the input had. We own them too, unless a person has changed the value since the `previous` manifest. */
export function droppedFields(merge: Merge, previous: Resource | undefined): Reset[] {
  const fields = distinct(undeclaredEdits(merge).map(({ field }) => field));
  if (fields.length === 0) return [];
  const [ours] = handOver(merge.live, withResets(merge));
  return fields
    .filter((member) => owns(ours, member) || valueOf(previous, member) !== undefined)
    .map((member) => ({ member }));
}

/** Whether the manifest has caught up with a hand edit. Only an apply then notes that the input has the field. */
export function catchesUp({ rebased, live }: Merge): boolean {
  const ours = appliedFields(live);
  const isNew = (member: Member) =>
    !(ours && owns(ours, member)) && valueOf(rebased, member) !== undefined && !isSetByCluster(live, member);
  return (live.metadata.managedFields ?? []).some(
    (entry) =>
      isPerson(entry) &&
      membersOf(entry.fieldsV1).some((member) => isNew(member) && !isEmpty(valueOf(rebased, member))),
  );
}

const isEmpty = (value: Json | undefined) =>
  typeof value === "object" && Object.keys(value ?? {}).length === 0;

/** Whoever creates an object owns the server's defaults too. */
const CREATORS = new Set([
  UNKNOWN_MANAGER,
  "kubectl-create",
  "kubectl-expose",
  "kubectl-run",
  "kubectl-replace",
]);

/** Those that stay in `next`, for the plan to mention. */
export function additionsTo(merge: Merge, next: Resource): FieldOverride[] {
  const mayBeDefault = (field: Member) =>
    !isItem(field) && !field.includes("f:metadata") && !(CONFIG_KINDS.has(kindOf(next)) && field.length > 1);
  const added = undeclaredEdits(merge, mayBePerson).filter(
    ({ manager, field }) =>
      valueOf(next, field) !== undefined && !(CREATORS.has(manager) && mayBeDefault(field)),
  );
  return [...groupBy(added, ({ manager }) => manager)].map(([manager, edits]) => ({
    manager,
    fields: distinct(edits.map(({ field }) => field)).map(formatMember),
  }));
}
