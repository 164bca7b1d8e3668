import { equalJson, groupBy, type ManagedFields, type Resource, valueAt } from "@davit/core";
import { isOurs, markOn, UNDO_MANAGER } from "../model/mark.ts";
import { type Member, membersOf, treeOf, valueOf } from "../writes/field-set.ts";
import type { Copy } from "./journal.ts";
import { withLiveValues } from "./revert.ts";

/** The server tells Updates in different versions apart, and Applies not. */
const idOf = ({ manager, operation, subresource, apiVersion }: ManagedFields) =>
  [manager, operation, subresource, operation === "Update" && apiVersion].join(" ");

const isStatus = ({ subresource }: ManagedFields) => subresource === "status";

/** Each field with each of its owners. */
function holdingsIn(entries: readonly ManagedFields[] = []) {
  return entries
    .filter((entry) => !isStatus(entry))
    .flatMap((entry) =>
      membersOf(entry.fieldsV1).map((member) => ({
        entry,
        member,
        id: `${idOf(entry)} ${member.join("\n")}`,
      })),
    );
}

/**
 * The managedFields for an object whose values have been put back. A field that is as it was has its old owners again,
 * beside any that it has gained since the run. Every other field keeps its owners.
 */
export function restoredOwners(
  copy: Pick<Copy, "after" | "withheld"> & { readonly before: Resource },
  object: Resource,
): ManagedFields[] {
  const before = withLiveValues(copy.before, copy, object);
  const { managedFields = [] } = object.metadata;
  const [had, has] = [holdingsIn(before.metadata.managedFields), holdingsIn(managedFields)];
  const fromRun = new Set(holdingsIn(copy.after?.metadata.managedFields).map(({ id }) => id));
  const shape = treeOf([...had, ...has].map(({ member }) => member));
  const isAsBefore = (member: Member) => {
    const [was, is] = [valueOf(before, member), valueOf(object, member)];
    const isWhole = equalJson(valueAt(shape, member), {});
    return isWhole ? equalJson(was, is) : (was === undefined) === (is === undefined);
  };
  // What later runs applied would stand in the way of the tool that gets the object back.
  const isReturned = markOn(object) === undefined && !had.some(({ entry }) => isOurs(entry));
  const holdings = [
    ...had.filter(({ member }) => isAsBefore(member)),
    ...has.filter(({ entry, member, id }) =>
      isAsBefore(member) ? !isOurs(entry) && !fromRun.has(id) : valueOf(object, member) !== undefined,
    ),
  ].filter(({ entry }) => entry.manager !== UNDO_MANAGER && !(isReturned && isOurs(entry)));
  return [
    ...[...groupBy(holdings, ({ entry }) => idOf(entry)).values()].map((same) => ({
      ...same[0].entry,
      fieldsV1: treeOf(same.map(({ member }) => member)),
    })),
    ...managedFields.filter(isStatus),
  ];
}

export function hasOwners({ metadata }: Resource, entries: readonly ManagedFields[]): boolean {
  const idsIn = (some?: readonly ManagedFields[]) => holdingsIn(some).map(({ id }) => id);
  return equalJson(idsIn(metadata.managedFields).sort(), idsIn(entries).sort());
}
