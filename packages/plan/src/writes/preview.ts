import {
  hasFields,
  isArray,
  isObject,
  type Json,
  type JsonObject,
  type Resource,
  stringAt,
  stringifyJson,
  valueAt,
  withValue,
} from "@davit/core";
import type { Handover } from "../plan.ts";
import { keyFields, membersOf, treeOf } from "./field-set.ts";
import { handOver } from "./handover.ts";

/**
 * What applying `desired` will leave after a handover. A dry-run apply cannot show that, since the handover has
 * not happened, but the server can default and validate this as a dry-run replace.
 */
export function mergeLocally(desired: Resource, live: Resource, handover?: Handover): Resource {
  const [ours, ...others] = handOver(live, handover ?? { managers: [], fields: [] });
  const theirs = treeOf(others.flatMap(({ fieldsV1 }) => membersOf(fieldsV1)));
  const rest = withoutOwn(
    withValue(live, ["metadata", "managedFields"], undefined),
    ours.fieldsV1 ?? {},
    theirs,
  );
  return overlay(rest, desired) as Resource;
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
  return left.length > 0 ? Object.fromEntries(left) : undefined;
}

function picks(step: string, item: Json): boolean {
  return step.startsWith("k:") ? hasFields(item, keyFields(step)) : step === `v:${stringifyJson(item)}`;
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
