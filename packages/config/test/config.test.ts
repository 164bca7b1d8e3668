import { matches } from "@davit/core";
import { rebase } from "@davit/rebase";
import { describe, expect, test } from "vitest";
import { LABEL_RULES, REFERENCE_RULES } from "../src/built-in/rules.ts";
import { builtInConfig, defaultPolicy, isConfigDocument } from "../src/index.ts";
import { ALL, config, embedded, HEADER, lines, object, read } from "./helpers.ts";

const match = { type: "is" };

function policyOf(...bodies) {
  const { policy, problems, warnings } = read(...bodies.map(config));
  expect(lines([...problems, ...warnings])).toEqual([]);
  return { ...policy, rebaseRules: policy.rebaseRules.slice(defaultPolicy.rebaseRules.length) };
}

describe("documents", () => {
  test("a Config is consumed, and another tool's Config is not", () => {
    const other = object({}, { apiVersion: "config.gatekeeper.sh/v1alpha1", kind: "Config" });
    expect(read(config({}), other).manifests.map(({ resource }) => resource)).toEqual([other]);
    expect([HEADER, other].map(({ apiVersion, kind }) => isConfigDocument(apiVersion, kind))).toEqual([
      true,
      false,
    ]);
  });

  test("no Config gives the default policy", () => {
    expect(read(object()).policy).toEqual(defaultPolicy);
  });

  test("a labelled ConfigMap is read and still deployed", () => {
    const text = JSON.stringify({
      ...HEADER,
      diffMaskRules: [{ resourceMatchers: [{ allMatcher: {} }], path: ["a"] }],
    });
    const { manifests, policy } = read(embedded(text));
    expect(manifests).toHaveLength(1);
    expect(policy.maskRules).toEqual([{ match, path: ["a"] }]);
  });

  test("an embedded Config may use anchors and merges", () => {
    const text = `{apiVersion: ${HEADER.apiVersion}, kind: Config, diffMaskRules: [&a {${ALL}, path: [a]}, {<<: *a, path: [b]}]}`;
    expect(read(embedded(text)).policy.maskRules.map(({ path }) => path)).toEqual([["a"], ["b"]]);
  });

  test("several Configs add up in input order", () => {
    const { maskRules } = policyOf(...["b", "a"].map((key) => `diffMaskRules: [{${ALL}, path: [${key}]}]`));
    expect(maskRules.map(({ path }) => path)).toEqual([["b"], ["a"]]);
  });

  test("keys ignore case, and a minimumRequiredVersion that is met and empty sections have no effect", () => {
    const body = `{minimumRequiredVersion: 0.9.0, templateRules: [], REBASERULES: [{ResourceMatchers: [{allmatcher: {}}], Type: remove, PATH: [A, {Index: 0}]}]}`;
    expect(policyOf(body).rebaseRules).toEqual([{ match, type: "remove", path: ["A", { index: 0 }] }]);
  });
});

