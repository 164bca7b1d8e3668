import { stringifyJson } from "@davit/core";
import { describe, expect, it } from "vitest";
import { diff, formatDiff } from "../src/index.ts";
import { configMap, deployment, resource, secret } from "./objects.ts";

const stored = (object, revision) => ({
  ...object,
  metadata: {
    ...object.metadata,
    uid: "8d0c",
    resourceVersion: `${revision}`,
    managedFields: [{ manager: "davit", time: `2025-01-0${revision}T00:00:00Z` }],
  },
});
const operations = (before, after) =>
  diff(before, after).fields.map(({ op, path }) => [op, ...path].join(" "));

it("finds nothing to do when a group's member is deployed a second time", () => {
  const object = configMap({ key: "value" });
  expect(operations(stored(object, 1), stored(object, 2))).toEqual([]);
});

describe("a rebase path that ends in an index", () => {
  const account = (...secrets) => resource("v1", "ServiceAccount", { secrets });
  const live = account({ name: "first" }, { name: "made-in-cluster" });

  it("has an empty diff once the live item is kept", () => {
    const result = diff(stored(live, 1), structuredClone(live));
    expect([result.fields, formatDiff(result)]).toEqual([[], ""]);
  });

  it("shows a lost item, and an empty map left in its place", () => {
    expect(operations(live, account({ name: "first" }))).toEqual(["remove secrets 1"]);
    expect(formatDiff(diff(live, account({ name: "first" }, {})))).toContain(
      "-  - name: made-in-cluster\n+  - {}",
    );
  });

  it.each([[[]], [null], ["text"], [{ name: "first" }]])(
    "compares with a live list that is %j",
    (secrets) => {
      const options = { maskRules: [{ match: { type: "is" }, path: ["secrets", { index: 1 }] }] };
      const result = diff({ ...live, secrets }, live, options);
      expect(result.before.secrets).toEqual(secrets);
      expect(result.after.secrets).toEqual([{ name: "first" }, { name: "***" }]);
    },
  );
});

it("shows an object that is missing from the input as a removal, never as no change", () => {
  const live = stored(configMap({ key: "value" }), 1);
  expect(operations(live, undefined)).toEqual(["remove"]);
  expect(formatDiff(diff(live, undefined))).toMatch(/^@@ -1,7 \+0,0 @@(\n-.*){7}$/);
});

it("shows a mistyped Service type as that one field, or as a create when the Service is absent", () => {
  const service = (type) => resource("v1", "Service", { spec: { type, clusterIP: "10.0.0.7" } });
  expect(operations(stored(service("ClusterIP"), 1), service("ClusterIPSS"))).toEqual(["change spec type"]);
  expect(operations(undefined, service("ClusterIPSS"))).toEqual(["add"]);
});

it("sees no change in a dry run that raced with a controller's status write", () => {
  const object = deployment({ resources: { limits: { cpu: "500m", memory: "1Gi" } } });
  const live = stored({ ...object, status: { readyReplicas: 1 } }, 1);
  expect(operations(live, stored({ ...object, status: { readyReplicas: 2 } }, 2))).toEqual([]);
});

describe("Secrets", () => {
  it("shows a removed key and a changed value, though both are masked", () => {
    expect(operations(secret({ data: { a: "MQ==", b: "Mg==" } }), secret({ data: { a: "Mw==" } }))).toEqual([
      "change data a",
      "remove data b",
    ]);
  });

  it("masks a numeric value", () => {
    const result = diff(undefined, secret({ stringData: { pin: 123456 } }));
    expect(stringifyJson(result) + formatDiff(result)).not.toContain("123456");
  });

  it.each([
    "kubectl.kubernetes.io/last-applied-configuration",
    "kapp.k14s.io/original",
    "example.com/backup",
  ])("masks an old copy in the annotation %s", (key) => {
    const live = secret({ data: {} }, { annotations: { [key]: '{"stringData":{"password":"hunter2"}}' } });
    const result = diff(live, secret({ data: {} }));
    expect(formatDiff(result)).toContain(`-    ${key}: "***"`);
    expect(stringifyJson(result)).not.toContain("hunter2");
  });
});
