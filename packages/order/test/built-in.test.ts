import { describe, expect, test } from "vitest";
import { orderApplies, orderDeletes } from "../src/index.ts";
import { applying, backend, crd, deleting, idOf, node, pods, service, webhook } from "./helpers.ts";

const web = node("Deployment shop/web");
const widget = node("Widget shop/w");
const claim = node("PersistentVolumeClaim shop/data");
const volumes = [{ persistentVolumeClaim: { claimName: "data" } }];
const apiService = node("APIService v1.example.com", { spec: { group: "example.com", service } });
const token = node("Secret shop/token", {
  metadata: { annotations: { "kubernetes.io/service-account.name": "web" } },
});
const title = (pair) => [pair.slice(0, 2).map(idOf).join(" and "), ...pair];

describe("applied in this order and deleted in reverse", () => {
  const prerequisites = [
    "ConfigMap shop/a",
    "Secret shop/a",
    "ServiceAccount shop/a",
    "ResourceQuota shop/a",
    "LimitRange shop/a",
    "Role other/a",
    "ClusterRoleBinding a",
    "PriorityClass a",
    "StorageClass a",
  ].map((name) => node(name));

  test.each(
    [
      [node("Namespace shop"), web],
      [crd(), widget],
      [node("ClusterRole a"), node("RoleBinding shop/a")],
      ...prerequisites.flatMap((first) => [
        [first, web],
        [first, widget],
      ]),
      [node("Secret shop/a"), node("Widget cluster-wide")],
      [node("ServiceAccount shop/web"), token],
      [node("PersistentVolume a"), claim],
      [claim, node("Deployment shop/db", pods({}, { volumes }))],
      [claim, node("CronJob shop/db", { spec: { jobTemplate: pods({}, { volumes }) } })],
      [claim, node("Widget shop/db", { spec: { deep: { volumes } } })],
      [
        node("PersistentVolumeClaim shop/data-db-0"),
        node("StatefulSet shop/db", { spec: { volumeClaimTemplates: [{ metadata: { name: "data" } }] } }),
      ],
      [apiService, widget],
      [backend.service, apiService],
      [backend.deployment, apiService, backend.service],
      [backend.deployment, webhook(), backend.service],
      [backend.service, widget, crd({ conversion: { webhook: { clientConfig: { service } } } })],
    ].map(title),
  )("%s", (_, first, second, ...others) => {
    const nodes = [second, first, ...others];
    expect(applying(nodes)(second, first)).toBe(true);
    const wave = deleting(nodes);
    expect(wave(second)).toBeLessThan(wave(first));
  });
});

describe("applied side by side", () => {
  test.each(
    [
      [node("Namespace other"), web],
      [node("ConfigMap other/a"), web],
      [node("Service shop/web"), web],
      [node("Job shop/migrate"), web],
      [claim, node("Deployment shop/provisioner")],
      [claim, widget],
      [crd(), node("Policy shop/p")],
      [backend.deployment, widget, crd(), backend.service],
      [backend.deployment, webhook(), node("Service ops/hook")],
      [node("Deployment shop/hook", pods({ app: "hook" })), webhook(), backend.service],
      [node("Deployment ops/other", pods({ app: "other" })), webhook(), backend.service],
    ].map(title),
  )("%s", (_, one, another, ...others) => {
    const waits = applying([one, another, ...others]);
    expect([waits(one, another), waits(another, one)]).toEqual([false, false]);
  });
});

describe("a custom resource and a webhook", () => {
  test.each([
    ["waits if its plural is named", webhook(), widget, true],
    ["waits if its whole group is named", webhook(["example.com"], ["*/*"]), widget, true],
    [
      "waits by a guessed plural where the app has no CRD",
      webhook(["example.com"], ["policies"]),
      node("Policy p"),
      true,
    ],
    ["does not wait for another kind's", webhook(["example.com"], ["policies"]), widget, false],
    ["does not wait for a subresource's", webhook(["example.com"], ["widgets/status"]), widget, false],
    [
      "does not wait for one that sees only deletes",
      webhook(["example.com"], ["*"], ["DELETE"]),
      widget,
      false,
    ],
  ])("%s", (_, hook, resource, expected) => {
    expect(applying([crd(), hook, resource])(resource, hook)).toBe(expected);
  });

  test("takes its plural from the CRD", () => {
    const hook = webhook(["example.com"], ["widgetry"]);
    expect(
      applying([crd({ names: { kind: "Widget", plural: "widgetry" } }), hook, widget])(widget, hook),
    ).toBe(true);
  });
});

test("a conversion backend comes after the CRD and before its instances, and outlives both", () => {
  const converted = crd({ conversion: { webhook: { clientConfig: { service } } } });
  const nodes = [converted, widget, backend.service, backend.deployment];
  const waits = applying(nodes);
  expect([waits(backend.deployment, converted), waits(widget, backend.deployment)]).toEqual([true, true]);
  expect(nodes.map(deleting(nodes))).toEqual([1, 0, 2, 2]);
});

test("an object that opts out waits for nothing, and is still waited for", () => {
  const config = node("ConfigMap shop/a", { builtInRules: false });
  const namespace = node("Namespace shop");
  const waits = applying([namespace, config, web]);
  expect([waits(config, namespace), waits(web, config)]).toEqual([false, true]);
});

test("an operator's app is deleted in as few waves as its edges allow", () => {
  const waves = [
    [webhook()],
    [widget],
    [backend.service, crd()],
    [backend.deployment],
    [claim, node("ServiceAccount ops/hook"), node("ClusterRoleBinding hook")],
    [node("ClusterRole hook")],
    [node("Namespace ops"), node("Namespace shop")],
  ];
  expect(orderDeletes(waves.flat())).toEqual(waves.map((wave) => wave.map(idOf).sort()));
});

test("no objects need no steps and no waves", () => {
  expect([orderApplies([]), orderDeletes([])]).toEqual([[], []]);
});
