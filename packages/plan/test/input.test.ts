import { withValue } from "@davit/core";
import { describe, expect, test } from "vitest";
import { APP_LABEL } from "../src/index.ts";
import { resolveInput } from "../src/input/wanted.ts";
import { inputOf, object, ours, problemsOf, served, servedWithout, widgetCrd } from "./support.ts";

const resolve = (items, discovery = served) => resolveInput([inputOf(items)], discovery);
const desiredOf = (item) => resolve([item])[0].desired;
const faultsOf = (items, discovery) => problemsOf(() => resolve(items, discovery));
const base64 = (text) => Buffer.from(text).toString("base64");
const deployment = (spec) => object("Deployment web", { spec: { template: { spec } } });

describe("identity", () => {
  test.each([
    ["a namespaced kind gets the app's namespace", "ConfigMap a", undefined, "shop"],
    ["a blank namespace is the app's too", "ConfigMap a", "", "shop"],
    ["a written namespace stays", "ConfigMap a", "ops", "ops"],
    ["a cluster-scoped kind loses a stray namespace", "ClusterRole a", "ops", undefined],
  ])("%s", (_, title, namespace, expected) => {
    expect(desiredOf(object(title, { metadata: { namespace } })).metadata.namespace).toBe(expected);
  });

  test("the mark is one top-level label, and selectors and templates are untouched", () => {
    const spec = {
      selector: { matchLabels: { app: "web" } },
      template: { metadata: { labels: { app: "web" } } },
    };
    const desired = desiredOf(object("Deployment web", { spec }));
    expect(desired.metadata.labels).toEqual({ [APP_LABEL]: "shop.web" });
    expect(desired.spec).toEqual(spec);
  });
});

describe("normalising", () => {
  const aggregationRule = { clusterRoleSelectors: [] };
  test.each([
    ["stringData becomes data", "Secret s", { stringData: { a: "é" } }, { data: { a: base64("é") } }],
    [
      "stringData wins over data",
      "Secret s",
      { data: { a: "eA==", b: "eQ==" }, stringData: { a: "z" } },
      { data: { a: "eg==", b: "eQ==" } },
    ],
    ["wrapped base64 is joined", "Secret s", { data: { a: "YWJj\r\nZGVm\n" } }, { data: { a: "YWJjZGVm" } }],
    ["empty stringData goes", "Secret s", { stringData: {} }, {}],
    [
      "a null field goes",
      "Deployment d",
      { spec: { replicas: null, paused: false } },
      { spec: { paused: false } },
    ],
    ["a null string is empty", "ConfigMap c", { data: { a: null } }, { data: { a: "" } }],
    ["a custom resource keeps its nulls", "Widget w", { spec: { a: null } }, { spec: { a: null } }],
    [
      "a blank protocol goes",
      "Service s",
      {
        spec: {
          ports: [
            { port: 1, protocol: "" },
            { port: 2, protocol: null },
          ],
        },
      },
      { spec: { ports: [{ port: 1 }, { port: 2 }] } },
    ],
    [
      "an aggregated role loses its rules",
      "ClusterRole r",
      { aggregationRule, rules: [] },
      { aggregationRule },
    ],
    ["another role keeps them", "ClusterRole r", { rules: [] }, { rules: [] }],
    ["a long integer stays exact", "Widget w", { spec: { n: 2n ** 60n } }, { spec: { n: 2n ** 60n } }],
  ])("%s", (_, title, fields, expected) => {
    const desired = desiredOf(object(title, fields));
    const { apiVersion: _version, kind: _kind, metadata: _metadata, ...content } = desired;
    expect(content).toEqual(expected);
    expect(desiredOf(desired)).toEqual(desired);
  });

  test("__proto__ and constructor are keys like any other", () => {
    const stringData = JSON.parse('{"__proto__": "a", "constructor": "b"}');
    expect(Object.entries(desiredOf(object("Secret s", { stringData })).data)).toEqual([
      ["__proto__", base64("a")],
      ["constructor", base64("b")],
    ]);
  });
});

