import {
  arrayAt,
  compareText,
  hasFields,
  isArray,
  isObject,
  type Json,
  kindOf,
  type Resource,
  valueAt,
  withValue,
} from "@davit/core";
import { JOB } from "./kinds.ts";
import { MARK_PATH } from "./mark.ts";
import { digest } from "./writes/fingerprint.ts";

/** Identifies a Job that its TTL will remove, so that its success can be remembered. Others have none. */
export function completionOf(desired: Resource): string | undefined {
  if (kindOf(desired) !== JOB || valueAt(desired, ["spec", "ttlSecondsAfterFinished"]) === undefined)
    return undefined;
  // Neither a formatter nor a move to another member of a group may run it again.
  return digest(sorted(withValue(desired, MARK_PATH, undefined)));
}

function sorted(value: Json | undefined): Json {
  if (isArray(value)) return value.map(sorted);
  if (!isObject(value)) return value ?? null;
  const entries = Object.entries(value).sort(([left], [right]) => compareText(left, right));
  return Object.fromEntries(entries.map(([key, item]) => [key, sorted(item)]));
}

export function jobOutcome(live: Resource): "Complete" | "Failed" | undefined {
  const conditions = kindOf(live) === JOB ? arrayAt(live, ["status", "conditions"]) : [];
  return (["Complete", "Failed"] as const).find((type) =>
    conditions.some((item) => hasFields(item, { type, status: "True" })),
  );
}
