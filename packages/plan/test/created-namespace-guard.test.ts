import { expect, test } from "vitest";
import { planFrom } from "./port-support.ts";
import { entry, ours } from "./support.ts";

const namespace = ours("Namespace shop");
const world = {
  has: [ours("ConfigMap old"), namespace],
  record: [entry(namespace, { kept: "--create-namespace" })],
};

test("the release of a namespace that davit created names no flag, since a project passes none", async () => {
  const { changes } = await planFrom({ ...world, intent: { action: "delete" } });
  expect(changes.find(({ op }) => op === "release").message).toMatch(/^davit created it/);
});

test("such a namespace does not hide that all the app's own objects are pruned", async () => {
  const { massDelete } = await planFrom({ ...world, input: ["ConfigMap other"] });
  expect(massDelete).toMatchObject({ count: 1, recorded: 1 });
});
