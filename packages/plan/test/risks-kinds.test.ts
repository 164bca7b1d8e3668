import { refOf } from "@davit/core";
import { diff } from "@davit/diff";
import { samples } from "@davit/testkit";
import { expect, test } from "vitest";
import { withRisks } from "../src/internal.ts";

const { deployment, namespace, object } = samples;

function risksOf([make, before, after]) {
  const desired = make(after);
  const change = {
    op: before ? "update" : "create",
    app: "shop",
    ref: refOf(desired),
    desired,
    diff: diff(before && make(before), desired),
    overrides: [],
  };
  const { risks } = withRisks({ action: "deploy", apps: [], changes: [change], warnings: [] });
  return risks.map(({ kind, message }) => `${kind}: ${message}`);
}

const RBAC = "rbac.authorization.k8s.io/v1";
const kind = (apiVersion, name) => (fields) => object(apiVersion, name, "x", fields);
const pod = (spec) =>
  deployment("web", { pod: { containers: [{ name: "web" }], ...spec }, spec: { paused: true } });
const container = (fields) => pod({ containers: [{ name: "web", ...fields }] });
const level = (name) => namespace({ name: "x", labels: { "pod-security.kubernetes.io/enforce": name } });
const account = (annotations) => object("v1", "ServiceAccount", { name: "x", annotations });
const binding = (subjects) =>
  object(RBAC, "RoleBinding", "x", { roleRef: { kind: "Role", name: "r" }, subjects });
const users = ["a", "b", "c"].map((name) => ({ kind: "User", name }));
const nonRoot = { securityContext: { runAsNonRoot: true } };
const seccomp = (type) => ({ securityContext: { seccompProfile: { type } } });

test.each([
  ["rights: pods lose runAsNonRoot: true", [pod, nonRoot, {}]],
  ["rights: pods get runAsNonRoot: false", [pod, nonRoot, { securityContext: { runAsNonRoot: false } }]],
  [
    "rights: pods lose capabilities.drop: ALL",
    [container, { securityContext: { capabilities: { drop: ["ALL"] } } }, {}],
  ],
  ["rights: pods get seccompProfile: Unconfined", [pod, seccomp("RuntimeDefault"), seccomp("Unconfined")]],
  ["rights: pods get hostPort: 22", [container, {}, { ports: [{ containerPort: 22, hostPort: 22 }] }]],
  [
    "rights: pods lose automountServiceAccountToken: false",
    [pod, { automountServiceAccountToken: false }, {}],
  ],
  [
    "rights: automountServiceAccountToken false → (none)",
    [kind("v1", "ServiceAccount"), { automountServiceAccountToken: false }, {}],
  ],
  ["rights: annotation a.io/role-arn (none) → admin", [account, undefined, { "a.io/role-arn": "admin" }]],
  ["rights: label pod-security.kubernetes.io/enforce (none) → privileged", [level, undefined, "privileged"]],
  [
    'rights: aggregationRule (none) → {"clusterRoleSelectors":[{}]}',
    [kind(RBAC, "ClusterRole"), undefined, { aggregationRule: { clusterRoleSelectors: [{}] } }],
  ],
  [
    "rights: new, a token of ServiceAccount/ci that never expires",
    [
      (annotations) =>
        object("v1", "Secret", { name: "x", annotations }, { type: "kubernetes.io/service-account-token" }),
      undefined,
      { "kubernetes.io/service-account.name": "ci" },
    ],
  ],
  [
    "rights: gives Role/r to Group/system:unauthenticated, User/a, User/b and 1 more",
    [binding, [], [...users, { kind: "Group", name: "system:unauthenticated" }]],
  ],
  [
    "exposure: endpoints[0].addresses[0] 10.0.0.1 → 10.0.0.2",
    [
      (ip) => kind("discovery.k8s.io/v1", "EndpointSlice")({ endpoints: [{ addresses: [ip] }] }),
      "10.0.0.1",
      "10.0.0.2",
    ],
  ],
  [
    "webhook: new, for all resources, and requests fail while it is down",
    [
      kind("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration"),
      undefined,
      { webhooks: [{ rules: [{ resources: ["*"] }] }] },
    ],
  ],
])("%s", (expected, change) => expect(risksOf(change)).toEqual([expected]));

test.each([
  [
    "a limit moves from the pod to its container",
    [pod, nonRoot, { containers: [{ name: "web", ...nonRoot }] }],
  ],
  ["a confined sidecar goes", [pod, { containers: [{ name: "web" }, { name: "proxy", ...nonRoot }] }, {}]],
  ["pod security is raised", [level, "privileged", "baseline"]],
  ["a new Namespace has pod security", [level, undefined, "baseline"]],
])("no risk: %s", (_what, change) => expect(risksOf(change)).toEqual([]));

test("many changes of one sort do not hide another", () => {
  const env = (value) => Array.from({ length: 10 }, (_, index) => ({ name: `E${index}`, value }));
  const web = (memory) =>
    deployment("web", {
      pod: { containers: [{ name: "web", env: env(memory), resources: { limits: { memory } } }] },
    });
  expect(risksOf([web, "4Gi", "4Mi"])).toEqual([expect.stringContaining("limits.memory 4Gi → 4Mi")]);
});

test.each([
  [["delete", "exposure"], "networking.k8s.io", "NetworkPolicy", false],
  [["delete", "webhook"], "admissionregistration.k8s.io", "ValidatingAdmissionPolicyBinding", false],
  [["delete"], "networking.k8s.io", "Ingress", false],
  [["delete"], "networking.k8s.io", "NetworkPolicy", true],
])("the risks are %j for a delete in %s of a %s, where its app going is %s", (kinds, group, name, remove) => {
  const { risks } = withRisks({
    apps: [{ record: { app: { name: "shop" }, entries: [] }, remove }],
    changes: [{ op: "delete", app: "shop", ref: { group, kind: name, namespace: "", name: "x" } }],
    warnings: [],
  });
  expect(risks.map((risk) => risk.kind)).toEqual(kinds);
});
