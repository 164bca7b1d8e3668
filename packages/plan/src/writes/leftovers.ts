import {
  arrayAt,
  type FieldPath,
  hasFields,
  type Json,
  kindOf,
  type Refusal,
  type Resource,
  stringAt,
  valueAt,
} from "@davit/core";
import type { Handover } from "../model/change.ts";
import { isWithin, keyFields, type Member, memberAt, membersOf } from "./field-set.ts";
import { isHandEdit } from "./handover.ts";

interface Merge {
  readonly desired: Resource;
  readonly live: Resource;
  readonly handover?: Handover;
}

/**
 * A valid manifest can be refused for what the merge leaves beside it: a default, or a port or probe that was
 * edited by hand. This is the handover that would let the apply remove those, if there is one.
 */
export function leftoversOf(merge: Merge, refusal: Refusal): Handover | undefined {
  // An entry of an older version fails the apply with a 500 once the object has a field that this version lacks.
  const { apiVersion } = merge.desired;
  const hasOlderEntry = merge.live.metadata.managedFields?.some((entry) => entry.apiVersion !== apiVersion);
  if (
    refusal.status === 500 &&
    hasOlderEntry &&
    refusal.message.includes("field not declared in schema") &&
    !refusal.message.includes("typed patch object")
  ) {
    return { managers: [], fields: [], ...merge.handover, apiVersion };
  }
  if (refusal.status !== 422) return undefined;
  const { managers = [], fields = [] } = merge.handover ?? {};
  const defaults = staleDefaults(merge);
  const edits = clashingEdits(merge, refusal).filter(({ manager }) => !managers.includes(manager));
  if (defaults.length + edits.length === 0) return merge.handover;
  return {
    ...merge.handover,
    managers,
    fields: [...fields, ...defaults],
    edits: edits.length > 0 ? edits : undefined,
  };
}

/** Defaults that nobody owns, and that the server forbids once their sibling `type` has another value. */
const ROLLING_UPDATE = new Map<string, FieldPath>([
  ["Deployment.apps", ["spec", "strategy"]],
  ["StatefulSet.apps", ["spec", "updateStrategy"]],
]);

function staleDefaults({ desired, live }: Merge): FieldPath[] {
  const strategy = ROLLING_UPDATE.get(kindOf(live));
  if (!strategy || (stringAt(desired, [...strategy, "type"]) ?? "RollingUpdate") === "RollingUpdate")
    return [];
  const path = [...strategy, "rollingUpdate"];
  return valueAt(live, path) === undefined ? [] : [path];
}

function clashingEdits({ desired, live }: Merge, { causes }: Refusal) {
  // Indexes in a cause count the merged list, so only the keys around them can be trusted.
  const parents = causes
    .filter(({ field }) => /\[\d+\]\./.test(field))
    .map(({ field }) => field.replace(/\[.*?\]/g, "").split("."))
    .map((keys) => memberAt(keys.slice(0, -1)));
  const clashes = (member: Member) => {
    const keys = member.filter((step) => step.startsWith("f:"));
    return parents.some((parent) => isWithin(keys, parent)) && isInDeclaredItems(member, live, desired);
  };
  return (live.metadata.managedFields ?? [])
    .filter(({ manager = "", subresource }) => isHandEdit(manager) && !subresource)
    .map(({ manager = "", fieldsV1 }) => ({ manager, members: membersOf(fieldsV1).filter(clashes) }))
    .filter(({ members }) => members.length > 0);
}

/** An item that was added under a name of its own clashes with nothing. */
function isInDeclaredItems(
  [step, ...rest]: Member,
  live: Json | undefined,
  desired: Json | undefined,
): boolean {
  if (step === undefined) return true;
  if (!step.startsWith("k:"))
    return isInDeclaredItems(rest, valueAt(live, [step.slice(2)]), valueAt(desired, [step.slice(2)]));
  const item = arrayAt(live, []).find((other) => hasFields(other, keyFields(step)));
  const twin = arrayAt(desired, []).find((other) => stringAt(other, ["name"]) === stringAt(item, ["name"]));
  return twin !== undefined && isInDeclaredItems(rest, item, twin);
}
