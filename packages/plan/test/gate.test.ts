import { describe, expect, test } from "vitest";
import {
  changeOf,
  codesOf,
  entry,
  HELM,
  KEEP,
  markedFor,
  ops,
  ours,
  pending,
  theirs,
  UNMARKED,
} from "./support.ts";

const title = "ConfigMap a";
const live = ours(title);
const annotated = (key, value) => ours(title, { annotations: { [key]: value } });

test("a delete carries what was seen", () => {
  expect(changeOf({ has: [live] }, title).seen).toEqual({
    uid: live.metadata.uid,
    resourceVersion: "7",
    createdAt: live.metadata.creationTimestamp,
    content: expect.any(String),
    mark: "shop.web",
  });
});

test.each([
  ["is recorded and marked", { has: [live] }],
  ["was created by a killed run", { record: [pending(title)], live: [live] }],
  ["was recreated by a killed run", { record: [entry(live, { uid: "old", pending: true })], live: [live] }],
  ["says not to keep it", { has: [annotated("davit.dev/keep", "false")] }],
])("an unwanted object that %s is deleted", (_, scene) => {
  expect(ops(scene)).toEqual([`delete ${title}`]);
});

test.each([
  ["is already gone", { record: [entry(live)] }],
  ["was never created", { record: [pending(title)] }],
  ["has our mark but is not recorded", { live: [live] }],
])("nothing is planned for one that %s", (_, scene) => {
  expect(ops(scene)).toEqual([]);
});

const copy = theirs(title, markedFor("web"));

describe.each([
  ["has another uid", { record: [entry(live)], live: [theirs(title)] }, "replaced"],
  ["is a restored copy of ours", { record: [entry(live, { uid: "old" })], live: [live] }, "replaced"],
  ["copies our label under a pending name", { record: [pending(title)], live: [copy] }, "replaced"],
  [
    "another app made under a pending name",
    { record: [pending(title)], live: [ours(title, { app: "other" })] },
    "replaced",
  ],
  ["has no uid, like its entry", { has: [ours(title, { uid: undefined })] }, "replaced"],
  ["has an empty uid, like its entry", { has: [ours(title, { uid: "" })] }, "replaced"],
  ["lost our label", { has: [ours(title, UNMARKED)] }, "taken"],
  ["has another app's label", { has: [ours(title, markedFor("other"))] }, "taken"],
  [
    "has the label of our namesake elsewhere",
    { has: [ours(title, { labels: { "davit.dev/app": "ops.web" } })] },
    "taken",
  ],
  ["Helm has claimed", { has: [ours(title, HELM)] }, "taken"],
  ["is kept", { has: [ours(title, KEEP)] }, "kept"],
  ["is kept by a mistyped value", { has: [annotated("davit.dev/keep", "ture")] }, "kept"],
  ["is kept in Helm's words", { has: [annotated("helm.sh/resource-policy", "keep")] }, "kept"],
  ["is kept in kapp's words", { has: [annotated("kapp.k14s.io/delete-strategy", "orphan")] }, "kept"],
])("one that %s", (_, scene, reason) => {
  test("is released, whatever the flags", () => {
    const flags = {
      allowDelete: ["ConfigMap"],
      allowEmpty: true,
      allowMassDelete: true,
      takeOwnership: true,
    };
    expect(ops(scene)).toEqual([`release ${title}: ${reason}`]);
    expect(ops({ ...scene, ...flags, input: [] })).toEqual([`release ${title}: ${reason}`]);
  });
});

test.each([
  ["a kept object", true, { has: [ours(title, KEEP)] }],
  ["another app's object", false, { has: [ours(title, markedFor("other"))] }],
  ["a stranger's copy", false, { record: [entry(live)], live: [copy] }],
])("releasing %s removes the label: %s", (_, expected, scene) => {
  expect(changeOf(scene, title).unmark !== undefined).toBe(expected);
});

test.each(["default", "kube-system", "kube-public", "kube-node-lease"])(
  "Namespace %s is never deleted",
  (name) => {
    expect(ops({ has: [`Namespace ${name}`], allowDelete: ["Namespace"] })).toEqual([
      `release Namespace ${name}: system`,
    ]);
  },
);

describe("--allow-delete", () => {
  const has = ["PersistentVolumeClaim data"];

  test.each([
    ["PersistentVolumeClaim", "delete"],
    ["PersistentVolumeClaim/data", "delete"],
    ["persistentvolumeclaim/data", "delete"],
    ["pvc/data", "delete"],
    ["pvc/Data", "hold"],
    ["pvc/dat", "hold"],
    ["pvc/*", "hold"],
    ["pv", "hold"],
    ["constructor", "hold"],
    ["PersistentVolumeClaim.example.com", "hold"],
  ])("%s makes a claim a %s", (selector, op) => {
    expect(changeOf({ has, allowDelete: [selector] }, has[0]).op).toBe(op);
  });

  test("takes a kind with its group", () => {
    const widget = ours("Widget w");
    const scene = { record: [entry(widget, { adopted: true })], live: [widget] };
    expect(ops({ ...scene, allowDelete: ["widget.example.com/w"] })).toEqual(["delete Widget w"]);
  });

  test.each(["", "*", "/data", "pvc/", "pvc/shop/data", "pvc,pv"])(
    "%j is refused even if nothing is held",
    (selector) => {
      expect(codesOf({ allowDelete: [selector] })).toEqual(["INVALID_OPTION"]);
    },
  );
});
