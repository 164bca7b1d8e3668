import { stringifyJson, withValue } from "@davit/core";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { completionOf } from "../src/lifecycle/jobs.ts";
import { fingerprintOf } from "../src/writes/fingerprint.ts";
import { edit, entry, managed, object, ops, ours, planOf, TERMINATING, theirs, worldOf } from "./support.ts";

const draftIn = (scene) => worldOf(scene).tried[0].draft;

/** Whether the server is asked, when `applied` was the last apply and the rest has happened since. */
function needsDryRun(applied, { input = applied, change = (live) => live } = {}) {
  const live = ours(applied);
  const fingerprint = fingerprintOf(draftIn({ input: [applied] }).desired, live);
  return draftIn({ input: [input], record: [entry(live, { fingerprint })], live: [change(live)] })
    .needsDryRun;
}

const set = (path, value) => (live) => withValue(live, path, value);
const CONTAINERS = ["spec", "template", "spec", "containers"];
const web = object("Deployment web", {
  metadata: { labels: { tier: "front" } },
  spec: {
    replicas: 2,
    template: { spec: { containers: [{ name: "app", image: "web:1", args: ["a", "b"] }] } },
  },
});

test.each([
  ["nothing", (live) => live],
  ["a status write", (live) => ({ ...edit(live, { resourceVersion: "9" }), status: { replicas: 2 } })],
  ["a controller's annotation", set(["metadata", "annotations", "revision"], "2")],
  ["someone else's label", set(["metadata", "labels", "team"], "x")],
  ["a field that we do not declare", set(["spec", "paused"], true)],
])("after %s no dry run is needed", (_, change) => {
  expect(needsDryRun(web, { change })).toBe(false);
});

test.each([
  ["an edited value", set(["spec", "replicas"], 3)],
  ["a value of another type", set(["spec", "replicas"], "2")],
  ["a removed field", set(["spec", "replicas"], undefined)],
  ["an edited list item", set([...CONTAINERS, 0, "image"], "web:2")],
  ["a reordered list", set([...CONTAINERS, 0, "args"], ["b", "a"])],
  ["an edited label", set(["metadata", "labels", "tier"], "back")],
  ["a removed mark", set(["metadata", "labels", "davit.dev/app"], undefined)],
  ["a lost owner", set(["metadata", "managedFields", 0, "fieldsV1", "f:spec", "f:replicas"], undefined)],
  ["cleared managedFields", set(["metadata", "managedFields"], undefined)],
  ["an apply at another version", set(["metadata", "managedFields", 0, "apiVersion"], "apps/v2")],
  ["an equal object of another uid", set(["metadata", "uid"], "restored")],
])("%s is drift", (_, change) => {
  expect(needsDryRun(web, { change })).toBe(true);
});

test("a changed manifest is dry-run", () => {
  expect(needsDryRun(web, { input: withValue(web, ["spec", "paused"], true) })).toBe(true);
});

const maps = fc.dictionary(
  fc.constantFrom("a", "b", "a.b", "f_a", "."),
  fc.constantFrom("", "eA==", "eQ=="),
  {
    minKeys: 1,
    noNullPrototype: true,
  },
);

test.each(["ConfigMap", "Secret"])("any change to a declared value of a %s is seen", (kind) => {
  fc.assert(
    fc.property(maps, maps, (data, now) => {
      const drifted = Object.entries(data).some(([key, value]) => now[key] !== value);
      expect(needsDryRun(object(`${kind} a`, { data }), { change: set(["data"], now) })).toBe(drifted);
    }),
  );
});

describe("a Secret", () => {
  const secret = (value, copy = value) =>
    object("Secret s", {
      metadata: { annotations: { "kapp.k14s.io/original": stringifyJson({ data: { key: copy } }) } },
      data: { key: value },
    });

  test("has a fingerprint that does not depend on its values", () => {
    const fingerprint = (value) => fingerprintOf(secret(value), ours(secret(value)));
    expect(fingerprint("a")).toEqual(expect.any(String));
    fc.assert(fc.property(fc.base64String(), (value) => fingerprint(value) === fingerprint("a")));
  });

  test.each([
    ["a new value", secret("eQ==", "eA==")],
    ["a dropped key", withValue(secret("eA=="), ["data"], undefined)],
    ["a new copy of itself", secret("eA==", "eQ==")],
  ])("is still dry-run for %s in the manifest", (_, input) => {
    expect(needsDryRun(secret("eA=="), { input })).toBe(true);
  });

  test("shows in a plan only as `desired`, `rebased` and `snapshot`", () => {
    const [old, next] = ["old-hunter2", "new-hunter2"].map((text) => Buffer.from(text).toString("base64"));
    const named = (name, value) => withValue(secret(value), ["metadata", "name"], name);
    const plan = planOf({
      input: ["created", "updated", "adopted", "recreated", "same"].map((name) => named(name, next)),
      has: [
        ...["updated", "recreated", "pruned"].map((name) => ours(named(name, old))),
        ours(named("same", next)),
      ],
      live: [theirs(named("adopted", old))],
      recreate: true,
      answers: { "Secret recreated": { outcome: "replaceable", immutable: ["data"] } },
    });
    expect(plan.changes.map(({ op }) => op)).toEqual([
      "adopt",
      "create",
      "delete",
      "recreate",
      "unchanged",
      "update",
    ]);
    const shown = JSON.stringify(plan, (key, value) =>
      ["desired", "rebased", "snapshot"].includes(key) ? undefined : value,
    );
    for (const value of [old, next, "hunter2"]) expect(shown).not.toContain(value);
  });
});

test("another manager's entry is not taken for ours", () => {
  const live = edit(ours(web), { managedFields: [managed("davit", web, { operation: "Update" })] });
  expect(fingerprintOf(web, live)).toBeUndefined();
});

describe("a Job that succeeded and was removed by its TTL", () => {
  const job = (spec) => object("Job migrate", { spec });
  const done = job({ ttlSecondsAfterFinished: 0, backoffLimit: 1 });
  const completed = completionOf(draftIn({ input: [done] }).desired);
  const record = [entry(ours(done), { completed })];

  test.each([
    ["is not run again", { input: [done], record }, "unchanged"],
    [
      "is not run again while it is being removed",
      { input: [done], record, live: [ours(done, TERMINATING)] },
      "unchanged",
    ],
    [
      "is not run again in another member",
      { members: { web: { record }, zoo: { input: [done] } } },
      "unchanged",
    ],
    ["runs again once it changes", { input: [job({ ...done.spec, backoffLimit: 2 })], record }, "create"],
    ["runs again if its success was not seen", { input: [done], record: [entry(ours(done))] }, "create"],
  ])("%s", (_, scene, op) => {
    expect(ops(scene)).toEqual([`${op} Job migrate`]);
  });

  test("the order of keys is no reason to run it again", () => {
    const input = [job({ backoffLimit: 1, ttlSecondsAfterFinished: 0 })];
    expect(ops({ input, record })).toEqual(["unchanged Job migrate"]);
  });

  test("stays in the record as completed", () => {
    expect(planOf({ input: [done], record }).apps[0].record.entries).toEqual(record);
  });

  test("is the only kind of object whose success is remembered", () => {
    expect(completionOf(job({}))).toBeUndefined();
    expect(completionOf(object("Widget w", { spec: done.spec }))).toBeUndefined();
  });
});
