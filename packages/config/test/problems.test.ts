import { describe, expect, test } from "vitest";
import { defaultPolicy } from "../src/index.ts";
import { ALL, config, embedded, HEADER, lines, object, read } from "./helpers.ts";

const rebaseRule = (fields) => `rebaseRules: [{${ALL}, ${fields}}]`;
const step = (text) => rebaseRule(`type: remove, path: [${text}]`);
const matcher = (text) => `diffMaskRules: [{path: [a], resourceMatchers: [${text}]}]`;
const condition = (fields) => `waitRules: [{${ALL}, conditionMatchers: [{type: Ready, ${fields}}]}]`;

describe("a mistake in a Config is one located problem", () => {
  test.each([
    ["rebaseRule: []", "rebaseRule", "Did you mean rebaseRules?"],
    ["{rebaseRules: [], RebaseRules: []}", "RebaseRules", "twice"],
    ["rebaseRules: {}", "rebaseRules", "must be a list"],
    ["rebaseRules: [text]", "rebaseRules[0]", "must be a map"],
    [rebaseRule("type: remove"), "rebaseRules[0]", "either path or paths"],
    [rebaseRule("type: remove, path: [a], paths: [[a]]"), "rebaseRules[0]", "either path or paths"],
    [rebaseRule("type: remove, paths: [a]"), "rebaseRules[0].paths[0]", "must be a list"],
    [rebaseRule("path: [a]"), "rebaseRules[0].type", "is missing"],
    [rebaseRule("type: cpy, path: [a]"), "rebaseRules[0].type", "Did you mean copy?"],
    [rebaseRule("type: copy, path: [a]"), "rebaseRules[0].sources", "[existing, new]"],
    [
      rebaseRule("type: copy, path: [a], sources: [live]"),
      "rebaseRules[0].sources[0]",
      "new, existing, _current",
    ],
    [step(""), "rebaseRules[0].path", "at least one"],
    [step("0"), "rebaseRules[0].path[0]", "{index: N}"],
    [step("{index: -1}"), "rebaseRules[0].path[0].index", "whole number"],
    [step("{index: 1.5}"), "rebaseRules[0].path[0].index", "whole number"],
    [step("{allIndexes: false}"), "rebaseRules[0].path[0].allIndexes", "must be true"],
    [step("{index: 0, allIndexes: true}"), "rebaseRules[0].path[0]", "exactly one"],
    [step("{regex: '(?=a)'}"), "rebaseRules[0].path[0].regex", "RE2"],
    [step("{where: {}}"), "rebaseRules[0].path[0].where", "{name: app}"],
    [step("{where: {name: [a]}}"), "rebaseRules[0].path[0].where", "{name: app}"],
    [step("a,".repeat(101)), "rebaseRules[0].path", "at most 100"],
    [`diffMaskRules: [{${ALL}, path: [{regex: a}]}]`, "diffMaskRules[0].path[0]", "only rebase rules"],
    [
      matcher("{alMatcher: {}}"),
      "diffMaskRules[0].resourceMatchers[0].alMatcher",
      "Did you mean allMatcher?",
    ],
    [matcher("{allMatcher: null}"), "diffMaskRules[0].resourceMatchers[0]", "exactly one"],
    [matcher("{notMatcher: {}}"), "diffMaskRules[0].resourceMatchers[0].notMatcher.matcher", "is missing"],
    [
      matcher("{allMatcher: {kind: Pod}}"),
      "diffMaskRules[0].resourceMatchers[0].allMatcher.kind",
      "unknown key",
    ],
    [condition("status: true, success: true"), "waitRules[0].conditionMatchers[0].status", "in quotes"],
    [condition("status: a, success: 'true'"), "waitRules[0].conditionMatchers[0].success", "true or false"],
    [
      `changeGroupBindings: [{${ALL}, name: "x-{nme}"}]`,
      "changeGroupBindings[0].name",
      "Did you mean {name}?",
    ],
    [`changeRuleBindings: [{${ALL}, rules: [after db]}]`, "changeRuleBindings[0].rules[0]", "four words"],
    ["minimumRequiredVersion: 0.100.0", "minimumRequiredVersion", "needs kapp 0.100.0"],
    ["minimumRequiredVersion: v0.1.0", "minimumRequiredVersion", "a version such as"],
    [
      rebaseRule("ytt: {overlayContractV1: {}}"),
      'rebaseRules[0].ytt.overlayContractV1["overlay.yml"]',
      "is missing",
    ],
    [
      rebaseRule("type: remove, ytt: {overlayContractV1: {overlay.yml: a}}"),
      "rebaseRules[0]",
      "both ytt and",
    ],
    [
      condition("status: a, success: true, timeout: soon"),
      "waitRules[0].conditionMatchers[0].timeout",
      "a duration",
    ],
    ["additionalLabels: {a: 1}", "additionalLabels.a", "in quotes"],
    ["additionalLabels: {davit.dev/app: x}", "additionalLabels", "davit's own"],
    [`ownershipLabelRules: [{${ALL}}]`, "ownershipLabelRules[0].path", "is missing"],
    [
      `labelScopingRules: [{${ALL}, path: [a], isDefault: 1}]`,
      "labelScopingRules[0].isDefault",
      "true or false",
    ],
    [`templateRules: [{${ALL}}]`, "templateRules[0].affectedResources", "is missing"],
    [
      `diffAgainstExistingFieldExclusionRules: [{${ALL}}]`,
      "diffAgainstExistingFieldExclusionRules[0].path",
      "is missing",
    ],
    [
      `diffAgainstLastAppliedFieldExclusionRules: [{${ALL}}]`,
      "diffAgainstLastAppliedFieldExclusionRules[0].path",
      "is missing",
    ],
    ["preflightRules: [{name: CRDUpgradeSafty}]", "preflightRules[0].name", "Did you mean CRDUpgradeSafety?"],
    [
      "preflightRules: [{name: CRDUpgradeSafety, config: {a: b}}]",
      "preflightRules[0].config.a",
      "unknown key",
    ],
    ["preflightRules: [{name: CRDUpgradeSafety}, {name: CRDUpgradeSafety}]", "preflightRules", "twice"],
  ])("%s", (body, place, words) => {
    const { problems, policy } = read(config(body));
    expect(lines(problems)).toEqual([expect.stringContaining(words)]);
    expect(problems[0]).toMatchObject({ code: "INVALID_CONFIG", source: { file: place } });
    expect(policy).toEqual(defaultPolicy);
  });
});

