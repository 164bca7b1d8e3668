import { expect, test } from "vitest";
import { actionsIn, planFrom, revision } from "./port-support.ts";
import { object, ours } from "./support.ts";

const settings = (value) => object("ConfigMap settings", { data: { value } });

test.for([
  ["is made anew if it asks to be deleted before it runs", "BeforeHookCreation", true],
  ["is not if it names no policy", undefined, false],
])("a hook of an unknown kind %s", async ([, policy, isRecreated]) => {
  const annotations = {
    "argocd.argoproj.io/hook": "PreSync",
    ...(policy && { "argocd.argoproj.io/hook-delete-policy": policy }),
  };
  const hook = object("Widget migrate", { metadata: { annotations } });
  const plan = await planFrom({
    has: [ours(hook), ours(settings("1"))],
    history: [revision(1, { manifests: ["a"] })],
    input: [hook, settings("2")],
  });
  expect(actionsIn(plan).includes("recreate Widget migrate")).toBe(isRecreated);
});
