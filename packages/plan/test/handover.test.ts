import { withValue } from "@davit/core";
import { describe, expect, test } from "vitest";
import { handOver } from "../src/writes/handover.ts";
import { formatMember } from "../src/writes/field-set.ts";
import { suspectsOf } from "../src/writes/leftovers.ts";
import { mergeLocally } from "../src/writes/merge.ts";
import { changeOf, edit, HELM, invalid, managed, object, ours, problemsOf, theirs } from "./support.ts";

const withManagers = (resource, ...managedFields) => edit(resource, { uid: "u", managedFields });
const alsoManagedBy = (live, ...entries) =>
  edit(live, { managedFields: [...live.metadata.managedFields, ...entries] });
const only = (...managers) => ({ managers, fields: [] });

describe("adopting", () => {
  const old = object("ConfigMap a", { data: { kept: "1", dropped: "2" } });
  const input = [object("ConfigMap a", { data: { kept: "1" } })];
  const adopt = (live) => changeOf({ input, live: [live], takeOwnership: true }, "ConfigMap a");

  test.each(["kubectl-client-side-apply", "before-first-apply", "helm", "kapp"])(
    "from %s takes its fields over, so that a dropped one goes",
    (manager) => {
      const { handover, diff } = adopt(theirs(old, { manager }));
      expect(handover).toEqual(only(manager));
      expect(diff.after.data).toEqual({ kept: "1" });
    },
  );

  test.each(["kubectl-edit", "some-operator"])("leaves the fields of %s alone", (manager) => {
    const { handover, diff } = adopt(theirs(old, { manager }));
    expect(handover).toBeUndefined();
    expect(diff.after.data).toEqual(old.data);
  });

  test("removes the other tool's marks, whoever wrote them", () => {
    const annotations = { ...HELM.annotations, note: "stays" };
    const { diff, seen } = adopt(
      theirs(object("ConfigMap a", { metadata: { annotations } }), { manager: "kubectl-annotate" }),
    );
    expect(diff.after.metadata.annotations).toEqual({ note: "stays" });
    expect(seen.tool).toBe("Helm release shop/db");
  });
});

describe("handOver", () => {
  test("unites the named managers' fields with ours, and leaves the rest", () => {
    const scaler = managed("helm", { spec: { replicas: 1 } }, { subresource: "scale" });
    const operator = managed("operator", { spec: { c: 1 } });
    const live = withManagers(
      object("Widget w"),
      managed("helm", { spec: { a: 1 } }),
      scaler,
      managed("davit", { spec: { b: 1 } }),
      operator,
    );
    expect(handOver(live, only("helm"))).toEqual([
      managed("davit", { spec: { a: 1, b: 1 } }),
      scaler,
      operator,
    ]);
  });

  test("takes a named field from whoever has it, and drops an entry that is left empty", () => {
    const live = withManagers(
      object("Widget w", { spec: { a: 1, b: 1 } }),
      managed("one", { spec: { a: 1, b: 1 } }),
      managed("two", { spec: { a: 1 } }),
    );
    expect(handOver(live, { managers: [], fields: [["spec", "a"]] })).toEqual([
      managed("davit", { spec: { a: 1 } }, { apiVersion: "example.com/v1" }),
      managed("one", { spec: { b: 1 } }),
    ]);
  });

  test("turns ownership of stringData into ownership of data", () => {
    const live = withManagers(object("Secret s"), managed("kubectl", { stringData: { key: "" } }));
    expect(handOver(live, only("kubectl"))[0].fieldsV1).toEqual({ "f:data": { "f:key": {} } });
  });
});

describe("the local preview", () => {
  const [app, proxy] = [
    { name: "app", image: "1" },
    { name: "proxy", image: "p" },
  ];
  const preview = ({ applied, others = {}, live, desired }) =>
    mergeLocally(
      object("Widget w", { spec: desired }),
      withManagers(
        object("Widget w", { spec: live }),
        managed("davit", { spec: applied }),
        managed("other", { spec: others }),
      ),
    ).spec;

  test.each([
    ["drops a field that was only ours", { applied: { a: 1 }, live: { a: 1 }, desired: { b: 2 } }, { b: 2 }],
    [
      "keeps one that is shared",
      { applied: { a: 1 }, others: { a: 1 }, live: { a: 1 }, desired: {} },
      { a: 1 },
    ],
    ["keeps a default", { applied: { a: 1 }, live: { a: 1, b: 2 }, desired: { a: 3 } }, { a: 3, b: 2 }],
    [
      "replaces a plain list",
      { applied: { l: [1, 2] }, live: { l: [1, 2] }, desired: { l: [3] } },
      { l: [3] },
    ],
    [
      "drops a list item that was ours",
      { applied: { l: [app, proxy] }, live: { l: [app, proxy] }, desired: { l: [app] } },
      { l: [app] },
    ],
    [
      "keeps an injected list item",
      {
        applied: { l: [app] },
        others: { l: [proxy] },
        live: { l: [app, proxy] },
        desired: { l: [{ ...app, image: "2" }] },
      },
      { l: [{ ...app, image: "2" }, proxy] },
    ],
  ])("%s", (_, scene, expected) => {
    expect(preview(scene)).toEqual(expected);
  });
});

