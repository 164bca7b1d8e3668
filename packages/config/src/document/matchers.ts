import type { Matcher } from "@davit/core";
import { type Field, mapOf } from "./field.ts";
import { readPlainPath } from "./paths.ts";

/** A list of alternatives, so an empty one matches nothing. */
export function readResourceMatchers(field: Field): Matcher {
  const of = field.list(readMatcher);
  if (!field.given || (Array.isArray(field.value) && field.value.length === 0)) {
    field.report({
      message: `${field.name} is empty, so the rule matches nothing.`,
      hint: "Add a matcher; allMatcher: {} matches everything.",
      warning: true,
    });
  }
  const [only, ...others] = of;
  return only && others.length === 0 ? only : { type: "any", of };
}

function readMatcher(field: Field): Matcher | undefined {
  const choice = field.choice(Object.keys(MATCHERS));
  return choice && MATCHERS[choice[0]]?.(choice[1]);
}

/** An omitted field means empty, not any. */
const textOrEmpty = (field: Field) => (field.given ? field.text() : undefined) ?? "";
const requiredText = (field: Field) => field.text() ?? "";
const texts = (field: Field) => field.list((item) => item.text());

const MATCHERS: Record<string, (field: Field) => Matcher | undefined> = {
  allMatcher: mapOf([], () => ({ type: "is" })),
  anyMatcher: mapOf(["matchers"], ({ matchers }) => ({ type: "any", of: matchers.list(readMatcher) })),
  andMatcher: mapOf(["matchers"], ({ matchers }) => ({ type: "all", of: matchers.list(readMatcher) })),
  notMatcher: mapOf(["matcher"], (fields) => {
    const of = readMatcher(fields.matcher);
    return of && { type: "not", of };
  }),
  apiGroupKindMatcher: mapOf(["apiGroup", "kind"], ({ apiGroup, kind }) => ({
    type: "is",
    group: textOrEmpty(apiGroup),
    kind: requiredText(kind),
  })),
  apiVersionKindMatcher: mapOf(["apiVersion", "kind"], ({ apiVersion, kind }) => ({
    type: "is",
    apiVersion: requiredText(apiVersion),
    kind: requiredText(kind),
  })),
  kindNamespaceNameMatcher: mapOf(["kind", "namespace", "name"], ({ kind, namespace, name }) => ({
    type: "is",
    kind: requiredText(kind),
    namespace: textOrEmpty(namespace),
    name: requiredText(name),
  })),
  hasAnnotationMatcher: mapOf(["keys"], ({ keys }) => ({ type: "annotated", keys: texts(keys) })),
  hasNamespaceMatcher: mapOf(["names"], ({ names }) => {
    const namespaced: Matcher = { type: "not", of: { type: "is", namespace: "" } };
    const of = texts(names).map((namespace): Matcher => ({ type: "is", namespace }));
    return of.length === 0 ? namespaced : { type: "all", of: [namespaced, { type: "any", of }] };
  }),
  emptyFieldMatcher: mapOf(["path"], ({ path }) => ({ type: "empty", path: readPlainPath(path) })),
  customResourceMatcher: mapOf([], () => ({ type: "custom" })),
};
