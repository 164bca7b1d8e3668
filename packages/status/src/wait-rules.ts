import type { Matcher, Resource } from "@davit/core";
import { conditionsOf, describe } from "./conditions.ts";
import { awaitingController, isBehind, isUnobserved } from "./generation.ts";
import { failed, progressing, type Readiness, ready } from "./verdict.ts";

/** Judges the objects that it matches by their conditions, in place of the built-in rule. */
export interface WaitRule {
  readonly match: Matcher;
  /** Wait until `status.observedGeneration` is current. */
  readonly observedGeneration: boolean;
  readonly conditions: readonly {
    readonly type: string;
    readonly status: string;
    readonly outcome: "ready" | "failed" | "unblock";
    /** Disregard the condition until its own `observedGeneration` is current. */
    readonly observedGeneration: boolean;
  }[];
}

export function judgeByRule(live: Resource, rule: WaitRule, generation: number | undefined): Readiness {
  if (rule.observedGeneration && isUnobserved(live, generation)) return awaitingController();

  const conditions = conditionsOf(live);
  const hits = rule.conditions.flatMap(({ type, status, outcome, observedGeneration }) =>
    conditions
      .filter((condition) => condition.type === type && condition.status === status)
      .map((condition) => ({
        outcome,
        message: describe(condition),
        stale: observedGeneration && isBehind(condition.observedGeneration ?? 0, generation),
      })),
  );
  const current = (outcome: string) => hits.find((hit) => hit.outcome === outcome && !hit.stale);

  const failure = current("failed");
  if (failure) return failed(failure.message);
  const success = current("ready");
  if (success) return ready(success.message);
  if (hits.some((hit) => hit.stale)) return awaitingController();
  const release = current("unblock");
  if (release) return { ...progressing(release.message), unblocks: true };

  const awaited = rule.conditions.filter(({ outcome }) => outcome === "ready");
  const unmet = conditions.find((condition) => awaited.some(({ type }) => type === condition.type));
  if (unmet) return progressing(describe(unmet));
  const wishes = awaited.map(({ type, status }) => `${type} to be ${status}`).join(" or ");
  return progressing(wishes ? `waiting for ${wishes}` : "its wait rule names no condition for success");
}
