import { expect, test } from "vitest";
import { object, ops, ownedBy, problemsOf, theirs, widgetCrd } from "./support.ts";

const ACCOUNTS = ["builder", "deployer"].flatMap((name) => {
  const account = theirs(`ServiceAccount ops/${name}`);
  return [account, theirs(`Secret ops/${name}-dockercfg-x`, ownedBy(account))];
});
const REST = [
  "RoleBinding ops/system:image-pullers",
  "RoleBinding ops/system:image-builders",
  "RoleBinding ops/system:deployers",
  "ConfigMap ops/openshift-service-ca.crt",
  "ConfigMap ops/istio-ca-crl",
].map((title) => theirs(title));

test.for([
  ["does not hold a Namespace for what it puts there", [...ACCOUNTS, ...REST], "delete Namespace ops"],
  [
    "does for anything else",
    [...ACCOUNTS, ...REST, theirs("ServiceAccount ops/mine")],
    "hold Namespace ops: contents",
  ],
  [
    "is the only place where a ServiceAccount named builder is nobody's",
    ACCOUNTS,
    "hold Namespace ops: contents",
  ],
])("OpenShift %s", ([, live, op]) => {
  expect(ops({ input: ["ConfigMap a"], has: ["ConfigMap a", "Namespace ops"], live })).toContain(op);
});

test("OpenShift has Projects, which are refused with the advice to use a Namespace", () => {
  const { spec } = widgetCrd({
    group: "project.openshift.io",
    scope: "Cluster",
    names: { kind: "Project", plural: "projects" },
  });
  const definition = object("CustomResourceDefinition projects.project.openshift.io", { spec });
  const project = { apiVersion: "project.openshift.io/v1", kind: "Project", metadata: { name: "shop" } };
  expect(problemsOf({ input: [definition, project] })[0].hint).toContain("Use a Namespace");
});
