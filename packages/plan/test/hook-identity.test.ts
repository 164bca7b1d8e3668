import { expect, test } from "vitest";
import { completionOf } from "../src/lifecycle/jobs.ts";
import { actionsIn, planFrom, revision } from "./port-support.ts";
import { edit, entry, object, ours } from "./support.ts";

test.for([
  ["runs for a new value, which its hash leaves out", "second", ["update Secret db"]],
  ["does not run for the same value", "first", []],
])("a hook that is a Secret %s", async ([, password, expected]) => {
  const metadata = { annotations: { "helm.sh/hook": "pre-install,pre-upgrade" } };
  const db = (value) => object("Secret db", { metadata, data: { password: btoa(value) } });
  const live = ours(db("first"));
  const plan = await planFrom({
    has: [ours("ConfigMap anchor"), live],
    record: [entry(live, { completed: completionOf(edit(db("first"), { labels: {} }), { isHook: true }) })],
    history: [revision(1, { manifests: ["a"] })],
    input: ["ConfigMap anchor", db(password)],
  });
  expect(actionsIn(plan)).toEqual(expected);
  expect(plan.changes.find(({ ref }) => ref.name === "db").op).toBe(expected.length > 0 ? "update" : "skip");
});
