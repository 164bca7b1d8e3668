import { expect, test } from "vitest";
import { actionsIn, planFrom, revision } from "./port-support.ts";
import { object, ours } from "./support.ts";

test.each([
  ["helm.sh/hook", "pre-delete", "post-delete"],
  ["argocd.argoproj.io/hook", "PreDelete", "PostDelete"],
])("hooks with %s for a delete run around it, and in no deploy", async (key, pre, post) => {
  const job = (name, when) => object(`Job ${name}`, { metadata: { annotations: { [key]: when } } });
  const input = [object("ConfigMap settings"), job("before", pre), job("after", post)];
  expect(actionsIn(await planFrom({ input }))).toEqual(["create ConfigMap settings"]);

  const plan = await planFrom({
    has: [ours("ConfigMap settings")],
    history: [revision(1, { manifests: { parts: 1 }, deleteHooks: true })],
    stored: input,
    intent: { action: "delete" },
  });
  expect(actionsIn(plan).sort()).toEqual([
    "create Job after",
    "create Job before",
    "delete ConfigMap settings",
  ]);
  const phases = plan.changes.flatMap(({ ref, hook }) => (hook ? [[ref.name, hook.phase]] : []));
  expect(Object.fromEntries(phases)).toEqual({ before: "pre", after: "post" });
});
