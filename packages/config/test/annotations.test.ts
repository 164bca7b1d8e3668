import { describe, expect, test } from "vitest";
import { defaultPolicy, objectPolicy } from "../src/index.ts";
import { ALL, annotated, config, lines, object, read } from "./helpers.ts";

const policyOf = (annotations, fields) => objectPolicy(annotated(annotations, fields), defaultPolicy);
const DEPENDS_ON = "config.kubernetes.io/depends-on";

describe("keep", () => {
  test.each([
    // key, values that keep, values that do not
    ["davit.dev/keep", ["true", "", "no", "flase", true, null], ["false", " False ", false]],
    ["helm.sh/resource-policy", ["keep", "Keep", "kep"], ["delete"]],
    ["kapp.k14s.io/delete-strategy", ["orphan", "orphn"], [""]],
    ["cli-utils.sigs.k8s.io/on-remove", ["keep"], ["false"]],
    ["client.lifecycle.config.k8s.io/deletion", ["detach"], ["false"]],
    ["kustomize.toolkit.fluxcd.io/prune", ["disabled", "Disabled", "false"], ["enabled"]],
    ["kustomize.toolkit.fluxcd.io/reconcile", ["disabled"], ["enabled"]],
    ["kustomize.toolkit.fluxcd.io/ssa", ["Ignore"], ["Merge", "IfNotPresent"]],
    [
      "argocd.argoproj.io/sync-options",
      ["Prune=false", "Replace=true, Delete=false", "Prune=confirm"],
      ["Prune=true", "PruneLast=true", "Validate=false"],
    ],
  ])("%s", (key, keeping, releasing) => {
    for (const value of keeping) expect(policyOf({ [key]: value }).keep, `${value}`).toBe(key);
    for (const value of releasing) expect(policyOf({ [key]: value }).keep, `${value}`).toBeUndefined();
  });

  test.each(["davit.dev/keep", "kustomize.toolkit.fluxcd.io/prune"])("%s keeps as a label too", (key) => {
    expect(objectPolicy(object({ labels: { [key]: "disabled" } }), defaultPolicy).keep).toBe(key);
  });

  test("one tool's false does not cancel another's keep", () => {
    expect(policyOf({ "davit.dev/keep": "false", "helm.sh/resource-policy": "keep" }).keep).toBe(
      "helm.sh/resource-policy",
    );
  });
});

test.each([
  [{}, { keep: undefined, recreate: false, wait: true, order: { builtInRules: true } }],
  [{ "davit.dev/recreate": "true" }, { recreate: true }],
  [{ "davit.dev/recreate": "yes" }, { recreate: false }],
  [{ "davit.dev/wait": "false" }, { wait: false }],
  [{ "kapp.k14s.io/disable-wait": "" }, { wait: false }],
  [{ "kapp.k14s.io/disable-default-change-group-and-rules": "" }, { order: { builtInRules: false } }],
])("%j gives %j", (annotations, expected) => {
  expect(policyOf(annotations)).toMatchObject(expected);
});

describe("order", () => {
  test("groups and rules may repeat and hold placeholders", () => {
    const { groups, rules } = policyOf({
      "kapp.k14s.io/change-group": "example.com/web",
      "kapp.k14s.io/change-group.own": "{api-group}-{kind}-{namespace}-{name}",
      "kapp.k14s.io/change-rule": "upsert after upserting db-{namespace}",
      "kapp.k14s.io/change-rule.2": "delete before deleting db",
      "kapp.k14s.io/change-rule.3": "delete after upserting db",
    }).order;
    expect(groups).toEqual(["example.com/web", "apps-Deployment-shop-web"]);
    expect(rules).toEqual([
      { operation: "apply", position: "after", group: "db-shop" },
      { operation: "delete", position: "before", group: "db" },
    ]);
  });

  test("bindings reach the objects that they match", () => {
    const only = "resourceMatchers: [{hasAnnotationMatcher: {keys: [a]}}]";
    const { policy } = read(
      config(`changeGroupBindings: [{${only}, name: "g-{name}"}]`),
      config(`changeRuleBindings: [{${only}, rules: ["upsert before upserting {kind}"]}]`),
    );
    expect(objectPolicy(annotated({ a: "" }), policy).order).toMatchObject({
      groups: ["g-web"],
      rules: [{ operation: "apply", position: "before", group: "Deployment" }],
    });
    expect(objectPolicy(object(), policy).order).toMatchObject({ groups: [], rules: [] });
  });

  test.each([
    ["v1", "Namespace", "namespaces namespaces-web"],
    ["v1", "ServiceAccount", "serviceaccount pod-related"],
    ["apiextensions.k8s.io/v1", "CustomResourceDefinition", "crds crds-example.com-Widget"],
    ["rbac.authorization.k8s.io/v1", "ClusterRole", "rbac-roles rbac"],
    ["storage.k8s.io/v1", "StorageClass", "storage-class"],
  ])("%s %s is in kapp's groups %s", (apiVersion, kind, names) => {
    const spec = { group: "example.com", names: { kind: "Widget" } };
    expect(policyOf({}, { apiVersion, kind, spec }).order.groups).toEqual(
      names.split(" ").map((name) => `change-groups.kapp.k14s.io/${name}`),
    );
  });

  test("depends-on names namespaced and cluster-scoped objects", () => {
    expect(
      policyOf({ [DEPENDS_ON]: "/namespaces/a/Secret/b, rbac.authorization.k8s.io/ClusterRole/x:y" }).order
        .dependsOn,
    ).toEqual([
      { group: "", kind: "Secret", namespace: "a", name: "b" },
      { group: "rbac.authorization.k8s.io", kind: "ClusterRole", namespace: "", name: "x:y" },
    ]);
  });

  test("a live object's bad annotations are ignored", () => {
    const bad = {
      "kapp.k14s.io/change-group": "{crd-kind}",
      "kapp.k14s.io/change-rule": "soon",
      [DEPENDS_ON]: "db",
    };
    expect(policyOf(bad).order).toMatchObject({ groups: [], rules: [], dependsOn: [] });
  });
});

