import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { hasReadiness, readiness } from "../src/index.ts";
import { condition, having, live, replicas, verdict, verdicts } from "./objects.ts";

describe("CustomResourceDefinition", () => {
  const established = condition("Established", "True");
  const clash = condition("NamesAccepted", "False", { message: '"wd" is already in use' });

  verdicts(
    (shortNames, status) => live("CustomResourceDefinition", { names: { shortNames } }, status),
    [
      [[], { conditions: null }, "progressing: not established"],
      [[], having(established), "ready: established"],
      [["wd"], having(established, clash), 'failed: names not accepted: "wd" is already in use'],
      [["other"], having(established, clash), "progressing: waiting for its new names to be accepted"],
      [[], having(condition("NamesAccepted", "False")), "failed: names not accepted"],
    ],
  );
});

describe("APIService", () => {
  verdicts(
    (status) => live("APIService", {}, status),
    [
      [{}, "progressing: not available"],
      [
        having(condition("Available", "False", { reason: "NoEndpoints" })),
        "progressing: not available: NoEndpoints",
      ],
      [having(condition("Available", "True")), "ready: available"],
    ],
  );
});

describe("Service", () => {
  verdicts(
    (type, ingress) => live("Service", { type }, { loadBalancer: { ingress } }),
    [
      ["ClusterIP", undefined, "ready: exists"],
      ["LoadBalancer", [], "progressing: waiting for a load balancer address"],
      ["LoadBalancer", [{ ip: "192.0.2.1" }], "ready: load balancer at 192.0.2.1"],
      ["LoadBalancer", [{ hostname: "lb.example.com" }], "ready: load balancer at lb.example.com"],
    ],
  );
});

describe("PersistentVolumeClaim", () => {
  verdicts(
    (phase) => live("PersistentVolumeClaim", {}, { phase }),
    [
      ["Pending", "progressing: waiting for a volume"],
      ["Bound", "ready: bound"],
      ["Lost", "failed: its volume is lost"],
    ],
  );
});

describe("an object that is being deleted", () => {
  const deletionTimestamp = "2025-01-01T00:00:00Z";
  const remains = having(condition("NamespaceFinalizersRemaining", "True", { message: "a/b in 1 resource" }));

  verdicts(
    (kind, spec, status, finalizers) => live(kind, spec, status, { deletionTimestamp, finalizers }),
    [
      ["Deployment", {}, replicas(1, 1, 1), undefined, "progressing: terminating"],
      ["ConfigMap", {}, {}, ["a/b", "c/d"], "progressing: terminating, waiting for finalizers a/b, c/d"],
      [
        "Job",
        {},
        having(condition("Complete", "True")),
        ["a/b"],
        "progressing: terminating, waiting for finalizer a/b",
      ],
      [
        "Namespace",
        { finalizers: ["kubernetes"] },
        {},
        [],
        "progressing: terminating, waiting for finalizer kubernetes",
      ],
      [
        "Namespace",
        { finalizers: ["kubernetes"] },
        remains,
        [],
        "progressing: terminating: a/b in 1 resource",
      ],
    ],
  );
});

describe("hasReadiness", () => {
  it.each([
    ["ConfigMap", {}],
    ["Role", {}],
    ["CronJob", {}],
    ["Namespace", {}],
    ["Service", { type: "NodePort" }],
    ["Deployment", { paused: true }],
    ["Job", { suspend: true }],
  ])("is false for %s %j, which is ready as written", (kind, spec) => {
    expect([hasReadiness(live(kind, spec)), readiness(live(kind, spec)).state]).toEqual([false, "ready"]);
  });

  it.each([
    ["Deployment", { replicas: 0 }],
    ["Job", {}],
    ["Service", { type: "LoadBalancer" }],
    ["PersistentVolumeClaim", {}],
    ["CustomResourceDefinition", {}],
    ["Widget", {}],
  ])("is true for %s %j", (kind, spec) => {
    expect(hasReadiness(live(kind, spec))).toBe(true);
  });

  it("is true for whatever a wait rule matches", () => {
    const rules = [{ match: { type: "is", kind: "ConfigMap" }, observedGeneration: false, conditions: [] }];
    expect([hasReadiness(live("ConfigMap"), rules), hasReadiness(live("Role"), rules)]).toEqual([
      true,
      false,
    ]);
  });
});

it("does not take another group's kind for the built-in one of that name", () => {
  const knative = {
    ...live("Service", {}, having(condition("Ready", "False"))),
    apiVersion: "serving.knative.dev/v1",
  };
  expect(verdict(knative)).toBe("progressing: Ready is False");
});

it("keeps a controller's message to one short, printable line", () => {
  const saying = (message) => readiness(live("Widget", {}, having(condition("Ready", "False", { message }))));
  expect(saying("one\n\ttwo\u001b[2J\u202e").message).toBe("Ready is False: one two [2J");
  expect(saying("x".repeat(5000)).message).toHaveLength(300);
});

it("answers for a spec and a status of any shape", () => {
  const keys = `conditions type status message phase names replicas observedGeneration loadBalancer ingress
    containerStatuses state waiting reason finalizers`.split(/\s+/);
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(
        "Ready",
        "True",
        "False",
        "NamesAccepted",
        "LoadBalancer",
        "",
        2,
        -1,
        2n ** 62n,
        true,
        null,
      ),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom(...keys), tie("value")),
    ),
  }));
  const kinds =
    `Deployment StatefulSet DaemonSet ReplicaSet Pod Job CustomResourceDefinition APIService Service
    PersistentVolumeClaim Namespace Widget`.split(/\s+/);
  fc.assert(
    fc.property(value, value, fc.boolean(), (spec, status, deleting) => {
      for (const kind of kinds) {
        const object = live(
          kind,
          spec,
          status,
          deleting ? { deletionTimestamp: "2025-01-01T00:00:00Z" } : {},
        );
        expect(verdict(object)).toMatch(/^(ready|progressing|failed): \S/);
      }
    }),
    { numRuns: 300 },
  );
});
