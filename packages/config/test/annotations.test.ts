import { describe, expect, test } from "vitest";
import { defaultPolicy, orderOf, treatmentOf } from "../src/index.ts";
import { ALL, annotated, config, lines, object, read } from "./helpers.ts";

const treated = (annotations) => treatmentOf(annotated(annotations));
const ordered = (annotations, fields) => orderOf(annotated(annotations, fields), defaultPolicy);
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
    for (const value of keeping) expect(treated({ [key]: value }).keep, `${value}`).toBe(key);
    for (const value of releasing) expect(treated({ [key]: value }).keep, `${value}`).toBeUndefined();
  });

  test.each(["davit.dev/keep", "kustomize.toolkit.fluxcd.io/prune"])("%s keeps as a label too", (key) => {
    expect(treatmentOf(object({ labels: { [key]: "disabled" } })).keep).toBe(key);
  });

  test("one tool's false does not cancel another's keep", () => {
    expect(treated({ "davit.dev/keep": "false", "helm.sh/resource-policy": "keep" }).keep).toBe(
      "helm.sh/resource-policy",
    );
  });
});

describe("treatment", () => {
  const [KAPP, FLUX, MLP] = ["kapp.k14s.io", "kustomize.toolkit.fluxcd.io", "mia-platform.eu"];

  test.each([
    ["example.com/other", "true", {}],
    ["davit.dev/recreate", "true", { update: "recreate-if-immutable" }],
    ["davit.dev/recreate", "yes", {}],
    ["davit.dev/wait", "false", { wait: false }],
    ["davit.dev/restart-on-config-change", "true", { restartsWithConfig: true }],
    [`${KAPP}/disable-wait`, "", { wait: false }],
    [`${KAPP}/exists`, "false", { untouched: "external" }],
    [`${KAPP}/noop`, null, { untouched: "ignored" }],
    [`${KAPP}/create-strategy`, "", {}],
    [`${KAPP}/create-strategy`, "fallback-on-update", { adoptsLatecomer: true }],
    [`${KAPP}/create-strategy`, "fallback-on-update-or-noop", { adoptsLatecomer: true }],
    [`${KAPP}/update-strategy`, "", { update: "in-place" }],
    [`${KAPP}/update-strategy`, "fallback-on-replace", { update: "recreate-if-immutable" }],
    [`${KAPP}/update-strategy`, "always-replace", { update: "recreate" }],
    [`${KAPP}/update-strategy`, "skip", { update: "never" }],
    [`${KAPP}/update-strategy`, "constructor", {}],
    [`${KAPP}/versioned`, "", { versioned: true }],
    [`${KAPP}/versioned-keep-original`, "", { keepsOriginal: true }],
    [`${KAPP}/num-versions`, "2", { versionsKept: 2 }],
    [`${KAPP}/renew-duration`, "1h30m", { renewAfterMs: 5_400_000 }],
    [`${KAPP}/apps-v1-deployment-wait-minimum-replicas-available`, "50%", { minimumAvailable: "50%" }],
    ["argocd.argoproj.io/sync-options", "Force=true, Replace=true", { update: "recreate" }],
    ["argocd.argoproj.io/sync-options", "Replace=true", {}],
    ["argocd.argoproj.io/sync-wave", "-2", { wave: -2 }],
    [`${FLUX}/force`, "Enabled", { update: "recreate-if-immutable" }],
    [`${FLUX}/ssa`, "IfNotPresent", { update: "never" }],
    [`${FLUX}/ssa`, "Ignore", { keep: `${FLUX}/ssa`, untouched: "frozen" }],
    [`${FLUX}/reconcile`, "disabled", { keep: `${FLUX}/reconcile`, untouched: "frozen" }],
    ["client.lifecycle.config.k8s.io/mutation", "ignore", { update: "never" }],
    ["config.kubernetes.io/local-config", "true", { leftOut: true }],
    ["config.kubernetes.io/local-config", "false", {}],
    [`${MLP}/deploy`, "once", { update: "never" }],
    [`${MLP}/deploy`, "always", {}],
    [`${MLP}/delete-before-apply`, "true", { update: "recreate" }],
    [`${MLP}/await-completion`, "2m", { wait: true, timeoutMs: 120_000 }],
    [`${MLP}/apply-before-kinds`, "Job, Pod", { beforeKinds: ["Job", "Pod"] }],
  ])("%s: %j gives %j", (key, value, expected) => {
    expect(treated({ [key]: value })).toEqual(expected);
  });

  test.each([
    [{ "davit.dev/recreate": "true" }, { [`${MLP}/deploy`]: "once" }, { update: "never" }],
    [{ "davit.dev/wait": "false" }, { [`${MLP}/await-completion`]: "1s" }, { wait: false }],
    [{ [`${KAPP}/exists`]: "" }, { [`${KAPP}/noop`]: "" }, { untouched: "ignored" }],
  ])("%j with %j gives %j, in either order", (one, other, expected) => {
    expect([treated({ ...one, ...other }), treated({ ...other, ...one })]).toMatchObject([
      expected,
      expected,
    ]);
  });

  test("only some count as labels", () => {
    const labels = { [`${FLUX}/force`]: "enabled", [`${KAPP}/noop`]: "" };
    expect(treatmentOf(object({ labels }))).toEqual({ update: "recreate-if-immutable" });
  });
});