describe("in a manifest", () => {
  test.each([
    ["davit.dev/recreate", "yes", '"true" or "false"'],
    ["davit.dev/wait", "no", '"true" or "false"'],
    ["davit.dev/protect", "true", "Use one of: davit.dev/keep"],
    ["kapp.k14s.io/delete-strategy", "keep", '"orphan"'],
    ["kapp.k14s.io/delete-stratgy", "orphan", "Did you mean kapp.k14s.io/delete-strategy?"],
    ["kapp.k14s.io/change-group.a", "two words", "not a valid name"],
    ["kapp.k14s.io/change-rule", "upsert after db", "four words"],
    [DEPENDS_ON, "Deployment/db", "does not name an object"],
    ["kapp.k14s.io/versioned", "", "kapp.k14s.io/versioned is not supported"],
    ["kapp.k14s.io/versioned-explicit-ref.a", "", "versioned-explicit-ref is not supported"],
    ["kapp.k14s.io/exists", "", "kapp.k14s.io/exists is not supported"],
    ["kapp.k14s.io/noop", "", "kapp.k14s.io/noop is not supported"],
    ["kapp.k14s.io/update-strategy", "skip", "kapp.k14s.io/update-strategy is not supported"],
  ])("%s: %j is a problem", (key, value, words) => {
    const { problems } = read(annotated({ [key]: value }));
    expect(lines(problems)).toEqual([expect.stringContaining(words)]);
    expect(problems[0]).toMatchObject({
      source: { file: `metadata.annotations["${key}"]` },
      ref: { name: "web" },
    });
  });

  test.each([
    ["davit.dev/keep", "no", "keeps the object"],
    ["kapp.k14s.io/change-rule", "delete before upserting new", "not honoured"],
    ["kapp.k14s.io/from-the-future", "", "no effect"],
    ["helm.sh/hook", "pre-install", "helm.sh/hook does not change"],
    [DEPENDS_ON, "apps/namespaces/shop/Deployment/db", "not in the input"],
  ])("%s: %j is one warning, however many objects have it", (key, value, words) => {
    const { problems, warnings } = read(
      annotated({ [key]: value }),
      object({ name: "b", annotations: { [key]: value } }),
    );
    expect([problems, lines(warnings)]).toEqual([[], [expect.stringContaining(words)]]);
  });

  test("sound annotations draw no comment", () => {
    const annotations = {
      "davit.dev/keep": "holds customer data",
      "kapp.k14s.io/update-strategy": "",
      "kapp.k14s.io/disable-original": "",
      "kapp.k14s.io/change-group": "in-{namespace}",
      "example.com/keep": "true",
      [DEPENDS_ON]: "apps/namespaces/shop/Deployment/db",
    };
    const { problems, warnings } = read(
      object({ namespace: undefined, annotations }),
      object({ namespace: undefined, name: "db" }),
      object({ name: "a", annotations: { [DEPENDS_ON]: "apps/Deployment/b" } }),
      object({ name: "b" }),
    );
    expect([...problems, ...warnings]).toEqual([]);
  });

  test("a placeholder that comes out empty is a problem", () => {
    const { problems } = read(config(`changeGroupBindings: [{${ALL}, name: "of-{crd-kind}"}]`), object());
    expect(lines(problems)).toEqual([expect.stringContaining("has no {crd-kind}")]);
  });
});
