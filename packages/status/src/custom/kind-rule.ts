import { type Resource, stringAt, valueAt } from "@davit/core";
import { conditionsOf, describe } from "../conditions.ts";
import { awaitingController, isBehind, observedBy } from "../generation.ts";
import { type Assessment, failed, paused, progressing, ready } from "../verdict.ts";

/**
 * A condition or a field, with the values for which it holds:
 * - `Ready`, `Synced=False`, `Progressing=False/TimedOut`: a condition's type, its status, and its reason
 * - `@example.com/paused=true`: an annotation or a label, which without a value need only be there
 * - `status.phase=Ready`, `status.error`: a field, which without a value need only be set
 *
 * Types, values and reasons are patterns, such as `Failed|Error`.
 */
type Test = string;

/** How a kind says how it is doing. The first row that applies decides, in the order of these keys. */
export interface KindRule {
  /** It never gets a status, or not this one. */
  readonly static?: (live: Resource) => boolean;
  readonly paused?: readonly Test[];
  /** Only for what its operator will not get over by itself. */
  readonly failed?: readonly Test[];
  readonly waiting?: readonly Test[];
  /** For what the tests cannot say. Without a verdict, `ready` decides. */
  readonly judge?: (live: Resource, generation: number | undefined) => Assessment | undefined;
  /** All must hold. Without any, the conventions decide. */
  readonly ready?: readonly Test[];
  /** It does its work once, so that running it again takes a new object. */
  readonly runsOnce?: true;
}

interface Finding {
  readonly holds: boolean;
  readonly message: string;
  /** The generation that it is about, if it says. */
  readonly generation?: number;
}

const whole = (pattern: string) => new RegExp(`^(?:${pattern})$`);

function find(live: Resource, test: Test): Finding {
  const [subject = "", wanted] = test.split("=");
  if (subject.startsWith("@")) {
    const [{ annotations, labels }, key] = [live.metadata, subject.slice(1)];
    const value = annotations?.[key] ?? labels?.[key];
    return {
      holds: value !== undefined && whole(wanted ?? ".*").test(value),
      message: `it is marked ${key}`,
    };
  }
  if (/^(?:spec|status)\./.test(subject)) {
    const value = valueAt(live, subject.split("."));
    if (value == null || value === "") return { holds: false, message: `waiting for ${subject}` };
    const text = typeof value === "object" ? (stringAt(value, ["message"]) ?? "set") : String(value);
    const cause = subject.startsWith("status") && stringAt(live, ["status", "message"]);
    const holds = wanted === undefined ? value !== false : whole(wanted).test(text);
    return { holds, message: `${subject} is ${text}${cause ? `: ${cause}` : ""}` };
  }
  const [status = "True", reason = ".*"] = wanted?.split("/") ?? [];
  const candidates = conditionsOf(live).filter(({ type }) => whole(subject).test(type));
  const hit = candidates.find((one) => whole(status).test(one.status) && whole(reason).test(one.reason));
  const shown = hit ?? candidates[0];
  const message = shown ? describe(shown) : `waiting for the condition ${subject.split("|")[0]}`;
  return { holds: hit !== undefined, message, generation: shown?.observedGeneration };
}

/** A failure that does not say which generation it is about may be the one that the deploy has come to mend. */
const UNDATED_FAILURE_MS = 30_000;

/** Undefined if the rule leaves it to the conventions. */
export function judgeByKind(
  live: Resource,
  rule: KindRule,
  generation: number | undefined,
): Assessment | undefined {
  if (rule.static?.(live)) return ready("has no status");
  const isCurrent = (finding: Finding) => !isBehind(finding.generation, generation);
  const first = (tests: readonly Test[] = []) =>
    tests.map((test) => find(live, test)).find((finding) => finding.holds && isCurrent(finding));

  // An operator that is told to stop may not even note that it has seen that.
  const stop = first(rule.paused?.filter((test) => /^(?:spec\.|@)/.test(test)));
  if (stop) return paused(stop.message);
  if (isBehind(observedBy(live.status), generation)) return awaitingController();
  const pause = first(rule.paused);
  if (pause) return paused(pause.message);

  const failure = first(rule.failed);
  if (failure) {
    const isDated =
      rule.runsOnce ||
      (generation ?? 1) === 1 ||
      (failure.generation ?? observedBy(live.status)) !== undefined;
    return isDated
      ? failed(failure.message)
      : { ...progressing(failure.message), failsAfterMs: UNDATED_FAILURE_MS };
  }
  const obstacle = first(rule.waiting);
  if (obstacle) return progressing(obstacle.message);
  const verdict = rule.judge?.(live, generation);
  if (verdict || !rule.ready) return verdict;

  const findings = rule.ready.map((test) => find(live, test));
  if (!findings.every(isCurrent)) return awaitingController();
  const unmet = findings.find(({ holds }) => !holds);
  return unmet ? progressing(unmet.message) : ready(findings[0]?.message ?? "exists");
}
