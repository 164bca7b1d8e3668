import { durationMs } from "@davit/core";
import type { WaitRule } from "@davit/status";
import type { Field } from "./field.ts";
import { readResourceMatchers } from "./matchers.ts";

export function readWaitRule(entry: Field): WaitRule | undefined {
  const fields = entry.map(["resourceMatchers", "supportsObservedGeneration", "conditionMatchers", "ytt"]);
  if (!fields) return undefined;
  const conditions = fields.conditionMatchers.list(readCondition).flat();
  const script = fields.ytt.given ? fields.ytt.script("funcContractV1", "resource.star") : undefined;
  if (!fields.ytt.given && !conditions.some(({ outcome }) => outcome === "ready")) {
    entry.report({
      message: `${entry.name} has no condition for success, so what it matches is never ready.`,
      hint: "Add a condition matcher with success: true.",
      warning: true,
    });
  }
  return {
    match: readResourceMatchers(fields.resourceMatchers),
    observedGeneration: fields.supportsObservedGeneration.flag(),
    conditions,
    ...(script !== undefined && { script }),
  };
}

const OUTCOMES = [
  ["failure", "failed"],
  ["success", "ready"],
  ["unblockChanges", "unblock"],
] as const;

function readCondition(entry: Field): WaitRule["conditions"] {
  const fields = entry.map([
    "type",
    "status",
    "success",
    "failure",
    "unblockChanges",
    "timeout",
    "supportsObservedGeneration",
  ]);
  if (!fields) return [];
  const type = fields.type.text() ?? "";
  const status = fields.status.text() ?? "";
  const observedGeneration = fields.supportsObservedGeneration.flag();
  const outcomes = OUTCOMES.filter(([key]) => fields[key].flag());
  if (fields.timeout.given) {
    const afterMs =
      durationMs(fields.timeout.text() ?? "0") ?? fields.timeout.expected("a duration such as 5m");
    const others = outcomes
      .filter(([key]) => key !== "failure")
      .map(([, outcome]) => ({ type, status, outcome, observedGeneration }));
    return [...others, { type, status, outcome: "failed", observedGeneration, afterMs }];
  }
  if (outcomes.length === 0) {
    entry.report({
      message: `${entry.name} has no effect.`,
      hint: "Set success, failure or unblockChanges.",
      warning: true,
    });
  }
  return outcomes.map(([, outcome]) => ({ type, status, outcome, observedGeneration }));
}
