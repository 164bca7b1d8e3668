import { arrayAt, type Json, type Resource, stringAt, valueAt } from "@davit/core";
import { observedBy } from "./generation.ts";

export interface Condition {
  readonly type: string;
  readonly status: string;
  readonly reason: string;
  readonly message: string;
  readonly lastUpdateTime: string;
  readonly observedGeneration: number | undefined;
}

export function conditionsOf(live: Resource): Condition[] {
  return conditionsIn(live.status);
}

/** Those of a status, or of a part of one. */
export function conditionsIn(holder: Json | undefined): Condition[] {
  return arrayAt(holder, ["conditions"]).map((condition) => ({
    type: stringAt(condition, ["type"]) ?? "",
    status: statusOf(valueAt(condition, ["status"])),
    reason: stringAt(condition, ["reason"]) ?? "",
    message: stringAt(condition, ["message"]) ?? "",
    lastUpdateTime: stringAt(condition, ["lastUpdateTime"]) ?? "",
    observedGeneration: observedBy(condition),
  }));
}

/** The condition of that type, provided that it has `status` when one is given. */
export function findCondition(live: Resource, type: string, status?: string): Condition | undefined {
  return conditionsOf(live).find(
    (condition) => condition.type === type && (status === undefined || condition.status === status),
  );
}

/** `Ready is False: no such bucket`. */
export function describe(condition: Condition): string {
  return withCause(`${condition.type} is ${condition.status}`, condition);
}

export function withCause(summary: string, condition: Condition | undefined): string {
  const cause = condition?.message || condition?.reason;
  return cause ? `${summary}: ${cause}` : summary;
}

/** Some operators write a boolean, or lower case. */
function statusOf(status: Json | undefined): string {
  if (typeof status === "boolean") return status ? "True" : "False";
  return typeof status === "string" && status !== ""
    ? status.replace(/^(?:t(?=rue$)|f(?=alse$))/, (first) => first.toUpperCase())
    : "Unknown";
}
