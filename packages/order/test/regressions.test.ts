import { expect, test } from "vitest";
import { orderApplies, orderDeletes } from "../src/index.ts";
import { applying, backend, crd, deleting, idOf, node, pods, rule, webhook } from "./helpers.ts";

test("objects whose names end alike keep one order, however they arrive", () => {
  const nodes = ["ConfigMap dockerfile-subdir/a", "ConfigMap subdir/a"].map((title) => node(title));
  for (const input of [nodes, nodes.toReversed()]) {
    expect(orderApplies(input).map(({ id }) => id)).toEqual(nodes.map(idOf));
    expect(orderDeletes(input)).toEqual([nodes.map(idOf)]);
  }
});

test("a custom resource goes before the operator and rights that clean up after it, and Namespaces go last", () => {
  const widget = node("Widget shop/w");
  const cleaners = [
    backend.deployment,
    node("ServiceAccount ops/hook"),
    node("ClusterRoleBinding hook"),
    crd(),
  ];
  const namespaces = [node("Namespace ops"), node("Namespace shop")];
  const nodes = [widget, ...cleaners, ...namespaces];
  const waves = orderDeletes(nodes);
  expect(waves[0]).toEqual([idOf(widget)]);
  expect(waves.at(-1)).toEqual(namespaces.map(idOf));
});

test("a webhook is registered after its backend is ready, and removed first", () => {
  const hook = webhook();
  const nodes = [hook, backend.service, backend.deployment, node("Widget shop/w"), node("ConfigMap shop/a")];
  const waits = applying(nodes);
  expect([waits(hook, backend.service), waits(hook, backend.deployment)]).toEqual([true, true]);
  expect(orderDeletes(nodes)[0]).toEqual([idOf(hook)]);
});

test("neither a webhook nor its backend waits for the Jobs that make and install its certificate", () => {
  const hook = webhook();
  const job = node("Job ops/patch", pods({ app: "hook" }));
  const waits = applying([hook, backend.service, backend.deployment, job]);
  expect([waits(hook, job), waits(backend.deployment, job), waits(job, backend.deployment)]).toEqual([
    false,
    false,
    false,
  ]);
});

test("a backend's own certificate does not wait for a webhook that intercepts everything", () => {
  const certificate = node("Certificate ops/hook");
  const waits = applying([webhook(["*"], ["*"]), backend.service, backend.deployment, certificate]);
  expect(waits(certificate, backend.deployment)).toBe(false);
});

test("a claim is deleted after every workload that may mount it", () => {
  const nodes = [
    node("Widget shop/w"),
    node("StatefulSet shop/db"),
    node("PersistentVolumeClaim shop/data-db-0"),
  ];
  expect(nodes.map(deleting(nodes))).toEqual([0, 1, 2]);
});

test("a user's rule wins over the inferred order, which holds for every other pair", () => {
  const db = node("Deployment shop/db", { groups: ["db"] });
  const web = node("Deployment shop/web");
  const late = node("ConfigMap shop/late", { rules: [rule("apply after db")] });
  const plain = node("ConfigMap shop/plain");
  const waits = applying([db, web, late, plain]);
  expect([waits(late, db), waits(db, plain), waits(web, plain), waits(web, late)]).toEqual([
    true,
    true,
    true,
    true,
  ]);
});

const cyclic = [
  node("Deployment shop/a", { groups: ["a"], rules: [rule("apply after b"), rule("delete after b")] }),
  node("Deployment shop/b", { groups: ["b"], dependsOn: [node("ClusterRole c")] }),
  node("Deployment shop/bystander", { groups: ["b"] }),
  node("Deployment shop/follower", { rules: [rule("apply after b")] }),
  node("ClusterRole c", { rules: [rule("apply after a"), rule("delete before a")] }),
];

test("a true cycle is printed as a path of objects", () => {
  expect(() => orderApplies(cyclic)).toThrow(
    expect.objectContaining({
      code: "ORDER_CYCLE",
      message:
        "These objects wait for each other: Deployment/a (shop) -> Deployment/b (shop) -> ClusterRole/c -> Deployment/a (shop).",
    }),
  );
});

test("live objects that wait for each other can still be deleted", () => {
  const one = node("Job one", {
    groups: ["one"],
    rules: [rule("delete after two")],
    dependsOn: [node("Job two")],
  });
  const two = node("Job two", { groups: ["two"], rules: [rule("delete after one")], dependsOn: [one] });
  const nodes = [one, two, ...cyclic];
  expect(orderDeletes(nodes).flat().sort()).toEqual(nodes.map(idOf).sort());
});
