import type { MaskRule } from "@davit/diff";
import type { RebaseRule, RebaseSource } from "@davit/rebase";
import type { WaitRule } from "@davit/status";
import { groupFault, parseChangeRule } from "./change-rules.ts";
import type { Field } from "./field.ts";
import { readResourceMatchers } from "./matchers.ts";
import { readPath, readPlainPath } from "./paths.ts";
import type { GroupBinding, Policy, RuleBinding } from "./policy.ts";

export function readSections(config: Field): Partial<Policy> {
  const fields = config.map([
    "apiVersion",
    "kind",
    "metadata",
    "minimumRequiredVersion",
    "rebaseRules",
    "waitRules",
    "diffMaskRules",
    "changeGroupBindings",
    "changeRuleBindings",
  ]);
  if (!fields) return {};
  return {
    rebaseRules: fields.rebaseRules.list(readRebaseRules).flat(),
    waitRules: fields.waitRules.list(readWaitRule),
    maskRules: fields.diffMaskRules.list(readMaskRule),
    groupBindings: fields.changeGroupBindings.list(readGroupBinding),
    ruleBindings: fields.changeRuleBindings.list(readRuleBinding),
  };
}

const TYPES = new Map<string, RebaseRule["type"]>([
  ["copy", "copy"],
  ["remove", "remove"],
]);

const SOURCES = new Map<string, RebaseSource>([
  ["new", "desired"],
  ["existing", "live"],
  ["_current", "result"],
]);

/** `paths` is one rule for each path. */
function readRebaseRules(entry: Field): RebaseRule[] {
  const fields = entry.map(["resourceMatchers", "path", "paths", "type", "sources"]);
  if (!fields || entry.isRefused) return [];
  const match = readResourceMatchers(fields.resourceMatchers);
  if (fields.path.given === fields.paths.given) {
    entry.report({
      message: `${entry.name} must have either path or paths.`,
      hint: "Give exactly one of them.",
    });
  }
  const paths = [
    ...(fields.path.given ? [readPath(fields.path)] : []),
    ...(fields.paths.given ? fields.paths.nonEmptyList(readPath, "[[spec, replicas]]") : []),
  ];
  const type = fields.type.oneOf(TYPES);
  if (type !== "copy") return type ? paths.map((path) => ({ match, path, type })) : [];
  const sources = [
    ...new Set(fields.sources.nonEmptyList((source) => source.oneOf(SOURCES), "[existing, new]")),
  ];
  return paths.map((path) => ({ match, path, type, sources }));
}

function readWaitRule(entry: Field): WaitRule | undefined {
  const fields = entry.map(["resourceMatchers", "supportsObservedGeneration", "conditionMatchers"]);
  if (!fields || entry.isRefused) return undefined;
  const conditions = fields.conditionMatchers.list(readCondition).flat();
  if (!conditions.some(({ outcome }) => outcome === "ready")) {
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
    "supportsObservedGeneration",
  ]);
  if (!fields) return [];
  const type = fields.type.text() ?? "";
  const status = fields.status.text() ?? "";
  const observedGeneration = fields.supportsObservedGeneration.flag();
  const outcomes = OUTCOMES.filter(([key]) => fields[key].flag());
  if (outcomes.length === 0) {
    entry.report({
      message: `${entry.name} has no effect.`,
      hint: "Set success, failure or unblockChanges.",
      warning: true,
    });
  }
  return outcomes.map(([, outcome]) => ({ type, status, outcome, observedGeneration }));
}

function readMaskRule(entry: Field): MaskRule | undefined {
  const fields = entry.map(["resourceMatchers", "path"]);
  return fields && { match: readResourceMatchers(fields.resourceMatchers), path: readPlainPath(fields.path) };
}

function readGroupBinding(entry: Field): GroupBinding | undefined {
  const fields = entry.map(["resourceMatchers", "name"]);
  if (!fields) return undefined;
  const match = readResourceMatchers(fields.resourceMatchers);
  const group = fields.name.text();
  if (group === undefined) return undefined;
  const fault = groupFault(group);
  return fault ? fields.name.report(fault) : { match, group };
}

function readRuleBinding(entry: Field): RuleBinding | undefined {
  const fields = entry.map(["resourceMatchers", "rules", "ignoreIfCyclical"]);
  if (!fields) return undefined;
  const optional = fields.ignoreIfCyclical.flag() ? { priority: 0 } : {};
  const rules = fields.rules.list((item) => {
    const text = item.text();
    const { rule, fault } = text === undefined ? {} : parseChangeRule(text);
    if (fault) item.report(fault);
    return rule && { ...rule, ...optional };
  });
  return { match: readResourceMatchers(fields.resourceMatchers), rules };
}
