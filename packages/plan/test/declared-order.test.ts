import { expect, test } from "vitest";
import { planFrom } from "./port-support.ts";
import { object, waitsFor } from "./support.ts";

const GROUP = "kapp.k14s.io/change-group";
const RULE = "kapp.k14s.io/change-rule";
const AFTER_DB = "upsert after upserting example.com/db";

/** These name no namespace, and so get the app's. */
const manifest =
  (title) =>
  (annotations = {}) => {
    const { metadata, ...rest } = object(title);
    return { ...rest, metadata: { name: metadata.name, annotations } };
  };
const [db, settings] = ["Deployment db", "ConfigMap settings"].map(manifest);

const named = (kind, name) => [{ kindNamespaceNameMatcher: { kind, name, namespace: "shop" } }];
const bindings = {
  apiVersion: "kapp.k14s.io/v1alpha1",
  kind: "Config",
  metadata: { name: "" },
  changeGroupBindings: [{ name: "example.com/db", resourceMatchers: named("Deployment", "db") }],
  changeRuleBindings: [{ rules: [AFTER_DB], resourceMatchers: named("ConfigMap", "settings") }],
};

test.for([
  ["change groups", [db({ [GROUP]: "example.com/db" }), settings({ [RULE]: AFTER_DB })]],
  [
    "a rule on the earlier object",
    [db({ [RULE]: "upsert before upserting example.com/late" }), settings({ [GROUP]: "example.com/late" })],
  ],
  [
    "depends-on",
    [db(), settings({ "config.kubernetes.io/depends-on": "apps/namespaces/shop/Deployment/db" })],
  ],
  ["a Config's bindings, which see the app's namespace", [db(), settings(), bindings]],
])("a ConfigMap comes after a Deployment by %s, and other objects do not", async ([, input]) => {
  const plan = await planFrom({ input: [input, "Service other"].flat() });
  expect(waitsFor(plan, "ConfigMap settings", "Deployment db")).toBe(true);
  expect(waitsFor(plan, "Service other", "Deployment db")).toBe(false);
});
