import { refOf } from "@davit/core";
import { describe, expect, test } from "vitest";
import { rejectionOf, withoutRefusedNulls } from "../src/writes/rejection.ts";
import {
  changeOf,
  codesOf,
  invalid,
  object,
  ours,
  planOf,
  problemsOf,
  refusal,
  refused,
  servedWithout,
  titleOf,
  waitsFor,
  widgetCrd,
  worldOf,
} from "./support.ts";

const webhooks = object("ValidatingWebhookConfiguration hook", { webhooks: [{ name: "check.example.com" }] });
const down = refusal(
  500,
  'failed calling webhook "check.example.com": Post "https://hook.shop.svc:443/": no endpoints',
);
const denied = refusal(400, 'admission webhook "check.example.com" denied the request');
const noNamespace = refusal(404, 'namespaces "ops" not found', { about: { kind: "namespaces" } });
const binding = (kind) => object("RoleBinding b", { roleRef: { kind, name: "r" } });
const policy = refusal(422, "ValidatingAdmissionPolicy 'p' with binding 'b' denied request");

describe.each(
  [
    ["ConfigMap ops/a", "Namespace ops", noNamespace],
    ["Widget w", widgetCrd(), refusal(500, ".spec.size: field not declared in schema")],
    [binding("Role"), "Role r", refusal(404, 'roles "r" not found')],
    [
      binding("ClusterRole"),
      "ClusterRole r",
      refusal(403, "attempting to grant RBAC permissions not currently held"),
    ],
    ["Pod p", "ServiceAccount s", refusal(403, 'serviceaccount "s" not found')],
    ["Pod p", "PriorityClass high", refusal(403, "no PriorityClass with name high was found")],
    ["Pod p", "RuntimeClass gvisor", refusal(403, 'RuntimeClass "gvisor" not found')],
    ["Pod p", "ResourceQuota q", refusal(403, "exceeded quota: q, requested: pods=1")],
    ["Pod p", "LimitRange l", refusal(403, "maximum cpu usage per Container is 1")],
    ["Pod ops/p", "Namespace ops", refusal(403, 'violates PodSecurity "restricted:latest"')],
    ["Pod p", "ValidatingAdmissionPolicy p", policy],
    ["Pod p", "ValidatingAdmissionPolicyBinding b", policy],
    ["Widget w", webhooks, denied],
    ["Widget w", "Deployment hook", down],
  ].map(([subject, cause, why]) => {
    const items = [subject, cause].map((item) => (typeof item === "string" ? object(item) : item));
    return [...items.map((item) => titleOf(refOf(item))), items, why];
  }),
)("deferrals: %s, refused for want of %s", (title, _, [subject, cause], why) => {
  const answers = { [title]: refused(why) };

  test("is deferred if the plan writes that", () => {
    expect(changeOf({ input: [subject, cause], answers }, title)).toMatchObject({
      op: "create",
      deferred: refOf(cause),
    });
  });

  test("is refused if the plan leaves that as it is", () => {
    expect(problemsOf({ input: [subject, cause], has: [ours(cause)], answers })).toMatchObject([
      { ref: refOf(subject) },
    ]);
  });

  test("is refused if only a later member writes that", () => {
    const members = { a: { input: [subject] }, b: { input: [cause] } };
    expect(problemsOf({ members, answers })).toMatchObject([{ ref: refOf(subject) }]);
  });
});

describe("deferrals", () => {
  test.each([
    [
      "a mistake beside a new Namespace",
      "Service ops/s",
      "Namespace ops",
      invalid(["NotSupported", "spec.type", "Unsupported value"]),
    ],
    ["another Namespace", "ConfigMap ops/a", "Namespace other", noNamespace],
    ["another ServiceAccount", "Pod p", "ServiceAccount other", refusal(403, 'serviceaccount "s" not found')],
    [
      "a ServiceAccount elsewhere",
      "Pod p",
      "ServiceAccount ops/s",
      refusal(403, 'serviceaccount "s" not found'),
    ],
    ["a backend elsewhere", "Widget w", "Deployment ops/hook", down],
    ["a backend, for a webhook that answered", "Widget w", "Deployment hook", denied],
    ["a CRD, for a lack of rights", "Widget w", widgetCrd(), refusal(403, "forbidden")],
    ["the refused object itself", "Deployment hook", "ConfigMap a", down],
  ])("%s explains nothing", (_, subject, other, why) => {
    expect(codesOf({ input: [subject, other], answers: { [subject]: refused(why) } })).toHaveLength(1);
  });

  test("a backend explains a refusal wherever it stands in the input", () => {
    const input = ["Deployment a", "Deployment hook"];
    for (const order of [input, input.toReversed()]) {
      const { deferred } = changeOf(
        { input: order, answers: { "Deployment a": refused(down) } },
        "Deployment a",
      );
      expect(deferred.name).toBe("hook");
    }
  });

  test("an instance of a new CRD is not dry-run, and waits for it", () => {
    const scene = { input: ["Widget w", widgetCrd()], served: servedWithout("Widget") };
    expect(worldOf(scene).tried[0].draft.needsDryRun).toBe(false);
    expect(changeOf(scene, "Widget w").deferred).toEqual(refOf(widgetCrd()));
    expect(waitsFor(planOf(scene), "Widget w", widgetCrd())).toBe(true);
  });

  test("a deferred object is updated, never recreated unseen", () => {
    const answers = { "Widget w": refused(invalid(["Invalid", "spec.a", "Value is immutable"])) };
    const has = ["Widget w", ours(widgetCrd({ conversion: {} }))];
    const change = changeOf({ input: ["Widget w", widgetCrd()], has, answers, recreate: true }, "Widget w");
    expect(change).toMatchObject({ op: "update", deferred: refOf(widgetCrd()) });
  });

  test("without validation creates are not dry-run, and updates still are", () => {
    const { tried } = worldOf({
      input: ["Secret new", "Secret old"],
      has: ["Secret old"],
      validate: false,
    });
    expect(tried.map(({ draft }) => draft.needsDryRun)).toEqual([false, true]);
  });
});