describe("exported objects", () => {
  test("lose what the server added, and another app's mark", () => {
    const plain = object("Deployment web", { spec: { replicas: 2 } });
    const annotations = {
      "deployment.kubernetes.io/revision": "4",
      "kubectl.kubernetes.io/last-applied-configuration": "{}",
    };
    const exported = {
      ...ours(plain, { app: "other", generation: 4, annotations }),
      status: { replicas: 2 },
    };
    expect(desiredOf(exported)).toEqual(desiredOf(plain));
  });

  const labels = { "batch.kubernetes.io/controller-uid": "old" };
  const spec = {
    selector: { matchLabels: labels },
    template: { metadata: { labels: { ...labels, a: "b" } } },
  };

  test("a Job loses the selector made from its old uid", () => {
    expect(desiredOf(object("Job j", { spec })).spec).toEqual({
      template: { metadata: { labels: { a: "b" } } },
    });
  });

  test("a Job keeps a manual selector", () => {
    const manual = { ...spec, manualSelector: true };
    expect(desiredOf(object("Job j", { spec: manual })).spec).toEqual(manual);
  });

  test("davit's own record is refused", () => {
    const record = object("ConfigMap r", { metadata: { labels: { "davit.dev/state-of": "shop.web" } } });
    expect(faultsOf([record])).toMatchObject([{ code: "INVALID_MANIFEST", source: { line: 1 } }]);
  });
});

describe("duplicates", () => {
  const first = object("ConfigMap a", { data: { k: "1" } });

  test("with other content are refused, with both places", () => {
    expect(faultsOf([first, "Secret a", object("ConfigMap a")])).toMatchObject([
      { code: "DUPLICATE_RESOURCE", source: { line: 3 }, message: expect.stringContaining("web.yaml:1") },
    ]);
  });

  test("are found when only one names the namespace", () => {
    const implicit = object("ConfigMap a", { metadata: { namespace: undefined } });
    expect(faultsOf([first, implicit])).toMatchObject([{ code: "DUPLICATE_RESOURCE" }]);
  });

  test("are found across versions", () => {
    const crd = widgetCrd({ versions: [{ name: "v2", served: true }] });
    const newer = { ...object("Widget w"), apiVersion: "example.com/v2" };
    expect(faultsOf([crd, "Widget w", newer])).toMatchObject([{ code: "DUPLICATE_RESOURCE" }]);
  });

  test("that are equal count once", () => {
    expect(resolve([first, structuredClone(first)])).toHaveLength(1);
  });

  test("in two members are refused even if equal, since only one can own the object", () => {
    const inputs = ["a", "b"].map((name) => inputOf([first], { name }));
    expect(problemsOf(() => resolveInput(inputs, served))).toMatchObject([
      { source: { file: "b.yaml" }, message: expect.stringContaining("a.yaml:1, for app a") },
    ]);
  });

  test("one name in another namespace or of another kind is no duplicate", () => {
    expect(resolve([first, "ConfigMap ops/a", "Secret a"])).toHaveLength(3);
  });
});