describe("sections", () => {
  const waitRule = (fields) => `waitRules: [{${ALL}, ${fields}}]`;
  const references = `affectedResources: {objectReferences: [{${ALL}, path: [a]}, {${ALL}, path: [b], nameKey: id}]}`;

  test.each([
    [
      `ownershipLabelRules: [{${ALL}, path: [a]}]`,
      { labelRules: [{ match, path: ["a"], role: "ownership", isDefault: false }] },
    ],
    [
      `labelScopingRules: [{${ALL}, path: [a], isDefault: true}]`,
      { labelRules: [{ match, path: ["a"], role: "scoping", isDefault: true }] },
    ],
    [
      `templateRules: [{${ALL}, ${references}}]`,
      {
        referenceRules: [
          { target: match, match, path: ["a"], nameKey: "name" },
          { target: match, match, path: ["b"], nameKey: "id" },
        ],
      },
    ],
    [
      `diffAgainstExistingFieldExclusionRules: [{${ALL}, path: [{regex: a}]}]`,
      { omitRules: [{ match, path: [{ regex: "a" }], type: "remove" }] },
    ],
    [`diffAgainstLastAppliedFieldExclusionRules: [{${ALL}, path: [a]}]`, {}],
    [
      "preflightRules: [{name: CRDUpgradeSafety}, {name: PermissionValidation, config: {permissionValidatorResource: SelfSubjectRulesReview}}]",
      { preflight: [{ name: "CRDUpgradeSafety" }, { name: "PermissionValidation", review: "rules" }] },
    ],
    [
      `rebaseRules: [{${ALL}, ytt: {overlayContractV1: {overlay.yml: text}}}]`,
      { rebaseRules: [{ match, type: "script", script: "text" }] },
    ],
    [
      waitRule("ytt: {funcContractV1: {resource.star: text}}"),
      { waitRules: [{ match, observedGeneration: false, conditions: [], script: "text" }] },
    ],
  ])("%s", (body, expected) => {
    expect(policyOf(body)).toEqual({ ...policyOf({}), ...expected });
  });

  test("a condition with a timeout fails late, and may unblock meanwhile", () => {
    const conditions =
      "[{type: A, status: x, timeout: 1m, failure: true, unblockChanges: true}, {type: B, status: x, success: true}]";
    const [rule] = policyOf(waitRule(`conditionMatchers: ${conditions}`)).waitRules;
    expect(rule.conditions.map(({ outcome, afterMs }) => [outcome, afterMs])).toEqual([
      ["unblock", undefined],
      ["failed", 60_000],
      ["ready", undefined],
    ]);
  });

  test("of two additionalLabels, the later wins", () => {
    const { additionalLabels } = policyOf("additionalLabels: {a: x, b: x}", "additionalLabels: {b: z}");
    expect(additionalLabels).toEqual({ a: "x", b: "z" });
  });

  test("the built-in Config reads back as the built-in rules", () => {
    const kinds = [
      "apps/v1 Deployment",
      "apps/v1 StatefulSet",
      "batch/v1 Job",
      "batch/v1 CronJob",
      "v1 Pod",
      "v1 Service",
      "v1 Secret",
      "v1 ConfigMap",
      "kappctrl.k14s.io/v1alpha1 App",
    ];
    const switches = [
      "x/y",
      "kapp.k14s.io/disable-label-scoping",
      "kapp.k14s.io/disable-default-ownership-label-rules",
      "secretgen.carvel.dev/image-pull-secret",
    ];
    const samples = kinds.flatMap((title) => {
      const [apiVersion, kind] = title.split(" ");
      return switches.map((key) => object({ annotations: { [key]: "" } }, { apiVersion, kind }));
    });
    const reach = (matcher) => matcher && samples.map((sample) => Number(matches(matcher, sample))).join("");
    const effectOf = (rules) =>
      rules.map(({ match, target, isDefault: _isDefault, ...rule }) => ({
        ...rule,
        match: reach(match),
        target: reach(target),
      }));

    const policy = policyOf(JSON.parse(JSON.stringify(builtInConfig())));

    expect(effectOf(policy.rebaseRules)).toEqual(effectOf(defaultPolicy.rebaseRules));
    expect(effectOf(policy.labelRules)).toEqual(effectOf(LABEL_RULES.filter(({ neverAdds }) => !neverAdds)));
    expect(effectOf(policy.referenceRules)).toEqual(effectOf(REFERENCE_RULES));
  });

  test("rebaseRules gives one rule for each path, with every kind of step and source", () => {
    const paths = "[[a, {index: 1}, {allIndexes: true}], [{regex: ^x}, {where: {name: app, port: 80}}]]";
    const rule = { match, type: "copy", sources: ["result", "live", "desired"] };
    expect(
      policyOf(`rebaseRules: [{${ALL}, type: copy, sources: [_current, existing, new], paths: ${paths}}]`)
        .rebaseRules,
    ).toEqual([
      { ...rule, path: ["a", { index: 1 }, { allIndexes: true }] },
      { ...rule, path: [{ regex: "^x" }, { where: { name: "app", port: 80 } }] },
    ]);
  });

  test("waitRules gives each condition its outcome", () => {
    const conditions = [
      '{type: Ready, status: "True", success: true, supportsObservedGeneration: true}',
      '{type: Ready, status: "False", failure: true}',
      '{type: Started, status: "True", unblockChanges: true}',
    ];
    expect(
      policyOf(
        `waitRules: [{${ALL}, supportsObservedGeneration: true, conditionMatchers: [${conditions.join()}]}]`,
      ).waitRules,
    ).toEqual([
      {
        match,
        observedGeneration: true,
        conditions: [
          { type: "Ready", status: "True", outcome: "ready", observedGeneration: true },
          { type: "Ready", status: "False", outcome: "failed", observedGeneration: false },
          { type: "Started", status: "True", outcome: "unblock", observedGeneration: false },
        ],
      },
    ]);
  });

  test("ignoreIfCyclical rules give way, and those of later bindings last", () => {
    const binding = (flag) =>
      `changeRuleBindings: [{${ALL}, rules: [upsert after upserting db], ignoreIfCyclical: ${flag}}]`;
    const { ruleBindings } = policyOf(binding(true), binding(false), binding(true));
    expect(ruleBindings.map(({ rules }) => rules[0].priority)).toEqual([0, undefined, 2]);
  });

  test("by default a secretgen placeholder keeps the value that its controller wrote", () => {
    const secret = (value, annotations) =>
      object({ annotations }, { apiVersion: "v1", kind: "Secret", data: { ".dockerconfigjson": value } });
    const result = (annotations) =>
      rebase(secret("e30K", annotations), secret("filled"), defaultPolicy.rebaseRules).data[
        ".dockerconfigjson"
      ];
    const placeholder = { "secretgen.carvel.dev/image-pull-secret": "" };
    const optedOut = { ...placeholder, "kapp.k14s.io/disable-default-secretgen-rebase-rules": "" };
    expect([placeholder, optedOut, {}].map(result)).toEqual(["filled", "e30K", "e30K"]);
  });
});