describe("rejections", () => {
  const desired = object("Pod p", {
    metadata: { labels: { "a.b/c": "x", a: "y" } },
    spec: {
      containers: [{ name: "init" }, { name: "app", image: 1, ports: [{ containerPort: 80, bogus: 1 }] }],
    },
  });
  const source = { file: "web.yaml", line: 4 };
  const reject = (why) => rejectionOf({ ref: refOf(desired), source, desired }, why);
  const schema = (text) =>
    refusal(500, `failed to create typed patch object (shop/p; /v1, Kind=Pod): ${text}`);
  const app = ["spec", "containers", 1];

  test.each([
    ["spec.containers[1].image", [...app, "image"]],
    ["spec.containers[1].resources.limits", app],
    ["spec.containers[9].image", ["spec", "containers"]],
    ["metadata.labels[a.b/c]", ["metadata", "labels", "a.b/c"]],
    ["metadata.labels.a.b/c", ["metadata", "labels", "a.b/c"]],
    ["constructor.name", []],
  ])("a cause at %s is traced as far as the manifest has it", (field, path) => {
    expect(reject(invalid(["Invalid", field, "bad"]))).toEqual([
      {
        code: "REJECTED",
        message: `Pod/p (shop) is invalid: ${field}: bad`,
        field: path,
        source,
        ref: refOf(desired),
      },
    ]);
  });

  test("a schema error is traced through the keys of lists", () => {
    const field = '.spec.containers[name="app"].ports[containerPort=80,protocol="TCP"].bogus';
    expect(reject(schema(`${field}: field not declared in schema`))).toMatchObject([
      { code: "REJECTED", field: [...app, "ports", 0, "bogus"] },
    ]);
  });

  test("several schema errors are one problem each, without Go's types", () => {
    const lines = [
      '.spec.containers[name="app"].image: expected string, got &value.valueUnstructured{Value:1}',
      ".spec.x: field not declared in schema",
    ];
    expect(reject(schema(`errors:\n  ${lines.join("\n  ")}`))).toMatchObject([
      { field: [...app, "image"], message: expect.stringMatching(/expected string, got 1$/) },
      { field: ["spec"] },
    ]);
  });

  test("a repeated cause is one problem, and a long one keeps its ending", () => {
    const cause = ["Invalid", "spec", `${"x".repeat(2000)}: field is immutable`];
    expect(reject(invalid(cause, cause))).toMatchObject([
      { message: expect.stringMatching(/^.{0,400}immutable$/) },
    ]);
  });

  test.each([
    ["REJECTED", "Namespace shop does not exist", noNamespace],
    ["FORBIDDEN", "cannot patch", refusal(403, "cannot patch")],
    [
      "FIELD_CONFLICT",
      "conflict",
      refusal(409, "conflict", { causes: [{ reason: "FieldManagerConflict", field: ".spec", message: "" }] }),
    ],
    ["REJECTED", "denied by policy", invalid(["", "", "denied by policy"])],
    ["API_ERROR", "failed calling webhook", down],
  ])("%s: %s", (code, text, why) => {
    expect(reject(why)).toMatchObject([{ code, source, message: expect.stringContaining(text) }]);
  });

  test("every refused object is reported", () => {
    const why = refused(invalid(["Invalid", "data", "bad"]));
    const problems = problemsOf({
      input: ["Secret a", "Secret b", "Secret c"],
      answers: { "Secret a": why, "Secret c": why },
    });
    expect(problems.map((problem) => problem.source.line)).toEqual([1, 3]);
  });

  test("only the nulls that the server refuses are dropped", () => {
    const widget = object("Widget w", { spec: { a: null, b: {}, nullable: null, text: "null" } });
    const causes = ["a", "b", "text"].map((key) => [
      "TypeInvalid",
      `spec.${key}`,
      'must be of type object: "null"',
    ]);
    expect(withoutRefusedNulls(widget, invalid(...causes)).spec).toEqual({
      b: {},
      nullable: null,
      text: "null",
    });
    expect(withoutRefusedNulls(widget, invalid(["Invalid", "spec.a", "bad"]))).toBe(widget);
  });
});
