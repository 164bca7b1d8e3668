import { orderApplies } from "@davit/order";
import { rebase } from "@davit/rebase";
import { expect, test } from "vitest";
import { orderOf } from "../src/index.ts";
import { annotated, config, lines, object, read } from "./helpers.ts";

test("a Config whose path ends in a list index keeps the item made in the cluster", () => {
  const { policy, problems } = read(
    config(`
      rebaseRules:
        - paths: [[secrets, {index: 1}]]
          type: copy
          sources: [existing, new]
          resourceMatchers:
            - kindNamespaceNameMatcher: {kind: ServiceAccount, name: builder, namespace: staging}`),
  );
  const account = (...names) =>
    object(
      { name: "builder", namespace: "staging" },
      { apiVersion: "v1", kind: "ServiceAccount", secrets: names.map((name) => ({ name })) },
    );
  const live = account("first", "made-in-cluster");
  expect(problems).toEqual([]);
  expect(rebase(account("first", "second"), live, policy.rebaseRules)).toEqual(live);
  expect(rebase(account("first"), live, policy.rebaseRules)).toEqual(live);
});

test.each([
  "davit.dev/kep",
  "davit.dev/Keep",
  "davit.io/keep",
  "davit/keep",
  "davit.dev.keep",
  "david.dev/keep",
])("a keep mistyped as %s stops the run", (key) => {
  expect(lines(read(annotated({ [key]: "true" })).problems)).toEqual([
    expect.stringContaining("Did you mean davit.dev/keep?"),
  ]);
});

test("a keep written as a label stops the run", () => {
  expect(lines(read(object({ labels: { "davit.dev/keep": "true" } })).problems)).toEqual([
    expect.stringContaining("not a label"),
  ]);
});

test("a rule against one of kapp's built-in groups wins over the inferred order", () => {
  const job = annotated({
    "kapp.k14s.io/change-rule": "upsert before upserting change-groups.kapp.k14s.io/pod-related",
  });
  const { manifests, policy } = read(object({}, { apiVersion: "v1", kind: "ConfigMap" }), job);
  expect(orderApplies(manifests.map(({ resource }) => orderOf(resource, policy)))).toEqual([
    { id: "apps/Deployment/shop/web", after: [] },
    { id: "/ConfigMap/shop/web", after: ["apps/Deployment/shop/web"] },
  ]);
});
