import {
  equalJson,
  isArray,
  isObject,
  type Json,
  type JsonObject,
  type ManagedFields,
  type Resource,
  stringAt,
  stringifyJson,
  valueAt,
  withValue,
} from "@davit/core";
import type { Handover, Reset } from "../model/change.ts";
import { appliedFields, REPLACE_MANAGER } from "../model/mark.ts";
import { METADATA, pathOf, picksDeclared, shapeOf, stepsIn, valueOf } from "./field-set.ts";
import { handOver, withResets } from "./handover.ts";

// What a server-side apply does, worked out here for where the server cannot be asked. Nothing is defaulted.

const MANAGED_FIELDS = ["metadata", "managedFields"];

export interface Merging {
  readonly handover?: Handover;
  readonly resets?: readonly Reset[];
}

/** What writing `desired` will leave of `live`. */
export function mergeLocally(desired: Resource, live: Resource, how: Merging = {}): Resource {
  const [ours, ...others] = handOver(live, withResets(how));
  return (how.resets ?? []).reduce(
    (result, { member, value }) => {
      const path = pathOf(result, member);
      return path && value !== undefined ? withValue(result, path, value) : result;
    },
    mergeAs(ours, others, { desired, live }),
  );
}

/** The object that replaces `live` where an apply will not do. Until the apply that follows, our fields have another name. */
export function replacementFor(desired: Resource, live: Resource, how: Merging): Resource {
  const [ours, ...others] = handOver(live, withResets(how));
  const interim = { ...ours, manager: REPLACE_MANAGER, operation: "Update" };
  return withValue(mergeLocally(desired, live, how), MANAGED_FIELDS, [interim, ...others]);
}

/** The result of a dry-run apply, less what only the earlier owners declared. The handover has not happened yet. */
export function afterHandover(applied: Resource, handover: Handover): Resource {
  const declared = appliedFields(applied);
  const earlier = applied.metadata.managedFields?.filter((entry) => entry !== declared);
  const [handed, ...others] = handOver(withValue(applied, MANAGED_FIELDS, earlier), handover);
  return mergeAs(handed, declared ? [declared, ...others] : others, { desired: {}, live: applied });
}

/** An apply makes null of a map or list whose last entry it removes, even one that is declared empty. It removes no empty list. */
export function changesEmptiness(desired: Resource, live: Resource, handover?: Handover): boolean {
  const [ours] = handOver(live, withResets({ handover }));
  const isEmptied = (owned: Json | undefined, member: readonly string[]): boolean =>
    stepsIn(owned).some((step) => {
      const [inner, declared] = [valueAt(owned, [step]), valueOf(desired, [...member, step])];
      if (declared === undefined) return equalJson(valueOf(live, [...member, step]), []);
      if (stepsIn(inner).length === 0) return false;
      return equalJson(declared, {}) || equalJson(declared, []) || isEmptied(inner, [...member, step]);
    });
  return isEmptied(ours.fieldsV1, []);
}

function mergeAs(
  owner: ManagedFields,
  others: readonly ManagedFields[],
  { desired, live }: { desired: JsonObject; live: Resource },
): Resource {
  const [ours, theirs] = [owner.fieldsV1, shapeOf(others)];
  const bare = withValue(live, MANAGED_FIELDS, undefined);
  // The name is nobody's, and must stay.
  const named = { metadata: {}, ...desired };
  return mergeMaps({ desired: named, live: bare, ours, theirs }) as Resource;
}

/** One place in an object. `ours` and `theirs` are the field sets there. */
interface Place {
  readonly desired: Json | undefined;
  readonly live: Json | undefined;
  readonly ours: Json | undefined;
  readonly theirs: Json | undefined;
}

function merge(place: Place): Json | undefined {
  const { desired, live, ours, theirs } = place;
  const isDropped = desired === undefined;
  if (isDropped && ours === undefined) return live;
  if (isDropped && theirs === undefined) return undefined;
  const isAtomic = (ours ?? theirs) !== undefined && stepsIn(ours).length + stepsIn(theirs).length === 0;
  const merged = isAtomic
    ? undefined
    : isObject(live) && (isDropped || isObject(desired))
      ? mergeMaps(place)
      : mergeLists(place);
  if (merged === undefined) return isDropped ? live : desired;
  return isDropped && Object.keys(merged).length === 0 ? undefined : merged;
}

function mergeMaps({ desired, live, ours, theirs }: Place): JsonObject {
  const keys = new Set([live, desired].flatMap((map) => (isObject(map) ? Object.keys(map) : [])));
  const entries = [...keys].map((key) => {
    const [inDesired, inLive] = [valueAt(desired, [key]), valueAt(live, [key])];
    const owners = { ours: valueAt(ours, [`f:${key}`]), theirs: valueAt(theirs, [`f:${key}`]) };
    const isWithoutFields = `f:${key}` === METADATA && stepsIn(owners.ours).length === 0;
    return [
      key,
      merge({ desired: inDesired, live: inLive, ...owners, ...(isWithoutFields && { ours: undefined }) }),
    ] as const;
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** Undefined for a list without keys. Others' items keep their places. */
function mergeLists({ desired = [], live, ours, theirs }: Place): Json[] | undefined {
  if (!isArray(desired) || !isArray(live)) return undefined;
  const known = [...stepsIn(ours), ...stepsIn(theirs)];
  const names = live.map((item) => stringAt(item, ["name"]));
  if (known.length === 0 && names.includes(undefined)) return undefined;
  const steps = live.map(
    (item, index) =>
      known.find((step) => picksDeclared(step, item)) ??
      (names[index] === undefined
        ? `v:${stringifyJson(item)}`
        : `k:${stringifyJson({ name: names[index] })}`),
  );
  const placeOf = (index: number, item?: Json) => {
    const step = steps[index] ?? "";
    return { desired: item, live: live[index], ours: valueAt(ours, [step]), theirs: valueAt(theirs, [step]) };
  };
  const twins = desired.map((item) => steps.findIndex((step) => picksDeclared(step, item)));
  const items = desired.map((item, index) => merge(placeOf(twins[index] ?? -1, item)) ?? item);
  for (const [index, item] of live.entries()) {
    const place = placeOf(index);
    // An item that we drop goes with what others have set in it, unless the item itself is theirs too.
    const isTheirs = valueAt(place.theirs, ["."]) !== undefined || equalJson(place.theirs, {});
    if (twins.includes(index) || (place.ours !== undefined && !isTheirs)) continue;
    items.splice(index, 0, merge(place) ?? item);
  }
  return items;
}
