import { groupBy, type Resource } from "@davit/core";
import type { FieldOverride, Handover } from "../model/change.ts";
import { isOurs } from "../model/mark.ts";
import { formatMember, membersOf } from "./field-set.ts";

/** The fields that other managers lose to an apply, as its dry run shows, or to the repair that makes it valid. */
export function overridesOf(
  live: Resource,
  applied: Resource | undefined,
  handover?: Handover,
): FieldOverride[] {
  if (!applied)
    return (handover?.edits ?? []).map(({ manager, members }) => ({
      manager,
      fields: members.map(formatMember),
    }));
  const foreign = (resource: Resource) =>
    (resource.metadata.managedFields ?? [])
      .filter((entry) => !isOurs(entry) && !handover?.managers.includes(entry.manager ?? ""))
      .flatMap(({ manager = "", fieldsV1 }) =>
        membersOf(fieldsV1).map((member) => ({ manager, field: formatMember(member) })),
      );
  const kept = new Set(foreign(applied).map(({ manager, field }) => `${manager} ${field}`));
  const lost = foreign(live).filter(({ manager, field }) => !kept.has(`${manager} ${field}`));
  return [...groupBy(lost, ({ manager }) => manager)].map(([manager, items]) => ({
    manager,
    fields: items.map(({ field }) => field),
  }));
}
