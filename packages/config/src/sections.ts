import type { StringMap } from "@davit/core";
import type { MaskRule } from "@davit/diff";
import type { RebaseRule, RebaseSource } from "@davit/rebase";
import { groupFault, parseChangeRule } from "./change-rules.ts";
import type { Field } from "./field.ts";
import { readResourceMatchers } from "./matchers.ts";
import { readPath, readPlainPath } from "./paths.ts";
import type {
  DeletionRule,
  GroupBinding,
  LabelRule,
  Policy,
  PreflightCheck,
  ReferenceRule,
  RuleBinding,
} from "./policy.ts";
import { readWaitRule } from "./wait-section.ts";
import { quote } from "./words.ts";

export const SECTIONS = [
  "minimumRequiredVersion",
  "rebaseRules",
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
    waitRules: fields.waitRules.list(readWaitRule),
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

const TYPES = new Map<string, "copy" | "remove">([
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
  const fields = entry.map(["resourceMatchers", "path", "paths", "type", "sources", "ytt"]);
  if (!fields) return [];
  const match = readResourceMatchers(fields.resourceMatchers);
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
  const type = fields.type.oneOf(TYPES);
  if (type !== "copy") return type ? paths.map((path) => ({ match, path, type })) : [];
  const sources = [
    ...new Set(fields.sources.nonEmptyList((source) => source.oneOf(SOURCES), "[existing, new]")),
  ];
  return paths.map((path) => ({ match, path, type, sources }));
}

function readMaskRule(entry: Field): MaskRule | undefined {
  const fields = entry.map(["resourceMatchers", "path"]);
  return fields && { match: readResourceMatchers(fields.resourceMatchers), path: readPlainPath(fields.path) };
}

const DELETIONS = new Map((["precious", "harmless"] as const).map((name) => [name, name]));

function readDeletionRule(entry: Field): DeletionRule | undefined {
  const fields = entry.map(["resourceMatchers", "deletion"]);
  if (!fields) return undefined;
  const [match, deletion] = [readResourceMatchers(fields.resourceMatchers), fields.deletion.oneOf(DELETIONS)];
  return deletion && { match, deletion };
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

function readOmitRule(entry: Field): RebaseRule | undefined {
  const fields = entry.map(["resourceMatchers", "path"]);
  return (
    fields && {
      match: readResourceMatchers(fields.resourceMatchers),
      path: readPath(fields.path),
      type: "remove",
    }
  );
}

/** They are added last, so one of ours would replace the app's mark. */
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

function readScopingRule(entry: Field): LabelRule | undefined {
  const fields = entry.map(["resourceMatchers", "path", "isDefault"]);
  if (!fields) return undefined;
  const match = readResourceMatchers(fields.resourceMatchers);
  return { match, path: readPlainPath(fields.path), role: "scoping", isDefault: fields.isDefault.flag() };
}

function readTemplateRule(entry: Field): ReferenceRule[] | undefined {
  const fields = entry.map(["resourceMatchers", "affectedResources"]);
  if (!fields) return undefined;
  const target = readResourceMatchers(fields.resourceMatchers);
  return fields.affectedResources.map(["objectReferences"])?.objectReferences.list((item) => {
    const reference = item.map(["resourceMatchers", "path", "nameKey"]);
    if (!reference) return undefined;
    const nameKey = (reference.nameKey.given && reference.nameKey.text()) || "name";
    return {
      target,
      match: readResourceMatchers(reference.resourceMatchers),
      path: readPlainPath(reference.path),
      nameKey,
    };
  });
}

const CHECKS = new Map((["PermissionValidation", "CRDUpgradeSafety"] as const).map((name) => [name, name]));
const REVIEWS = new Map<string, PreflightCheck["review"]>([
  ["SelfSubjectAccessReview", "access"],
  ["SelfSubjectRulesReview", "rules"],
]);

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
