import { describe, expect, test } from "vitest";
import {
  changeOf,
  entry,
  HELM,
  invalid,
  KEEP,
  object,
  ops,
  ours,
  ownedBy,
  problemsOf,
  REPLACEABLE,
  refusal,
  refused,
  theirs,
  worldOf,
} from "./support.ts";

const title = "Deployment web";
const scene = { input: [title], recreate: true, answers: { [title]: REPLACEABLE } };
const immutable = (field) => refused(invalid(["Invalid", field, "Invalid value: {…}: field is immutable"]));

test.each([
  [undefined, "unasked", {}, false],
  ["if-immutable", "by the option", {}, true],
  ["if-immutable", "by its annotation", { "davit.dev/recreate": "true" }, false],
  [undefined, "by an annotation that says no", { "davit.dev/recreate": "false" }, false],
])("recreate is %s %s", (expected, _, annotations, recreate) => {
  const input = [object(title, { metadata: { annotations } })];
  expect(worldOf({ input, has: [title], recreate }).tried[0].draft.recreate).toBe(expected);
});

test("a proved replacement names the uid and the fields", () => {
  const live = ours(title);
  expect(changeOf({ ...scene, has: [live] }, title)).toMatchObject({
    op: "recreate",
    seen: { uid: live.metadata.uid },
    immutable: ["spec.selector"],
  });
});

test.each([
  [title, "spec.selector", "Pass --recreate"],
  ["PersistentVolumeClaim d", "spec", "never deletes a PersistentVolumeClaim"],
  ["PersistentVolume d", "spec.persistentvolumesource", "never deletes a PersistentVolume"],
  ["CustomResourceDefinition d", "spec.scope", "never deletes a CustomResourceDefinition"],
])("an immutable change to %s is refused with the next step", (subject, field, hint) => {
  expect(
    problemsOf({ input: [subject], has: [subject], answers: { [subject]: immutable(field) } }),
  ).toMatchObject([{ code: "IMMUTABLE", hint: expect.stringContaining(hint) }]);
});

test("a replacement that could not be proved shows why", () => {
  const answers = { [title]: { outcome: "irreplaceable", refusal: refusal(403, "exceeded quota: pods") } };
  expect(problemsOf({ ...scene, input: [title, "ResourceQuota pods"], has: [title], answers })).toMatchObject(
    [{ message: expect.stringContaining("exceeded quota"), hint: expect.stringContaining("not recreated") }],
  );
});

describe("a recreate goes through the gate", () => {
  const live = ours(title);
  describe.each([
    ["was adopted earlier", { record: [entry(live, { adopted: true })], live: [live] }],
    ["is being adopted", { live: [theirs(title)] }],
    ["owns a claim", { has: [live], live: [theirs("PersistentVolumeClaim d", ownedBy(live))] }],
  ])("one that %s", (_, world) => {
    test("stops the plan, naming the flag", () => {
      expect(problemsOf({ ...scene, ...world })).toMatchObject([
        { code: "HELD", hint: "To delete it, pass --allow-delete Deployment/web" },
      ]);
    });

    test("goes ahead with that flag", () => {
      expect(ops({ ...scene, ...world, allowDelete: ["Deployment/web"] })).toEqual([`recreate ${title}`]);
    });
  });

  test("no flag recreates a kept object", () => {
    const kept = { ...scene, has: [ours(title, KEEP)], allowDelete: ["Deployment"], takeOwnership: true };
    expect(problemsOf(kept)).toMatchObject([
      { code: "HELD", message: expect.stringContaining("davit.dev/keep") },
    ]);
  });

  test.each([
    ["annotations", KEEP.annotations],
    ["labels", { "kustomize.toolkit.fluxcd.io/prune": "disabled" }],
  ])("keep in the manifest's %s alone stops a recreate", (place, marks) => {
    const input = [object(title, { metadata: { [place]: marks } })];
    expect(problemsOf({ ...scene, input, has: [title] })).toMatchObject([{ code: "HELD" }]);
  });

  test("it does not take a wanted object along", () => {
    const has = [live, ours("Secret s", ownedBy(live))];
    expect(problemsOf({ ...scene, input: [title, "Secret s"], has })).toMatchObject([
      { code: "HELD", message: expect.stringContaining("owns Secret/s") },
    ]);
  });

  test("another tool's object is not recreated without being taken", () => {
    expect(problemsOf({ ...scene, live: [theirs(title, HELM)] })).toMatchObject([
      { code: "OWNED_ELSEWHERE" },
    ]);
  });

  test.each([
    ["nobody", theirs(title)],
    ["another app", ours(title, { app: "other" })],
    ["Helm", theirs(title, HELM)],
    ["mlp", theirs(title, { manager: "mlp" })],
  ])("an object taken from %s is recreated", (_, other) => {
    expect(ops({ ...scene, live: [other], takeOwnership: true })).toEqual([`recreate ${title}`]);
  });

  test("pods that use a ConfigMap do not stop its recreate, since it comes back", () => {
    const pod = theirs(object("Pod p", { spec: { volumes: [{ configMap: { name: "c" } }] } }));
    const world = { input: ["ConfigMap c"], has: ["ConfigMap c"], live: [pod], wait: false };
    expect(ops({ ...world, recreate: true, answers: { "ConfigMap c": REPLACEABLE } })).toEqual([
      "recreate ConfigMap c",
    ]);
  });
});
