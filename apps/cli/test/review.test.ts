import { formatPlan, formatPlanHtml, formatPlanMarkdown } from "@davit/sdk";
import { samples } from "@davit/testkit";
import { expect, test } from "vitest";
import { created, many, planOf, refOf, updated } from "./plans.ts";

const home = { group: "", kind: "Namespace", namespace: "", name: "system" };
const made = (file) => created(samples.namespace("system"), { ref: home, source: { file } });

test.each([
  ["that davit makes", "the project", made("--create-namespace")],
  [
    "that is left behind",
    "the project",
    { op: "release", app: "shop", ref: home, reason: "kept", message: "it stays" },
  ],
  ["that an app declares", "shop", made("namespace.yaml")],
])("a project's Namespace %s is listed under %s", async (_how, owner, change) => {
  const group = { name: "store", namespace: "system", environment: "prod" };
  const plan = planOf([change], { group, steps: [], waves: [] });
  expect(formatPlan(plan)).toContain(`Namespace/system of ${owner}`);
  const [, rows] = /<script id="rows".*?>(.*?)<\/script>/.exec(await formatPlanHtml(plan));
  expect(JSON.parse(rows)).toMatchObject([{ app: owner, name: "system" }]);
});

test("Markdown has the whole of a long risk", () => {
  const web = (value) =>
    samples.deployment("web", {
      pod: { containers: [{ name: "web", env: many(8, (name) => ({ name, value })) }] },
    });
  expect(formatPlanMarkdown(planOf([updated(web("a"), web("b"))]))).toMatch(/^- \*\*restart.*n7.*a → b$/m);
});

test("what is no part of the app is named once", () => {
  const retained = { op: "retain", app: "shop", ref: refOf("probe", "Pod"), reason: "out-of-scope" };
  expect(formatPlan(planOf([retained], { skipped: ["Pod/probe"] })).match(/Pod\/probe/g)).toHaveLength(1);
});