describe("hooks", () => {
  const always = (phase) => ({ hook: { install: phase, upgrade: phase, rollback: phase } });

  test.each([
    ["helm.sh/hook", "pre-install, post-upgrade", { hook: { install: "pre", upgrade: "post" } }],
    ["helm.sh/hook", "post-rollback,pre-rollback", { hook: { rollback: "pre" } }],
    ["helm.sh/hook", "test,post-install", { hook: { install: "post", test: "pre" } }],
    ["helm.sh/hook", "test-success", { leftOut: true, hook: { test: "pre" } }],
    ["helm.sh/hook", "pre-delete", { leftOut: true, hook: { delete: "pre" } }],
    ["helm.sh/hook-weight", "first", { weight: 0 }],
    ["helm.sh/hook", "crd-install", {}],
    ["helm.sh/hook-weight", "-5", { weight: -5 }],
    [
      "helm.sh/hook-delete-policy",
      "before-hook-creation,hook-failed",
      { deleteBefore: true, deleteAfter: ["failed"] },
    ],
    ["argocd.argoproj.io/hook", "PreSync", always("pre")],
    ["argocd.argoproj.io/hook", "Sync,PostSync", always("with")],
    ["argocd.argoproj.io/hook", "Skip", { untouched: "ignored" }],
    ["argocd.argoproj.io/hook-delete-policy", "HookSucceeded", { deleteAfter: ["succeeded"] }],
  ])("%s: %j gives %j", (key, value, expected) => {
    expect(treated({ [key]: value })).toEqual(expected);
  });

  test.each([
    [{}, undefined, undefined],
    [{ "helm.sh/hook-weight": "3" }, undefined, undefined],
    [{ "helm.sh/hook-weight": "3" }, "pre", [-1, 3]],
    [{ "argocd.argoproj.io/sync-wave": "2" }, undefined, [0, 2]],
    [{ "argocd.argoproj.io/sync-wave": "2", "helm.sh/hook-weight": "3" }, "post", [1, 2]],
  ])("%j in phase %s has the stage %j", (annotations, phase, stage) => {
    expect(orderOf(annotated(annotations), defaultPolicy, phase).stage).toEqual(stage);
  });

  test.each([
    ["helm.sh/hook", "pre-install"],
    ["helm.sh/hook", "test"],
    ["argocd.argoproj.io/hook", "Skip"],
    ["config.kubernetes.io/local-config", "true"],
  ])("%s: %j means nothing under a policy without hooks", (key, value) => {
    expect(treatmentOf(annotated({ [key]: value }), { hooks: false })).toEqual({});
  });

  test("a test hook is left out of the app, and named", () => {
    const { manifests, leftOut } = read(annotated({ "helm.sh/hook": "test" }), object({ name: "db" }));
    expect([manifests, leftOut].map((some) => some.map(({ resource }) => resource.metadata.name))).toEqual([
      ["db"],
      ["web"],
    ]);
  });
});

describe("order", () => {
  test("the built-in rules hold unless they are switched off", () => {
    const off = { "kapp.k14s.io/disable-default-change-group-and-rules": "" };
    expect([ordered({}).builtInRules, ordered(off).builtInRules]).toEqual([true, false]);
  });

  test("groups and rules may repeat and hold placeholders", () => {
    const { groups, rules } = ordered({
      "kapp.k14s.io/change-group": "example.com/web",
      "kapp.k14s.io/change-group.own": "{api-group}-{kind}-{namespace}-{name}",
      "kapp.k14s.io/change-rule": "upsert after upserting db-{namespace}",
      "kapp.k14s.io/change-rule.2": "delete before deleting db",
      "kapp.k14s.io/change-rule.3": "delete after upserting db",
    });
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
    expect(orderOf(annotated({ a: "" }), policy)).toMatchObject({
      groups: ["g-web"],
      rules: [{ operation: "apply", position: "before", group: "Deployment" }],
    });
    expect(orderOf(object(), policy)).toMatchObject({ groups: [], rules: [] });
  });

  test.each([
    ["v1", "Namespace", "namespaces namespaces-web"],
    ["v1", "ServiceAccount", "serviceaccount pod-related"],
    ["apiextensions.k8s.io/v1", "CustomResourceDefinition", "crds crds-example.com-Widget"],
    ["rbac.authorization.k8s.io/v1", "ClusterRole", "rbac-roles rbac"],
    ["storage.k8s.io/v1", "StorageClass", "storage-class"],
  ])("%s %s is in kapp's groups %s", (apiVersion, kind, names) => {
    const spec = { group: "example.com", names: { kind: "Widget" } };
    expect(ordered({}, { apiVersion, kind, spec }).groups).toEqual(
      names.split(" ").map((name) => `change-groups.kapp.k14s.io/${name}`),
    );
  });

  test("depends-on names namespaced and cluster-scoped objects", () => {
    expect(
      ordered({ [DEPENDS_ON]: "/namespaces/a/Secret/b, rbac.authorization.k8s.io/ClusterRole/x:y" })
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
    expect(ordered(bad)).toMatchObject({ groups: [], rules: [], dependsOn: [] });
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
    ["kapp.k14s.io/versioned-explicit-ref.a", "name: a", "apiVersion, kind and name"],
    ["kapp.k14s.io/num-versions", "0", "from 1"],
    ["kapp.k14s.io/nonce", "1", 'Use ""'],
    ["kapp.k14s.io/renew-duration", "30d", "with a unit"],
    ["kapp.k14s.io/create-strategy", "update", '"fallback-on-update"'],
    ["kapp.k14s.io/update-strategy", "replace", '"always-replace"'],
    ["kapp.k14s.io/apps-v1-deployment-wait-minimum-replicas-available", "half", "percentage"],
    ["helm.sh/hook", "pre-instal", "Use one of: pre-install"],
    ["argocd.argoproj.io/sync-wave", "1.5", "whole number"],
    ["config.kubernetes.io/apply-time-mutation", "[]", "is not supported"],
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
    ["helm.sh/hook-delete-policy", "hook-succeded", "It is ignored"],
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