describe("what may be to blame for a 422", () => {
  const suspects = (desired, live, field) =>
    suspectsOf(desired, live, invalid(["Invalid", field, "no"])).map(formatMember);

  test("a default that it names", () => {
    const strategy = (fields) => object("Deployment web", { spec: { strategy: fields } });
    const live = withValue(ours(strategy({})), ["spec", "strategy", "rollingUpdate"], { maxSurge: 1 });
    expect(suspects(strategy({ type: "Recreate" }), live, "spec.strategy.rollingUpdate")).toEqual([
      "spec.strategy.rollingUpdate",
    ]);
  });

  test("others' fields beside what it names, and none elsewhere", () => {
    const portOf = (number) => ({ [`k:{"port":${number}}`]: { ".": {}, "f:name": {}, "f:port": {} } });
    const fieldsV1 = { "f:spec": { "f:ports": { ...portOf(80), ...portOf(81) }, "f:type": {} } };
    const ports = [80, 81].map((port) => ({ name: "http", port }));
    const live = withManagers(
      object("Service s", { spec: { ports, type: "NodePort" } }),
      managed("some-operator", {}, { fieldsV1 }),
    );
    const desired = object("Service s", { spec: { ports: ports.slice(0, 1) } });
    expect(suspects(desired, live, "spec.ports[1].name")).toEqual(["spec.ports[port=81]"]);
  });
});

describe("overrides", () => {
  const spec = (image) => ({ containers: [{ name: "app", image }] });
  const input = [object("Pod p", { spec: spec("1") })];
  const edited = { "f:spec": { "f:containers": { 'k:{"name":"app"}': { "f:image": {} } } } };
  const injector = managed("injector", { spec: { hostname: "x" } });
  const live = alsoManagedBy(
    ours(object("Pod p", { spec: spec("2") })),
    managed("kubectl-edit", {}, { fieldsV1: edited }),
    injector,
  );
  const applied = alsoManagedBy(ours(input[0]), injector);
  const scene = {
    input,
    has: [live],
    answers: { "Pod p": { outcome: "accepted", applied, preview: applied } },
  };

  test("say whose value a declared field replaces", () => {
    expect(changeOf(scene, "Pod p").overrides).toEqual([
      { manager: "kubectl-edit", fields: ["spec.containers[name=app].image"] },
    ]);
  });

  test("are refused without forceConflicts", () => {
    expect(problemsOf({ ...scene, forceConflicts: false })).toMatchObject([
      {
        code: "FIELD_CONFLICT",
        message: expect.stringContaining("kubectl-edit has set spec.containers[name=app].image"),
      },
    ]);
  });
});

describe("replicas", () => {
  const scaled = (replicas) => object("Deployment web", { spec: { replicas } });
  const rebased = (desired, scene) => {
    const input = [withValue(desired, ["spec", "paused"], true)];
    return changeOf({ input, ...scene }, "Deployment web").rebased.spec.replicas;
  };
  const autoscaled = alsoManagedBy(
    withValue(ours("Deployment web"), ["spec", "replicas"], 7),
    managed("hpa", { spec: { replicas: 7 } }, { subresource: "scale" }),
  );

  test.each([
    ["that we owned keep their live count when dropped", scaled(), { has: [ours(scaled(7))] }, 7],
    ["keep it when left blank", scaled(null), { has: [ours(scaled(7))] }, 7],
    ["keep it through a handover", scaled(), { live: [theirs(scaled(7), { manager: "helm" })] }, 7],
    ["that an autoscaler owns are not sent", scaled(), { has: [autoscaled] }, undefined],
    ["that are declared win", scaled(0), { has: [autoscaled] }, 0],
  ])("%s", (_, desired, scene, expected) => {
    expect(rebased(desired, scene)).toBe(expected);
  });
});

test("a rebase rule cannot bring in the server's fields or another app's mark", () => {
  const config = {
    apiVersion: "kapp.k14s.io/v1alpha1",
    kind: "Config",
    metadata: { name: "" },
    rebaseRules: [
      { path: ["metadata"], type: "copy", sources: ["existing"], resourceMatchers: [{ allMatcher: {} }] },
    ],
  };
  const live = [ours("ConfigMap a", { app: "other", labels: { team: "x" } })];
  expect(
    changeOf({ input: [config, "ConfigMap a"], live, takeOwnership: true }, "ConfigMap a").rebased.metadata,
  ).toEqual({
    name: "a",
    namespace: "shop",
    labels: { "davit.dev/app": "shop.web", team: "x" },
  });
});
