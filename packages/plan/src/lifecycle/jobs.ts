import { arrayAt, hasFields, kindOf, type Resource, valueAt, withValue } from "@davit/core";
import { JOB } from "../model/kinds.ts";
import { MARK_PATH } from "../model/mark.ts";
import { digest, masked, sorted } from "../writes/fingerprint.ts";

/** Identifies a hook, or a Job that its TTL will remove, so that its success can be remembered. Others have none. */
export function completionOf(desired: Resource, { isHook = false } = {}): string | undefined {
  const expires =
    kindOf(desired) === JOB && valueAt(desired, ["spec", "ttlSecondsAfterFinished"]) !== undefined;
  if (!expires && !isHook) return undefined;
  // Neither a formatter nor a move to another member of a group may run it again.
  return digest(sorted(masked(withValue(desired, MARK_PATH, undefined))));
}

export function jobOutcome(live: Resource): "Complete" | "Failed" | undefined {
  const conditions = kindOf(live) === JOB ? arrayAt(live, ["status", "conditions"]) : [];
  return (["Complete", "Failed"] as const).find((type) =>
    conditions.some((item) => hasFields(item, { type, status: "True" })),
  );
}

export function isFinished(live: Resource): "succeeded" | "failed" | undefined {
  const outcome = kindOf(live) === "Pod" ? valueAt(live, ["status", "phase"]) : jobOutcome(live);
  if (outcome === "Complete" || outcome === "Succeeded") return "succeeded";
  return outcome === "Failed" ? "failed" : undefined;
}

/** In `completed`, for a Job that an undo did not bring back. The entry's fingerprint says which manifest it had. */
export const FINISHED = "finished";
