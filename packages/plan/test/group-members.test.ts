import { describe, expect, test } from "vitest";
import { actionsIn } from "./port-support.ts";
import { planAmong } from "./project-support.ts";
import { appId, inputOf, ops, ours, planOf, waitsFor, widgetCrd } from "./support.ts";

test("members go in the byte order of their names", async () => {
  const names = ["10-x", "9-x", "a", "a-b", "b"];
  const titles = names.map((name) => `ConfigMap ${name}`);
  const inputs = names.map((name, index) => inputOf([titles[index]], { name })).toReversed();
  const plan = await planAmong({}, { action: "deploy", group: appId("all"), inputs });
  expect(actionsIn(plan)).toEqual(titles.map((title) => `create ${title}`));
  for (const [index, later] of titles.slice(1).entries())
    expect(waitsFor(plan, later, titles[index])).toBe(true);
});

describe("a Namespace and a CRD in one member, and their contents in another", () => {
  const containers = [ours("Namespace ops", { app: "a" }), ours(widgetCrd(), { app: "a" })];
  const contents = ["ConfigMap ops/b", "Widget ops/one"];

  test("are held while those are wanted", () => {
    const members = { a: { has: containers }, b: { has: contents, input: contents } };
    expect(ops({ members }).filter((op) => op.startsWith("hold"))).toEqual([
      "hold CustomResourceDefinition widgets.example.com: contents",
      "hold Namespace ops: contents",
    ]);
  });

  test("are deleted with those, with no flag", () => {
    const { changes } = planOf({ members: { a: { has: containers }, b: { has: contents } } });
    expect(changes.map(({ op }) => op)).toEqual(["delete", "delete", "delete", "delete"]);
  });
});
