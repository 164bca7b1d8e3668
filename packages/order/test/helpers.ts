import { refKey, refOf } from "@davit/core";
import { orderApplies, orderDeletes } from "../src/index.ts";

const GROUPS = {
  apps: ["Deployment", "StatefulSet", "DaemonSet"],
  batch: ["Job", "CronJob"],
  "rbac.authorization.k8s.io": ["Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding"],
  "apiextensions.k8s.io": ["CustomResourceDefinition"],
  "apiregistration.k8s.io": ["APIService"],
  "admissionregistration.k8s.io": ["ValidatingWebhookConfiguration", "MutatingWebhookConfiguration"],
  "storage.k8s.io": ["StorageClass"],
  "scheduling.k8s.io": ["PriorityClass"],
  "example.com": ["Widget", "Policy"],
  "cert-manager.io": ["Certificate"],
};

/** `node("Deployment shop/web")` or `node("Namespace shop")`. */
export function node(title, { metadata, groups, rules, dependsOn, builtInRules, ...fields } = {}) {
  const [kind, address] = title.split(" ");
  const [name, namespace] = address.split("/").reverse();
  const group = Object.keys(GROUPS).find((key) => GROUPS[key].includes(kind));
  const resource = {
    apiVersion: group ? `${group}/v1` : "v1",
    kind,
    metadata: { name, namespace, ...metadata },
    ...fields,
  };
  return {
    resource,
    groups,
    rules,
    dependsOn: dependsOn?.map((target) => refOf(target.resource)),
    builtInRules,
  };
}

/** `rule("apply after db")`. */
export function rule(text, priority) {
  const [operation, position, group] = text.split(" ");
  return { operation, position, group, priority };
}

export const idOf = ({ resource }) => refKey(refOf(resource));
export const pods = (labels, spec = {}) => ({ spec: { template: { metadata: { labels }, spec } } });
export const service = { namespace: "ops", name: "hook" };

export const crd = (spec = {}) =>
  node("CustomResourceDefinition widgets.example.com", {
    spec: { group: "example.com", names: { kind: "Widget", plural: "widgets" }, ...spec },
  });

export const webhook = (apiGroups = ["example.com"], resources = ["widgets"], operations = ["CREATE"]) =>
  node("ValidatingWebhookConfiguration hook", {
    webhooks: [{ clientConfig: { service }, rules: [{ apiGroups, resources, operations }] }],
  });

export const backend = {
  service: node("Service ops/hook", { spec: { selector: { app: "hook" } } }),
  deployment: node("Deployment ops/hook", pods({ app: "hook", tier: "any" })),
};

/** Gives `waits(later, earlier)`, which follows barriers and other objects. */
export function applying(nodes) {
  const ancestors = new Map();
  for (const { id, after } of orderApplies(nodes)) {
    ancestors.set(id, new Set(after.flatMap((other) => [other, ...ancestors.get(other)])));
  }
  return (later, earlier) => ancestors.get(idOf(later)).has(idOf(earlier));
}

/** Gives the number of an object's wave. */
export function deleting(nodes) {
  const waves = orderDeletes(nodes);
  return (member) => waves.findIndex((wave) => wave.includes(idOf(member)));
}
