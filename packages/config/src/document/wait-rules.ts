import { durationMs, splitApiVersion } from "@davit/core";
import { expressionFault, type WaitRule } from "@davit/status";
import { escapeControls } from "../problems/messages.ts";
import { type Field, mapOf } from "./field.ts";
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

/** As in Flux, the version is ignored, so it may be left out. Without a kind it is for the whole group. */
export const readHealthCheck = mapOf(
  ["apiVersion", "kind", "inProgress", "failed", "current"],
  (fields): WaitRule => {
    const optional = (field: Field) =>
      field.given && field.value !== "" ? readExpression(field) : undefined;
    const apiVersion = fields.apiVersion.text() ?? "";
    const group = /^[^/]*\.[^/]*$|^(?:apps|batch)$/.test(apiVersion)
      ? apiVersion
      : splitApiVersion(apiVersion).group;
    return {
      match: { type: "is", group, kind: (fields.kind.given && fields.kind.text()) || undefined },
      observedGeneration: false,
      conditions: [],
      expressions: {
        inProgress: optional(fields.inProgress),
        failed: optional(fields.failed),
        current: readExpression(fields.current) ?? "",
      },
    };
  },
);

function readExpression(field: Field): string | undefined {
  const expression = typeof field.value === "boolean" ? String(field.value) : field.text();
  const fault = expression === undefined ? undefined : expressionFault(expression);
  if (fault === undefined) return expression;
  return field.report({
    message: `${field.name} is not a valid CEL test: ${escapeControls(fault)}.`,
    hint: "Write an expression over the object's top-level keys, such as status.phase == 'Ready'.",
  });
}
