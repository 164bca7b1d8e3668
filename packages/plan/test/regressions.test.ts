import { withValue } from "@davit/core";
import { describe, expect, test } from "vitest";
import { hasChanges, makePlan } from "../src/index.ts";
import {
  appId,
  changeOf,
  codesOf,
  entry,
  invalid,
  object,
  ops,
  ours,
  planOf,
  print,
  problemsOf,
  refused,
  times,
  waitsFor,
  wavesOf,
  worldOf,
} from "./support.ts";

describe("a group never deletes what it deploys", () => {
  const group = appId("platform.test-test");
  const [first, second] = ["ConfigMap dockerfile-subdir", "ConfigMap subdir"];
  const deployed = (title) => ({ input: [title], has: [title] });

  test("the first run creates the members in order", () => {
    const plan = planOf({
      group,
      members: { "dockerfile-subdir": { input: [first] }, subdir: { input: [second] } },
    });
    expect(plan.changes.map(print)).toEqual([`create ${first}`, `create ${second}`]);
    expect([waitsFor(plan, second, first), waitsFor(plan, first, second)]).toEqual([true, false]);
    expect(plan.apps.map(({ remove }) => remove)).toEqual([false, false]);
  });

  test("the second run changes nothing", () => {
    const plan = planOf({
      group,
      members: { "dockerfile-subdir": deployed(first), subdir: deployed(second) },
    });
    expect([hasChanges(plan), plan.waves]).toEqual([false, []]);
  });

  test("only the member whose folder is gone is deleted", () => {
    const plan = planOf({
      group,
      members: { "dockerfile-subdir": { has: [first] }, subdir: deployed(second) },
    });
    expect(wavesOf(plan)).toEqual([[first]]);
    expect(plan.apps.map(({ remove }) => remove)).toEqual([true, false]);
  });
});

describe("a rebase path that ends in an index", () => {
  const title = "ServiceAccount staging/builder";
  const account = (...names) => object(title, { secrets: names.map((name) => ({ name })) });
  const config = {
    apiVersion: "kapp.k14s.io/v1alpha1",
    kind: "Config",
    metadata: { name: "" },
    rebaseRules: [
      {
        paths: [["secrets", { index: 1 }]],
        type: "copy",
        sources: ["existing", "new"],
        resourceMatchers: [
          { kindNamespaceNameMatcher: { kind: "ServiceAccount", name: "builder", namespace: "staging" } },
        ],
      },
    ],
  };

  test.each([[["first", "second"]], [["first"]]])(
    "keeps the cluster's item when the input lists %j",
    (names) => {
      const has = [ours(account("first", "made-in-cluster"))];
      expect(ops({ input: [account(...names), config], has })).toEqual([`unchanged ${title}`]);
    },
  );

  test.each([
    ["shorter", [{ name: "first" }]],
    ["missing", undefined],
    ["of another shape", { name: "first" }],
  ])("falls back to the input when the live list is %s", (_, secrets) => {
    const has = [ours(withValue(account(), ["secrets"], secrets))];
    const desired = account("first", "second");
    expect(changeOf({ input: [desired, config], has }, title).rebased.secrets).toEqual(desired.secrets);
  });
});

describe("lost input prunes nothing", () => {
  const has = times(20, (index) => `ConfigMap c${index}`);

  test("no objects at all are refused, even for an app that has none yet", () => {
    expect(codesOf({ input: [], has })).toEqual(["EMPTY_INPUT"]);
    expect(codesOf({ input: [] })).toEqual(["EMPTY_INPUT"]);
  });

  test("a blank file beside good ones is refused by name", () => {
    expect(problemsOf({ input: has.slice(1), has, blank: ["c0.yaml"] })).toMatchObject([
      { code: "EMPTY_INPUT", source: { file: "c0.yaml" } },
    ]);
  });

  test("a pipe cut after 2 of 20 objects is a mass delete", () => {
    expect(planOf({ input: has.slice(0, 2), has }).massDelete).toEqual({ count: 18, recorded: 20 });
  });

  test("a manifest that is not understood is not taken for a dropped one", () => {
    const typo = { ...object(has[0]), kind: "ConfigMpa" };
    expect(codesOf({ input: [typo, ...has.slice(1)], has })).toEqual(["UNKNOWN_KIND"]);
  });

  test("the old names stay if a renamed object is invalid", () => {
    const answers = { "ConfigMap new": refused(invalid(["Invalid", "data", "a valid config key must…"])) };
    expect(codesOf({ input: ["ConfigMap new", ...has.slice(1)], has, answers })).toEqual(["REJECTED"]);
  });

  test("an input that was not tried is an error, not a prune", () => {
    const world = worldOf({ input: has, has });
    expect(codesOf(() => makePlan({ ...world, tried: world.tried.slice(1) }))).toEqual(["INTERNAL"]);
  });
});

describe("a forced apply does not take an error for immutability", () => {
  const service = object("Service web", { spec: { type: "ClusterIPSS" } });
  const answers = {
    "Service web": refused(invalid(["NotSupported", "spec.type", 'Unsupported value: "ClusterIPSS"'])),
  };

  test.each([
    ["exists", { has: ["Service web"] }],
    ["is gone", { record: [entry(ours("Service web"))] }],
  ])("a mistyped Service that %s shows the server's error", (_, world) => {
    expect(problemsOf({ input: [service], recreate: true, answers, ...world })).toMatchObject([
      {
        code: "REJECTED",
        field: ["spec", "type"],
        message: expect.stringMatching(/is invalid.*ClusterIPSS/),
      },
    ]);
  });

  test("a new selector together with replicas: -1 shows the real error", () => {
    const both = invalid(
      ["Invalid", "spec.selector", "Invalid value: {…}: field is immutable"],
      ["Invalid", "spec.replicas", "Invalid value: -1: must be greater than or equal to 0"],
    );
    const input = ["Deployment web"];
    expect(
      problemsOf({ input, has: input, recreate: true, answers: { [input[0]]: refused(both) } }),
    ).toMatchObject([
      { code: "REJECTED" },
      { code: "REJECTED", message: expect.stringContaining("spec.replicas") },
    ]);
  });
});
