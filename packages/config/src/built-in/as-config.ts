import { groupBy, type JsonObject, type Matcher, type PlainStep } from "@davit/core";
import { LABEL_RULES, REBASE_RULES, REFERENCE_RULES } from "./rules.ts";

const SOURCES = { desired: "new", live: "existing", result: "_current" };

/** The built-in rebase, label and reference rules, as a Config document. */
export function builtInConfig(): JsonObject {
  const placed = ({ match, path }: { match: Matcher; path: readonly PlainStep[] }) => ({
    path,
    resourceMatchers: [written(match)],
  });
  const adding = LABEL_RULES.filter(({ neverAdds }) => !neverAdds);
  return {
    apiVersion: "kapp.k14s.io/v1alpha1",
    kind: "Config",
    rebaseRules: REBASE_RULES.flatMap((rule) =>
      rule.type === "copy"
        ? {
            path: rule.path,
            type: rule.type,
            sources: rule.sources.map((source) => SOURCES[source]),
            resourceMatchers: [written(rule.match)],
          }
        : [],
    ),
    ownershipLabelRules: adding.filter(({ role }) => role === "ownership").map(placed),
    labelScopingRules: adding
      .filter(({ role }) => role === "scoping")
      .map((rule) => ({ ...placed(rule), isDefault: true })),
    templateRules: [...groupBy(REFERENCE_RULES, ({ target }) => target)].map(([target, rules]) => ({
      resourceMatchers: [written(target)],
      affectedResources: {
        objectReferences: rules.map((rule) => ({ ...placed(rule), nameKey: rule.nameKey })),
      },
    })),
  };
}

/** Of the `is` matchers, the built-in rules only use those for a group and kind. */
function written(matcher: Matcher): JsonObject {
  switch (matcher.type) {
    case "is":
      return { apiGroupKindMatcher: { apiGroup: matcher.group, kind: matcher.kind } };
    case "any":
    case "all": {
      const [only, ...others] = matcher.of.map(written);
      if (only && others.length === 0) return only;
      return {
        [matcher.type === "any" ? "anyMatcher" : "andMatcher"]: { matchers: matcher.of.map(written) },
      };
    }
    case "not":
      return { notMatcher: { matcher: written(matcher.of) } };
    case "annotated":
      return { hasAnnotationMatcher: { keys: matcher.keys } };
    case "empty":
      return { emptyFieldMatcher: { path: matcher.path } };
    case "custom":
      return { customResourceMatcher: {} };
  }
}
