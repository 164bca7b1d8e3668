import { hasFields, isArray, isObject, type Json, type JsonObject, type PathStep } from "@davit/core";
import { matchesKey } from "./regex.ts";

/** What an object has at some path: undefined if nothing. */
export type Value = Json | undefined;

type MapStep = Extract<PathStep, string | { regex: string }>;
export type ListStep = Exclude<PathStep, MapStep>;

export function isMapStep(step: PathStep): step is MapStep {
  return typeof step === "string" || "regex" in step;
}

/** The keys of a map that a step picks. Anything but a map has none. */
export function pickKeys(map: Value, step: MapStep): string[] {
  if (!isObject(map)) return [];
  if (typeof step === "string") return Object.hasOwn(map, step) ? [step] : [];
  return Object.keys(map).filter((key) => matchesKey(step, key));
}

/** The positions in a list that a step picks, ascending. Anything but a list has none. */
export function pickPositions(list: Value, step: ListStep): number[] {
  if (!isArray(list)) return [];
  if ("index" in step) return list[step.index] === undefined ? [] : [step.index];
  const positions = [...list.keys()];
  return "where" in step ? positions.filter((position) => hasFields(list[position], step.where)) : positions;
}

/** A copy of a map with some keys set, or removed where the new value is undefined. */
export function withEntries(map: JsonObject, changes: readonly (readonly [string, Value])[]): JsonObject {
  const entries = new Map([...Object.entries(map), ...changes]);
  return Object.fromEntries([...entries].filter(([, value]) => value !== undefined));
}