describe("repeated list items", () => {
  const twice = (item) => [item, item];
  const container = (fields) => deployment({ containers: [{ name: "app", ...fields }] });
  const service = (ports) => object("Service s", { spec: { ports } });

  test.each([
    ["env", container({ env: twice({ name: "A" }) })],
    ["env", deployment({ initContainers: [{ name: "init", env: twice({ name: "A" }) }] })],
    ["ports", container({ ports: [{ containerPort: 80 }, { containerPort: 80, protocol: "TCP" }] })],
    ["volumeMounts", container({ volumeMounts: twice({ mountPath: "/a" }) })],
    ["containers", deployment({ containers: twice({ name: "a" }) })],
    [
      "volumes",
      object("CronJob c", { spec: { jobTemplate: deployment({ volumes: twice({ name: "v" }) }) } }),
    ],
    ["ports", service([{ port: 80, protocol: "" }, { port: 80 }])],
  ])("%s are refused at the second entry (%#)", (list, resource) => {
    const [problem, ...more] = faultsOf([resource]);
    expect([problem.code, ...problem.field.slice(-2), more]).toEqual(["INVALID_MANIFEST", list, 1, []]);
  });

  test("the problem names the lines of both entries", () => {
    const input = inputOf([container({ env: [{ name: "A" }, { name: "B" }, { name: "A" }] })]);
    const locate = (path) => ({ file: "web.yaml", line: 10 + path.at(-1) });
    const located = withValue(input, ["manifests", 0, "locate"], locate);
    expect(problemsOf(() => resolveInput([located], served))).toMatchObject([
      { source: { line: 12 }, message: expect.stringMatching(/"A" twice.*web\.yaml:10/) },
    ]);
  });

  test.each([
    ["one port for TCP and UDP", service([{ port: 53 }, { port: 53, protocol: "UDP" }])],
    [
      "one variable in two containers",
      deployment({ containers: ["a", "b"].map((name) => ({ name, env: [{ name: "A" }] })) }),
    ],
    ["items without their key, which the server explains", container({ env: [{}, {}, null] })],
    ["a custom resource's own lists", object("Widget w", { spec: { ports: twice({ port: 1 }) } })],
  ])("%s is fine", (_, resource) => {
    expect(faultsOf([resource])).toEqual([]);
  });
});

test.each([
  [{ stringData: { pin: 739218 } }, ["stringData", "pin"]],
  [{ data: { pin: ["739218"] } }, ["data", "pin"]],
  [{ stringData: "pin=739218" }, ["stringData"]],
])("a mistyped Secret %j is refused without its value", (fields, field) => {
  const problems = faultsOf([object("Secret s", fields)]);
  expect(problems).toMatchObject([{ code: "INVALID_MANIFEST", field }]);
  expect(JSON.stringify(problems)).not.toContain("739218");
});

describe("kinds", () => {
  test.each([
    ["extensions/v1beta1", "Deployment", "It serves Deployment in apps/v1."],
    ["v1", "configmap", "It serves ConfigMap in v1."],
    ["example.org/v1", "Gadget", expect.stringContaining("CRD")],
  ])("%s %s is unknown", (apiVersion, kind, hint) => {
    expect(faultsOf([{ apiVersion, kind, metadata: { name: "a" } }])).toMatchObject([
      { code: "UNKNOWN_KIND", hint, source: { line: 1 } },
    ]);
  });

  test("a CRD of the input defines its kind and scope, wherever it stands", () => {
    const [widget] = resolve(["Widget w", widgetCrd({ scope: "Cluster" })], servedWithout("Widget"));
    expect(widget).toMatchObject({ served: false, ref: { namespace: "" }, type: { plural: "widgets" } });
  });

  test("a version that the CRD does not serve is unknown", () => {
    const crd = widgetCrd({ versions: [{ name: "v1", served: false }] });
    expect(faultsOf([crd, "Widget w"], servedWithout("Widget"))).toMatchObject([{ code: "UNKNOWN_KIND" }]);
  });

  test("an API that is down only stops the input that uses it", () => {
    const down = { ...servedWithout("Widget"), unavailable: [{ group: "example.com", version: "v1" }] };
    expect(faultsOf(["ConfigMap a"], down)).toEqual([]);
    expect(faultsOf(["Widget w"], down)).toMatchObject([{ code: "API_UNAVAILABLE" }]);
  });
});

test("all problems are reported together", () => {
  const input = ["Widget w", object("Secret s", { data: { a: 1 } }), "Secret s"];
  expect(faultsOf(input, servedWithout("Widget")).map(({ code }) => code)).toEqual([
    "UNKNOWN_KIND",
    "INVALID_MANIFEST",
    "DUPLICATE_RESOURCE",
  ]);
});
