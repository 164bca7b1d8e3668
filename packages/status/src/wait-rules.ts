import { isSecret, type Matcher, type Resource, type Scripts } from "@davit/core";
import { evaluate } from "./cel.ts";
import { conditionsOf, describe } from "./conditions.ts";
import { awaitingController, isBehind, isUnobserved, observedBy } from "./generation.ts";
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
    /** For a failure: how long the condition must hold first. */
    readonly afterMs?: number;
  }[];
  /** A ytt function that decides instead of the conditions. */
  readonly script?: string;
  /** CEL that decides instead of the conditions, as in Flux's `healthCheckExprs`. */
  readonly expressions?: { readonly inProgress?: string; readonly failed?: string; readonly current: string };
}

/** What a script rule needs. The times are those of `Date.now`. */
export interface ScriptContext {
  readonly scripts?: Scripts;
  readonly startedAtMs?: number;
  readonly nowMs?: number;
}

export function judgeByRule(
  live: Resource,
  rule: WaitRule,
  generation: number | undefined,
  context: ScriptContext,
): Readiness {
  if (rule.observedGeneration && isUnobserved(live, generation)) return awaitingController();

  if (rule.script !== undefined) return judgeByScript(live, rule.script, context);
  if (rule.expressions) return judgeByExpressions(live, rule.expressions, generation);
  const conditions = conditionsOf(live);
  const hits = rule.conditions.flatMap(({ type, status, outcome, observedGeneration, afterMs }) =>
    conditions
      .filter((condition) => condition.type === type && condition.status === status)
      .map((condition) => ({
        outcome,
        afterMs,
        message: describe(condition),
        stale: observedGeneration && isBehind(condition.observedGeneration ?? 0, generation),
      })),
  );
  const current = (outcome: string) =>
    hits.find((hit) => hit.outcome === outcome && !hit.stale && !hit.afterMs);

  const failure = current("failed");
  if (failure) return failed(failure.message);
  const success = current("ready");
  if (success) return ready(success.message);
  if (hits.some((hit) => hit.stale)) return awaitingController();
  const release = current("unblock");
  const timed = hits.find(({ afterMs }) => afterMs);
  if (timed)
    return { ...progressing(timed.message), unblocks: release !== undefined, failsAfterMs: timed.afterMs };
  if (release) return { ...progressing(release.message), unblocks: true };

  const awaited = rule.conditions.filter(({ outcome }) => outcome === "ready");
  const unmet = conditions.find((condition) => awaited.some(({ type }) => type === condition.type));
  if (unmet) return progressing(describe(unmet));
  const wishes = awaited.map(({ type, status }) => `${type} to be ${status}`).join(" or ");
  return progressing(wishes ? `waiting for ${wishes}` : "its wait rule names no condition for success");
}

const OUTCOMES = [
  ["inProgress", progressing],
  ["failed", failed],
  ["current", ready],
] as const;

/** The first that is true decides. One that cannot be worked out, as for a field that is yet to come, means progress. */
function judgeByExpressions(
  live: Resource,
  expressions: NonNullable<WaitRule["expressions"]>,
  generation: number | undefined,
): Readiness {
  if (isBehind(observedBy(live.status), generation)) return awaitingController();
  for (const [name, verdict] of OUTCOMES) {
    const expression = expressions[name];
    const result = expression !== undefined && evaluate(expression, live);
    const cause = conditionsOf(live).find(({ status, message }) => status === "False" && message);
    if (result === true)
      return verdict(
        `${name} is true: ${expression}${cause && name === "failed" ? `; ${describe(cause)}` : ""}`,
      );
    if (result === "Unknown variable: status") return progressing("it has no status yet");
    // The reason may quote a value.
    if (result !== false)
      return progressing(`${name} cannot be worked out${isSecret(live) ? "" : `: ${result}`}`);
  }
  return progressing(`current is false: ${expressions.current}`);
}

function judgeByScript(live: Resource, script: string, context: ScriptContext): Readiness {
  const { scripts, nowMs = 0, startedAtMs = nowMs } = context;
  if (!scripts) return progressing("its wait rule needs ytt");
  const times = { startTime: Math.floor(startedAtMs / 1000), currentTime: Math.floor(nowMs / 1000) };
  try {
    const { done, successful, message, unblockChanges } = scripts.judge(script, live, times);
    if (!done) return { ...progressing(message || "its wait rule is not done"), unblocks: unblockChanges };
    return successful ? ready(message || "done") : failed(message || "its wait rule says so");
  } catch (error) {
    return failed(error instanceof Error ? error.message : String(error));
  }
}
