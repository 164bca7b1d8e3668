import {
  isArray,
  isObject,
  type Json,
  type JsonObject,
  type ManagedFields,
  objectAt,
  type Resource,
  stringAt,
  valueAt,
  withValue,
} from "@davit/core";
import type { Handover } from "../model/change.ts";
import { appliedFields } from "../model/mark.ts";
import { keyFields, membersOf, picks, treeOf } from "./field-set.ts";
import { handOver } from "./handover.ts";

// A dry-run apply cannot show what a handover will remove, since the handover has not happened. These work it out,
// and the server can then default and validate the result as a dry-run replace.

/** The result of a dry-run apply, less what only the earlier owners declared. */
export function afterHandover(applied: Resource, handover: Handover): Resource {
  const declared = appliedFields(applied);
  const earlier = applied.metadata.managedFields?.filter((entry) => entry !== declared);
  const [handed, ...others] = handOver(withValue(applied, MANAGED_FIELDS, earlier), handover);
  return without(applied, handed, declared ? [declared, ...others] : others) as Resource;
}

/** What applying `desired` will leave, where there is no dry-run apply to start from. */
export function mergeLocally(desired: Resource, live: Resource, handover?: Handover): Resource {
  const [ours, ...others] = handOver(live, handover ?? { managers: [], fields: [] });
  return overlay(without(live, ours, others), desired) as Resource;
}

const MANAGED_FIELDS = ["metadata", "managedFields"];

/** An object less the fields that `owner` alone has. */
function without(object: Resource, owner: ManagedFields, others: readonly ManagedFields[]): Json | undefined {
  const theirs = treeOf(others.flatMap(({ fieldsV1 }) => membersOf(fieldsV1)));
  return withoutOwn(withValue(object, MANAGED_FIELDS, undefined), owner.fieldsV1 ?? {}, theirs);
}

function withoutOwn(value: Json | undefined, ours: JsonObject, theirs: Json | undefined): Json | undefined {
  const steps = Object.keys(ours).filter((step) => step !== ".");
  if (steps.length === 0) return theirs === undefined ? undefined : value;
  const descend = (item: Json | undefined, step: string) => {
    const inner = ours[step];
    return isObject(inner) ? withoutOwn(item, inner, valueAt(theirs, [step])) : item;
  };
  if (isArray(value)) {
    return value.flatMap((item): Json[] => {
      const step = steps.find((candidate) => picks(candidate, item));
      if (step === undefined) return [item];
      if (valueAt(theirs, [step]) === undefined) return [];
      return [step.startsWith("k:") ? overlay(descend(item, step), keyFields(step)) : item];
    });
  }
  if (!isObject(value)) return value;
  const left = Object.entries(value)
    .map(([key, item]) => [key, descend(item, `f:${key}`)] as const)
    .filter(([, item]) => item !== undefined);
  return left.length > 0 || (theirs !== undefined && Object.keys(value).length === 0)
    ? Object.fromEntries(left)
    : undefined;
}

function overlay(base: Json | undefined, top: Json): Json {
  if (isObject(base) && isObject(top)) {
    const merged = Object.entries(top).map(
      ([key, item]) => [key, overlay(valueAt(base, [key]), item ?? null)] as const,
    );
    return { ...base, ...Object.fromEntries(merged) };
  }
  const nameOf = (item: Json) => stringAt(item, ["name"]);
  if (!isArray(base) || !isArray(top) || !base.every(nameOf)) return top;
  const twin = (list: readonly Json[], item: Json) => list.find((other) => nameOf(other) === nameOf(item));
  return [...top.map((item) => overlay(twin(base, item), item)), ...base.filter((item) => !twin(top, item))];
}

/** What an apply would leave, for a user who may not ask the server. Values are not normalised, and nothing is defaulted. */
export function guessApplied(desired: Resource, live: Resource): Resource {
  return merge(desired, live, appliedFields(live)?.fieldsV1) as Resource;
}

/** `owned` is our part of the field set at this place. An empty one stands for the whole value. */
function merge(desired: Json | undefined, live: Json | undefined, owned: Json | undefined): Json | undefined {
  const steps = Object.keys(objectAt(owned, []));
  if (desired === undefined && owned === undefined) return live;
  if (owned !== undefined && steps.length === 0) return desired;

  if (isObject(live) && (desired === undefined || isObject(desired))) {
    const entries = [...new Set([...Object.keys(live), ...Object.keys(desired ?? {})])]
      .map(
        (key) =>
          [key, merge(valueAt(desired, [key]), valueAt(live, [key]), valueAt(owned, [`f:${key}`]))] as const,
      )
      .filter(([, value]) => value !== undefined);
    return desired === undefined && entries.length === 0 ? undefined : Object.fromEntries(entries);
  }
  if (!isArray(live) || !isArray(desired) || steps.length === 0) return desired;

  const ownedOf = (item: Json | undefined) =>
    valueAt(owned, [steps.find((step) => picks(step, item ?? null)) ?? ""]);
  const nameOf = (item: Json) => stringAt(item, ["name"]);
  const twins = desired.map((item, index) =>
    nameOf(item) ? live.find((other) => nameOf(other) === nameOf(item)) : live[index],
  );
  return [
    ...desired.map((item, index) => merge(item, twins[index], ownedOf(twins[index])) ?? item),
    ...live.filter((item) => !twins.includes(item) && ownedOf(item) === undefined),
  ];
}
