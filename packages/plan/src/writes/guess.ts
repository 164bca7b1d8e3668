import { isArray, isObject, type Json, objectAt, type Resource, stringAt, valueAt } from "@davit/core";
import { appliedFields } from "../model/mark.ts";
import { picks } from "./field-set.ts";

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
