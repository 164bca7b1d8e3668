import { isDeployerManager } from "@davit/config/internal";
import {
  type FieldPath,
  groupBy,
  isObject,
  isSecret,
  type ManagedFields,
  type Resource,
  valueAt,
  withValue,
} from "@davit/core";
import type { FieldOverride, Handover } from "../model/change.ts";
import { appliedFields, FIELD_MANAGER, isOurs, UNDO_MANAGER } from "../model/mark.ts";
import type { Entry } from "../model/record.ts";
import { otherTool } from "../records/ownership.ts";
import { formatMember, isWithin, type Member, memberAt, membersOf, treeOf } from "./field-set.ts";

// Apply only removes a field that our own entry in managedFields holds, and no other entry does.

/** What must become ours for an object to follow our manifest, and no longer an earlier deployer's. */
export function takeoverOf(live: Resource): Handover | undefined {
  const entries = (live.metadata.managedFields ?? []).filter(({ subresource }) => !subresource);
  const tool = otherTool(live);
  const managers = [...new Set(entries.map(({ manager = "" }) => manager))].filter(
    (manager) => isDeployerManager(manager) || tool?.managers.includes(manager),
  );
  const fields = tool?.marks ?? [];
  return managers.length + fields.length > 0 ? { managers, fields } : undefined;
}

/** An undo that died between an object's values and their owners has left fields of ours under its own name. */
export function unfinishedUndo(live: Resource, { restoring }: Entry): Handover | undefined {
  const entry = restoring && live.metadata.managedFields?.find(({ manager }) => manager === UNDO_MANAGER);
  const members = membersOf(entry?.fieldsV1).filter((member) => valueAt(restoring, member) !== undefined);
  return members.length > 0
    ? { managers: [], fields: [], edits: [{ manager: UNDO_MANAGER, members }] }
    : undefined;
}

export function joinHandovers(
  first: Handover | undefined,
  second: Handover | undefined,
): Handover | undefined {
  if (!first || !second) return first ?? second;
  return {
    ...second,
    managers: [...new Set([...first.managers, ...second.managers])],
    fields: [...first.fields, ...second.fields],
  };
}

/** The object's managedFields after a handover: ours first, then the others'. */
export function handOver(
  live: Resource,
  { managers, fields, edits = [], spared = [], apiVersion }: Handover,
): [ManagedFields, ...ManagedFields[]] {
  const ours = appliedFields(live);
  const edited = edits.flatMap(({ members }) => members);
  const claimed = [...fields.map(memberAt), ...edited];
  const isClaimed = (member: Member) => claimed.some((prefix) => isWithin(member, prefix));
  const gained = [...fields.flatMap((path) => membersBelow(live, path)), ...edited];
  const others: ManagedFields[] = [];
  const isHanded = ({ manager = "", operation, subresource }: ManagedFields) =>
    !subresource &&
    managers.includes(manager) &&
    !spared.some((entry) => entry.manager === manager && entry.operation === operation);

  for (const entry of live.metadata.managedFields ?? []) {
    const members = membersOf(entry.fieldsV1);
    if (entry === ours || isHanded(entry)) {
      for (const member of members) gained.push(isSecret(live) ? asData(member) : member);
    } else if (!members.some(isClaimed)) {
      others.push(entry);
    } else if (!members.every(isClaimed)) {
      others.push({ ...entry, fieldsV1: treeOf(members.filter((member) => !isClaimed(member))) });
    }
  }
  const identity = {
    manager: FIELD_MANAGER,
    operation: "Apply",
    apiVersion: live.apiVersion,
    fieldsType: "FieldsV1",
  };
  const relabel = (entry: ManagedFields) => (apiVersion ? { ...entry, apiVersion } : entry);
  return [relabel({ ...identity, ...ours, fieldsV1: treeOf(gained) }), ...others.map(relabel)];
}

export function withHandover(live: Resource, handover: Handover | undefined): Resource {
  return handover ? withValue(live, ["metadata", "managedFields"], handOver(live, handover)) : live;
}

function membersBelow(live: Resource, path: FieldPath): Member[] {
  const value = valueAt(live, path);
  if (value === undefined) return [];
  const keys = isObject(value) ? Object.keys(value) : [];
  return [memberAt(path), ...keys.flatMap((key) => membersBelow(live, [...path, key]))];
}

/** A key applied as `stringData` is stored in `data`, where nobody owns it. */
function asData([first = "", ...rest]: Member): Member {
  return [first === "f:stringData" ? "f:data" : first, ...rest];
}

/** Whether a field manager may be a person at a command line. */
export const isHandEdit = (manager: string) => manager.startsWith("kubectl");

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
