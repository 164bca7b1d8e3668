import { isDeployerManager } from "@davit/config";
import {
  type FieldPath,
  groupBy,
  isObject,
  isSecret,
  kindOf,
  type ManagedFields,
  type Refusal,
  type Resource,
  stringAt,
  valueAt,
} from "@davit/core";
import { appliedFields, FIELD_MANAGER } from "../mark.ts";
import { otherTool } from "../ownership.ts";
import type { Handover, Override } from "../plan.ts";
import { formatMember, isWithin, type Member, memberAt, membersOf, treeOf } from "./field-set.ts";

// Apply only removes a field that our own entry in managedFields holds, and no other entry does.

/** What must become ours for an object to follow our manifest, and no longer an earlier deployer's. */
export function takeoverOf(live: Resource): Handover | undefined {
  const managers = managersOf(live, ({ manager = "" }) => isDeployerManager(manager));
  const fields = otherTool(live)?.marks ?? [];
  return managers.length + fields.length > 0 ? { managers, fields } : undefined;
}

/** Defaults that nobody owns, and that the server forbids once a sibling `type` no longer has this value. */
const STALE_DEFAULTS = new Map<string, { readonly path: FieldPath; readonly onlyFor: string }>([
  ["Deployment.apps", { path: ["spec", "strategy", "rollingUpdate"], onlyFor: "RollingUpdate" }],
  ["StatefulSet.apps", { path: ["spec", "updateStrategy", "rollingUpdate"], onlyFor: "RollingUpdate" }],
]);

const HAND_EDIT = /^kubectl/;

/**
 * A valid manifest can be refused for what the merge leaves beside it: a default, or a port or probe that was
 * edited by hand. This is the handover that would let the apply remove those, if there is one.
 */
export function leftoversOf(
  { desired, live, handover }: { desired: Resource; live: Resource; handover?: Handover },
  refusal: Refusal,
): Handover | undefined {
  if (refusal.status !== 422) return undefined;
  const stale = STALE_DEFAULTS.get(kindOf(live));
  const type = stale && stringAt(desired, [...stale.path.slice(0, -1), "type"]);
  const isStale =
    stale && type !== undefined && type !== stale.onlyFor && valueAt(live, stale.path) !== undefined;
  const fields = isStale ? [stale.path] : [];

  // Indexes in a cause count the merged list, so only the list itself can be told.
  const lists = refusal.causes.flatMap(({ field }) => /^([\w.]+)\[\d/.exec(field)?.[1] ?? []);
  const prefixes = lists.map((list) => memberAt(list.split(".")));
  const managers = managersOf(
    live,
    ({ manager = "", fieldsV1 }) =>
      HAND_EDIT.test(manager) && prefixes.some((prefix) => valueAt(fieldsV1, prefix) !== undefined),
  );
  if (managers.length + fields.length + Number(handover !== undefined) === 0) return undefined;
  return {
    managers: [...new Set([...(handover?.managers ?? []), ...managers])],
    fields: [...(handover?.fields ?? []), ...fields],
  };
}

function managersOf(live: Resource, test: (entry: ManagedFields) => boolean): string[] {
  const entries = (live.metadata.managedFields ?? []).filter((entry) => !entry.subresource && test(entry));
  return [...new Set(entries.map(({ manager = "" }) => manager))];
}

/** The object's managedFields after a handover: ours first, then the others'. */
export function handOver(
  live: Resource,
  { managers, fields }: Handover,
): [ManagedFields, ...ManagedFields[]] {
  const ours = appliedFields(live);
  const claimed = fields.map(memberAt);
  const isClaimed = (member: Member) => claimed.some((prefix) => isWithin(member, prefix));
  const gained = fields.flatMap((path) => membersBelow(live, path));
  const others: ManagedFields[] = [];

  for (const entry of live.metadata.managedFields ?? []) {
    const members = membersOf(entry.fieldsV1);
    if (entry === ours || (!entry.subresource && managers.includes(entry.manager ?? ""))) {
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
  return [{ ...identity, ...ours, fieldsV1: treeOf(gained) }, ...others];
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

/** The fields that other managers lose to an apply, as its dry run shows. */
export function overridesOf(live: Resource, applied: Resource, handover?: Handover): Override[] {
  const foreign = (resource: Resource) =>
    (resource.metadata.managedFields ?? [])
      .filter(({ manager = "" }) => manager !== FIELD_MANAGER && !handover?.managers.includes(manager))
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
