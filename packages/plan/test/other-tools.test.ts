import { describe, expect, test } from "vitest";
import { hasChanges } from "../src/index.ts";
import { withKapp } from "./annotated-support.ts";
import { actionsIn, planFrom } from "./port-support.ts";
import { object, ours, problemsOf, REPLACEABLE, worldOf } from "./support.ts";

const FLUX = "kustomize.toolkit.fluxcd.io";
const anchor = object("Secret anchor");
const settings = (key, annotations) =>
  object("ConfigMap settings", { metadata: annotations && { annotations }, data: { key } });

describe.each([
  [`${FLUX}/ssa`, "IfNotPresent"],
  ["client.lifecycle.config.k8s.io/mutation", "ignore"],
  ["mia-platform.eu/deploy", "once"],
])("an object with %s: %s", (name, value) => {
  const [first, second] = ["1", "2"].map((key) => settings(key, { [name]: value }));

  test("is created", async () => {
    expect(actionsIn(await planFrom({ input: [first] }))).toEqual(["create ConfigMap settings"]);
  });

  test("is never updated", async () => {
    const plan = await planFrom({ input: [second], has: [ours(first)] });
    expect([actionsIn(plan), hasChanges(plan)]).toEqual([[], false]);
  });

  test("is pruned", async () => {
    const plan = await planFrom({ input: [anchor], has: [ours(anchor), ours(first)] });
    expect(actionsIn(plan)).toEqual(["delete ConfigMap settings"]);
  });
});

describe.each([
  [`${FLUX}/reconcile`, "disabled"],
  [`${FLUX}/ssa`, "Ignore"],
  ["argocd.argoproj.io/hook", "Skip"],
])("an object with %s: %s", (name, value) => {
  const input = [anchor, settings("2", { [name]: value })];

  test("is not created", async () => {
    expect(actionsIn(await planFrom({ input }))).toEqual(["create Secret anchor"]);
  });

  test("is neither updated nor pruned, if the app has it from before", async () => {
    expect(actionsIn(await planFrom({ input, has: [ours(anchor), ours(settings("1"))] }))).toEqual([]);
  });
});

test("an object that is local configuration is not created", async () => {
  const input = [anchor, settings("1", { "config.kubernetes.io/local-config": "true" })];
  expect(actionsIn(await planFrom({ input }))).toEqual(["create Secret anchor"]);
});

describe("what only the live object says", () => {
  test("stops an update", async () => {
    const live = ours(settings("1"), { labels: { [`${FLUX}/reconcile`]: "disabled" } });
    expect(actionsIn(await planFrom({ input: [settings("2")], has: [live] }))).toEqual([]);
  });

  test("never forces a recreate", () => {
    const annotations = { [`${FLUX}/force`]: "enabled" };
    const recreateOf = (manifest) =>
      worldOf({ input: [manifest], has: [ours(settings("1"), { annotations })] }).tried[0].draft.recreate;
    expect(recreateOf(settings("2"))).toBeUndefined();
    expect(recreateOf(settings("2", annotations))).toBe("if-immutable");
  });
});

test("a refusal to recreate names the annotation that keeps the object", () => {
  const title = "Deployment web";
  const kept = withKapp(title, { "delete-strategy": "orphan" });
  const scene = { input: [kept], has: [ours(kept)], recreate: true, answers: { [title]: REPLACEABLE } };
  expect(problemsOf(scene)).toMatchObject([
    { message: expect.stringContaining("kept by kapp.k14s.io/delete-strategy") },
  ]);
});
