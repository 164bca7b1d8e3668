import { describe, expect, test } from "vitest";
import { reasonsOf } from "../src/index.ts";
import { changeOf, codesOf, entry, KEEP, object, ops, ours, print, theirs } from "./support.ts";

const title = "Namespace ops";
const [kept, shops] = [ours("ConfigMap ops/kept", KEEP), ours("ConfigMap ops/shops", { app: "shop" })];
const database = object("StatefulSet ops/db", {
  spec: { volumeClaimTemplates: [{ metadata: { name: "data" } }] },
});

describe("a Namespace is held, naming what is in it,", () => {
  test.for([
    [
      "for the claims that a StatefulSet leaves",
      { has: [title, ours(database)], live: [theirs("PersistentVolumeClaim ops/data-db-0")] },
      ["PersistentVolumeClaim/data-db-0"],
    ],
    [
      "for wanted and foreign objects together",
      {
        input: ["ConfigMap ops/wanted"],
        has: [title, "ConfigMap ops/wanted"],
        live: [theirs("ConfigMap ops/foreign")],
      },
      ["ConfigMap/wanted", "ConfigMap/foreign"],
    ],
    [
      "for the objects of the app that it was taken from",
      { has: [title], live: [shops] },
      ["ConfigMap/shops"],
    ],
  ])("%s", ([, scene, names]) => {
    const held = changeOf(scene, title);
    expect(held.op).toBe("hold");
    for (const name of names) expect(reasonsOf(held)).toContain(name);
  });
});

test("a Namespace that another app has declared is refused, unless it is taken", () => {
  const scene = { input: [title], live: [ours(title, { app: "shop" }), shops] };
  expect(codesOf(scene)).toEqual(["OWNED_ELSEWHERE"]);
  expect(ops({ ...scene, takeOwnership: true })).toEqual([`adopt ${title}`]);
});

test.for([
  ["the record lists", { record: [entry(kept)], live: [kept] }],
  ["an earlier run released", { live: [theirs("ConfigMap ops/kept", KEEP)] }],
])("no flag lets go of a Namespace with a kept object that %s", ([, scene]) => {
  const allowDelete = ["Namespace", "Namespace/ops"];
  const held = changeOf(
    { ...scene, input: ["Secret anchor"], has: [title, "Secret anchor"], allowDelete },
    title,
  );
  expect([print(held), held.allowDelete]).toEqual([expect.stringMatching(/^hold /), []]);
});
