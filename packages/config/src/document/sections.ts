import type { Matcher, StringMap } from "@davit/core";
import type { RebaseRule } from "@davit/rebase";
import { groupFault, parseChangeRule } from "../annotations/change-rules.ts";
import type { LabelRule, Policy, PreflightCheck } from "../policy.ts";
import { quote } from "../problems/messages.ts";
import { type Field, mapOf } from "./field.ts";
import { readResourceMatchers } from "./matchers.ts";
import { readPath, readPlainPath } from "./paths.ts";
import { readHealthCheck, readWaitRule } from "./wait-rules.ts";

export const SECTIONS = [
  "minimumRequiredVersion",
  "rebaseRules",
  "healthCheckExprs",
  "waitRules",
  "diffMaskRules",
  "deletionRules",
  "changeGroupBindings",
  "changeRuleBindings",
  "ownershipLabelRules",
  "labelScopingRules",
  "additionalLabels",
  "templateRules",
  "diffAgainstLastAppliedFieldExclusionRules",
  "diffAgainstExistingFieldExclusionRules",
  "preflightRules",
] as const;

export function readSections(config: Field): Partial<Policy> {
  const fields = config.map(["apiVersion", "kind", "metadata", ...SECTIONS]);
  if (!fields) return {};
  checkVersion(fields.minimumRequiredVersion);
  // Only checked: server-side apply keeps no copy of the last manifest to compare with.
  fields.diffAgainstLastAppliedFieldExclusionRules.list(readOmitRule);
  return {
    rebaseRules: fields.rebaseRules.list(readRebaseRules).flat(),
    waitRules: [
      ...kindsFirst(fields.healthCheckExprs.list(readHealthCheck)),
      ...fields.waitRules.list(readWaitRule),
    ],
    maskRules: fields.diffMaskRules.list(readMaskRule),
    deletionRules: fields.deletionRules.list(readDeletionRule),
    groupBindings: fields.changeGroupBindings.list(readGroupBinding),
    ruleBindings: fields.changeRuleBindings.list(readRuleBinding),
    omitRules: fields.diffAgainstExistingFieldExclusionRules.list(readOmitRule),
    labelRules: [
      ...fields.ownershipLabelRules.list(readOwnershipRule),
      ...fields.labelScopingRules.list(readScopingRule),
    ],
    additionalLabels: readLabels(fields.additionalLabels),
    referenceRules: fields.templateRules.list(readTemplateRule).flat(),
    preflight: readPreflightRules(fields.preflightRules),
  };
}

/** A check for a kind comes before one for its whole group, wherever it stands. */
function kindsFirst(checks: Policy["waitRules"]): Policy["waitRules"] {
  const rank = ({ match }: (typeof checks)[number]) => Number(!("kind" in match && match.kind));
  return checks.toSorted((left, right) => rank(left) - rank(right));
}

/** A reader for a rule that has `resourceMatchers` and these keys. */
function ruleOf<Key extends string, Rule>(
  keys: readonly Key[],
  build: (match: Matcher, fields: Record<Key, Field>, entry: Field) => Rule | undefined,
) {
  return mapOf(["resourceMatchers", ...keys], (fields, entry) =>
    build(readResourceMatchers(fields.resourceMatchers), fields, entry),
  );
}

const SOURCES = { new: "desired", existing: "live", _current: "result" } as const;
const REBASE_KEYS = ["path", "paths", "type", "sources", "ytt"] as const;

/** `paths` is one rule for each path. */
const readRebaseRules = ruleOf(REBASE_KEYS, (match, fields, entry): RebaseRule[] => {
  if (fields.ytt.given) {
    if ([fields.path, fields.paths, fields.type, fields.sources].some(({ given }) => given)) {
      entry.report({ message: `${entry.name} has both ytt and a path rule.`, hint: "Make two rules of it." });
    }
    const script = fields.ytt.script("overlayContractV1", "overlay.yml");
    return script === undefined ? [] : [{ match, type: "script", script }];
  }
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
  const type = fields.type.oneOf({ copy: "copy", remove: "remove" } as const);
  if (type !== "copy") return type ? paths.map((path) => ({ match, path, type })) : [];
  const sources = [
    ...new Set(fields.sources.nonEmptyList((source) => source.oneOf(SOURCES), "[existing, new]")),
  ];
  return paths.map((path) => ({ match, path, type, sources }));
});