describe("matchers", () => {
  const objects = {
    web: object({ annotations: { a: "", b: "" } }, { spec: { replicas: 0 } }),
    space: { apiVersion: "v1", kind: "Namespace", metadata: { name: "shop", annotations: { a: "" } } },
    widget: object({ namespace: "ops" }, { apiVersion: "example.com/v1", kind: "Widget", spec: {} }),
  };

  test.each([
    ["{allMatcher: {}}", "web space widget"],
    ["{apiGroupKindMatcher: {apiGroup: apps, kind: Deployment}}", "web"],
    ["{apiGroupKindMatcher: {kind: Deployment}}", ""],
    ['{apiGroupKindMatcher: {apiGroup: "", kind: Namespace}}', "space"],
    ["{apiVersionKindMatcher: {apiVersion: apps/v1, kind: Deployment}}", "web"],
    ["{apiVersionKindMatcher: {apiVersion: apps/v2, kind: Deployment}}", ""],
    ["{kindNamespaceNameMatcher: {kind: Deployment, namespace: shop, name: web}}", "web"],
    ["{kindNamespaceNameMatcher: {kind: Deployment, name: web}}", ""],
    ["{hasAnnotationMatcher: {keys: [a, b]}}", "web"],
    ["{hasNamespaceMatcher: {}}", "web widget"],
    ['{hasNamespaceMatcher: {names: [ops, ""]}}', "widget"],
    ["{emptyFieldMatcher: {path: [spec]}}", "space widget"],
    ["{customResourceMatcher: {}}", "widget"],
    ["{notMatcher: {matcher: {customResourceMatcher: {}}}}", "web space"],
    ["{anyMatcher: {matchers: []}}", ""],
    ["{andMatcher: {matchers: []}}", "web space widget"],
    [
      "{anyMatcher: {matchers: [{customResourceMatcher: {}}, {hasAnnotationMatcher: {keys: [b]}}]}}",
      "web widget",
    ],
    ["{andMatcher: {matchers: [{hasNamespaceMatcher: {}}, {hasAnnotationMatcher: {keys: [a]}}]}}", "web"],
    ["{customResourceMatcher: {}}, {hasAnnotationMatcher: {keys: [b]}}", "web widget"],
  ])("%s matches [%s]", (matchers, expected) => {
    const [rule] = policyOf(`diffMaskRules: [{path: [a], resourceMatchers: [${matchers}]}]`).maskRules;
    expect(
      Object.keys(objects)
        .filter((name) => matches(rule.match, objects[name]))
        .join(" "),
    ).toBe(expected);
  });
});
