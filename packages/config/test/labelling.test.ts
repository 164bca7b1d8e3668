import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { defaultPolicy, newLabelling, withLabels } from "../src/internal.ts";
import { ALL, config, object, read } from "./helpers.ts";

const [APP, ASSOCIATION] = ["kapp.k14s.io/app", "kapp.k14s.io/association"];
const LABELLING = { key: APP, value: "7", scopesSelectors: true };

const template = (labels) => ({ metadata: { labels: { app: "web", ...labels } } });
const selecting = (labels) => ({ selector: { matchLabels: { app: "web", ...labels } } });
const of = (title, spec, annotations) => {
  const [apiVersion, kind] = title.split(" ");
  return object({ annotations }, { apiVersion, kind, spec });
};
const workload = (labels, annotations) =>
  of("apps/v1 Deployment", { ...selecting(labels), template: template(labels) }, annotations);
const service = (labels) => of("v1 Service", { selector: { app: "web", ...labels } });
const budget = (labels) => of("policy/v1 PodDisruptionBudget", selecting(labels));
const claims = (...volumeClaimTemplates) => of("apps/v1 StatefulSet", { volumeClaimTemplates, template: {} });

const label = (desired, { live, policy = defaultPolicy, ...more } = {}) =>
  withLabels([{ desired, live }], { policy, labelling: { ...LABELLING, ...more } })[0];

/** The maps below `spec` that have this label, without the steps that every one of them has. */
function placesOf(value, key = APP, path = []) {
  if (typeof value !== "object") return [];
  if (key in value) return [path.filter((step) => !["metadata", "labels"].includes(step)).join(".")];
  return Object.entries(value).flatMap(([step, item]) => placesOf(item, key, [...path, step]));
}

describe("the app's label goes", () => {
  const off = (name) => workload({}, { [`kapp.k14s.io/${name}`]: "" });
  const BOTH = ["selector.matchLabels", "template"];

  test.each([
    ["a Deployment", workload(), {}, BOTH],
    [
      "a DaemonSet with only expressions",
      of("apps/v1 DaemonSet", { selector: { matchExpressions: [] }, template: {} }),
      {},
      ["template"],
    ],
    ["a Job", of("batch/v1 Job", { template: {} }), {}, ["template"]],
    [
      "a CronJob",
      of("batch/v1 CronJob", { jobTemplate: { spec: { template: {} } } }),
      {},
      ["jobTemplate.spec.template"],
    ],
    ["a StatefulSet", claims({}, {}), {}, ["volumeClaimTemplates.0", "volumeClaimTemplates.1", "template"]],
    ["a Service", service(), {}, ["selector"]],
    ["a Service with no selector", of("v1 Service", {}), {}, []],
    ["a new budget", budget(), {}, []],
    ["a budget that has it", budget(), { live: budget({ [APP]: "7" }) }, ["selector.matchLabels"]],
    ["another group's Deployment", { ...workload(), apiVersion: "example.com/v1" }, {}, []],
    ["an app that does not scope", workload(), { scopesSelectors: false }, ["template"]],
    ["one that once did", workload(), { scopesSelectors: false, live: workload({ [APP]: "7" }) }, BOTH],
    ["a Deployment that exists without it", workload(), { live: workload() }, []],
    ["a Service that exists without it", service(), { live: service() }, []],
    ["claim templates that exist without it", claims({}), { live: claims({}) }, []],
    ["disable-label-scoping", off("disable-label-scoping"), {}, ["template"]],
    ["disable-default-label-scoping-rules", off("disable-default-label-scoping-rules"), {}, ["template"]],
    [
      "disable-default-ownership-label-rules",
      off("disable-default-ownership-label-rules"),
      {},
      ["selector.matchLabels"],
    ],
  ])("where kapp puts it, for %s", (_, desired, options, places) => {
    const { metadata, spec } = label(desired, options);
    expect([metadata.labels[APP], placesOf(spec)]).toEqual(["7", places]);
  });

  test("where a Config's rules say, into selectors only if they are there", () => {
    const rules = `{ownershipLabelRules: [{${ALL}, path: [spec, pods, labels]}],
      labelScopingRules: [{${ALL}, path: [spec, picks]}, {${ALL}, path: [spec, absent]}]}`;
    const widget = of("example.com/v1 Widget", { picks: {} });
    const { spec } = label(widget, {
      policy: read(config(rules)).policy,
      scopesSelectors: false,
      live: widget,
    });
    expect([placesOf(spec), placesOf(spec, ASSOCIATION)]).toEqual([["picks", "pods"], ["pods"]]);
  });
});

test("the association is kapp's hash of the object's key", () => {
  const hash = createHash("md5").update("shop/apps/Deployment/web").digest("hex");
  expect(label(workload()).spec.template.metadata.labels).toEqual({
    app: "web",
    [APP]: "7",
    [ASSOCIATION]: `v1.${hash}`,
  });
});

test("below the top level, the live values win", () => {
  const live = workload({ [APP]: "earlier" });
  expect(label(workload(), { live })).toMatchObject({ metadata: { labels: { [APP]: "7" } } });
  expect(label(workload(), { live }).spec).toEqual(live.spec);
});

test("additionalLabels reach templates only in a labelled app, and never selectors", () => {
  const { policy } = read(config("additionalLabels: {team: a}"));
  const [native] = withLabels([{ desired: workload() }], { policy });
  expect([native.metadata.labels, native.spec]).toEqual([{ team: "a" }, workload().spec]);
  expect(placesOf(label(workload(), { policy }).spec, "team")).toEqual(["template"]);
});

test.each([
  ["are labelled", undefined, { app: "web", [APP]: "7" }],
  ["have no label", workload(), { app: "web" }],
  ["have another app's label", workload({ [APP]: "earlier" }), { app: "web" }],
])("a new Service still selects pods that %s", (_, live, selector) => {
  const objects = [{ desired: service() }, { desired: workload(), live }];
  expect(withLabels(objects, { policy: defaultPolicy, labelling: LABELLING })[0].spec.selector).toEqual(
    selector,
  );
});

test("a new label's value has the 19 digits of kapp's", () => {
  expect(newLabelling(1_700_000_000_000, 42)).toEqual({ ...LABELLING, value: "1700000000000000042" });
});
