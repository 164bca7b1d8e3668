import type { Refusal, Resource } from "@davit/core";
import type { Handover } from "../model/change.ts";
import { isOurs } from "../model/mark.ts";
import {
  distinct,
  isItem,
  isWithin,
  type Member,
  memberAt,
  membersOf,
  prefixesOf,
  valueOf,
} from "./field-set.ts";

// A valid manifest can be refused for what earlier writes have left in the object.

/** Whether the server could not read the live object, or its managedFields, as they are stored. */
export function isUnreadable({ status, message }: Refusal): boolean {
  return (
    status === 500 &&
    /typed live object|field not declared in schema|invalid group\/version|no corresponding type|convert (?:live|merged)/.test(
      message,
    ) &&
    !/typed patch object|convert new object|webhook/.test(message)
  );
}

/** The server reads an object in each version that its managedFields name, which fails once that is gone or lacks a field. */
export function inOneVersion({ apiVersion }: Resource, handover: Handover | undefined): Handover {
  return { managers: [], fields: [], ...handover, apiVersion };
}

/** What the manifest lacks, and may be to blame for a 422: the fields that it names, and others' fields beside those. */
export function suspectsOf(desired: Resource, live: Resource, { causes }: Refusal): Member[] {
  // Indexes in a cause count the merged list, so only the keys around them can be trusted.
  const named = causes
    .filter(({ field }) => field !== "" && !/^(?:<nil>|metadata|status)/.test(field))
    .map(({ field }) => memberAt(field.replace(/\[.*?\]/g, "").split(".")));
  const isUndeclared = (member: Member) => valueOf(desired, member) === undefined;
  const isNear = (member: Member) => {
    const keys = member.filter((step) => step.startsWith("f:"));
    return named.some((field) => isWithin(keys, field.slice(0, -1)) || isWithin(field, keys));
  };
  const owned = (live.metadata.managedFields ?? [])
    .filter((entry) => !isOurs(entry) && !entry.subresource)
    .flatMap(({ fieldsV1 }) => membersOf(fieldsV1))
    .flatMap((member) =>
      prefixesOf(member)
        .filter(isUndeclared)
        .filter((prefix, index) => index === 0 || isItem(prefix)),
    )
    .filter((member) => member[0] !== "f:metadata" && isNear(member))
    // The least goes first: a mount before the sidecar that has it.
    .sort((left, right) => right.length - left.length);
  const own = named.filter((member) => isUndeclared(member) && valueOf(live, member) !== undefined);
  return distinct([...own, ...owned]);
}