test.each([
  [rebaseRule("ytt: {overlayContractV1: {overlay.yml: a}}"), "rebaseRules[0].ytt"],
  [`waitRules: [{${ALL}, ytt: {funcContractV1: {resource.star: a}}}]`, "waitRules[0].ytt"],
])("%s is named as a problem only where scripts cannot be run", (body, name) => {
  const { problems, warnings, withoutScripts } = read(config(body));
  expect([...problems, ...warnings]).toEqual([]);
  expect(lines(withoutScripts)).toEqual([expect.stringContaining(`${name}: ${name} needs the program ytt`)]);
});

describe("a rule without effect is a warning", () => {
  test.each([
    ["diffMaskRules: [{path: [a]}]", "matches nothing"],
    [condition("status: a, failure: true"), "never ready"],
    [
      `changeRuleBindings: [{${ALL}, rules: [upsert after deleting old]}]`,
      '"upsert after deleting old" is not honoured',
    ],
  ])("%s", (body, words) => {
    const { problems, warnings } = read(config(body));
    expect([problems, lines(warnings)]).toEqual([[], [expect.stringContaining(words)]]);
  });
});

test.each([
  ["another kind in the Config's API", object({}, { ...HEADER, kind: "Conf" }), "has no kind"],
  ["the label on another kind", object({ labels: { "kapp.k14s.io/config": "" } }), "belongs on a ConfigMap"],
  ["a ConfigMap without the key", embedded(undefined), "belongs on a ConfigMap"],
  ["an empty config.yml", embedded(""), "config.yml"],
  ["broken YAML", embedded("a: 1\na: 2"), "Fix line 2"],
  ["two documents", embedded("a: 1\n---\nb: 2"), "exactly one Config"],
  ["something else in config.yml", embedded("kind: Pod"), "does not hold a Config"],
  [
    "a mistake in config.yml",
    embedded(JSON.stringify({ ...HEADER, x: 1 })),
    'data["config.yml"]: The Config has an unknown key "x"',
  ],
])("%s is a problem", (_, resource, words) => {
  expect(lines(read(resource).problems)).toEqual([expect.stringContaining(words)]);
});

test("every mistake of every Config is found in one pass", () => {
  expect(read(config(rebaseRule("type: x, path: [1, 2]")), config("nonsense: 1")).problems).toHaveLength(4);
});

test("a Config of nothing but mistakes is cut short", () => {
  const { problems } = read(config({ rebaseRules: Array(5000).fill("text") }));
  expect(problems).toHaveLength(51);
  expect(problems.at(-1).message).toBe("This document has more problems.");
});

test("control characters never reach a message", () => {
  const { problems } = read(config({ "\u001b[2J\u009b": 1 }), config(step('{regex: "(\\e"}')));
  expect(problems).toHaveLength(2);
  expect(problems.map(({ message }) => message).join()).not.toMatch(/\p{Cc}/u);
});