const readMaskRule = ruleOf(["path"], (match, { path }) => ({ match, path: readPlainPath(path) }));

const readOmitRule = ruleOf(
  ["path"],
  (match, { path }): RebaseRule => ({ match, path: readPath(path), type: "remove" }),
);

const readDeletionRule = ruleOf(["deletion"], (match, fields) => {
  const deletion = fields.deletion.oneOf({ precious: "precious", harmless: "harmless" } as const);
  return deletion && { match, deletion };
});

const readGroupBinding = ruleOf(["name"], (match, { name }) => {
  const group = name.text();
  if (group === undefined) return undefined;
  const fault = groupFault(group);
  return fault ? name.report(fault) : { match, group };
});

const readRuleBinding = mapOf(["resourceMatchers", "rules", "ignoreIfCyclical"], (fields) => {
  const optional = fields.ignoreIfCyclical.flag() ? { priority: 0 } : {};
  const rules = fields.rules.list((item) => {
    const text = item.text();
    const { rule, fault } = text === undefined ? {} : parseChangeRule(text);
    if (fault) item.report(fault);
    return rule && { ...rule, ...optional };
  });
  return { match: readResourceMatchers(fields.resourceMatchers), rules };
});

/** These labels are added last, so a `davit.dev/` key would overwrite the label that says which app owns the object. */
function readLabels(field: Field): StringMap {
  const labels = field.texts();
  for (const key of Object.keys(labels).filter((name) => name.startsWith("davit.dev/")))
    field.report({ message: `${field.name} has ${quote(key)}, which is davit's own.`, hint: "Remove it." });
  return labels;
}

function readOwnershipRule(entry: Field): LabelRule | undefined {
  const rule = readMaskRule(entry);
  return rule && { ...rule, role: "ownership", isDefault: false };
}

const readScopingRule = ruleOf(["path", "isDefault"], (match, { path, isDefault }): LabelRule => {
  return { match, path: readPlainPath(path), role: "scoping", isDefault: isDefault.flag() };
});

const readObjectReference = mapOf(["resourceMatchers", "path", "nameKey"], (fields) => {
  const nameKey = (fields.nameKey.given && fields.nameKey.text()) || "name";
  return { match: readResourceMatchers(fields.resourceMatchers), path: readPlainPath(fields.path), nameKey };
});

const readTemplateRule = ruleOf(["affectedResources"], (target, { affectedResources }) => {
  const references = affectedResources.map(["objectReferences"])?.objectReferences.list(readObjectReference);
  return references?.map((reference) => ({ target, ...reference }));
});

const CHECKS = {
  PermissionValidation: "PermissionValidation",
  CRDUpgradeSafety: "CRDUpgradeSafety",
} as const;
const REVIEWS = { SelfSubjectAccessReview: "access", SelfSubjectRulesReview: "rules" } as const;

function readPreflightRules(field: Field): PreflightCheck[] {
  const checks = field.list(readPreflightRule);
  const repeated = checks.find(({ name }, index) => checks.findIndex((first) => first.name === name) < index);
  if (repeated) field.report({ message: `${field.name} has ${repeated.name} twice.`, hint: "Remove one." });
  return checks;
}

function readPreflightRule(entry: Field): PreflightCheck | undefined {
  const fields = entry.map(["name", "config"]);
  const name = fields?.name.oneOf(CHECKS);
  if (!fields?.config.given || name === undefined) return name && { name };
  const review = fields.config.map(
    name === "PermissionValidation" ? ["permissionValidatorResource"] : [],
  )?.permissionValidatorResource;
  return { name, review: review?.given ? review.oneOf(REVIEWS) : undefined };
}

/** The release of kapp whose command line and Config davit stands in for. */
export const KAPP_VERSION = "0.64.0";

function checkVersion(field: Field): void {
  const text = field.given ? field.text() : undefined;
  if (!text) return;
  const [version] = /^\d+(?:\.\d+){0,2}(?=$|[-+])/.exec(text) ?? [];
  if (version === undefined) return field.expected('a version such as "0.60.0"');
  if (version.localeCompare(KAPP_VERSION, "en", { numeric: true }) <= 0) return;
  field.report({
    message: `The Config needs kapp ${version}, and davit stands in for ${KAPP_VERSION}.`,
    hint: "Lower minimumRequiredVersion: a key that davit does not know is refused anyway.",
  });
}
