import { describe, expect, test } from "vitest";
import { inputOfChart } from "../src/charts/release.ts";
import { actionsIn, revision } from "./port-support.ts";
import { deployOf, PROD, planAmong } from "./project-support.ts";
import { appId, inputOf, object } from "./support.ts";

const [a, b] = ["ConfigMap a", "ConfigMap b"];
const refusal = (message, hint) => ({
  problems: [{ message: expect.stringContaining(message), hint: expect.stringContaining(hint) }],
});

describe("a selected app whose need is not selected", () => {
  const intent = deployOf({ db: [b], api: { input: [a], needs: ["db"] } }, { selected: ["api"] });

  test("is refused if that was never deployed", async () => {
    await expect(planAmong({}, intent)).rejects.toMatchObject(refusal("App api needs db", "-a db"));
  });

  test("is deployed if it was", async () => {
    expect(actionsIn(await planAmong({ db: { has: [b] } }, intent))).toEqual(["create ConfigMap a"]);
  });
});

test.for([
  { action: "deploy", inputs: [inputOf([a])] },
  ...["delete", "undo", "rollback", "forget"].map((action) => ({ action, app: appId() })),
])("$action is refused for a project's app by itself", async (intent) => {
  await expect(planAmong({ web: { has: [a] } }, intent)).rejects.toMatchObject(
    refusal("environment prod of project shop", "--allow-outside-project"),
  );
});

test("a project that is renamed names the apps that it leaves behind", async () => {
  const intent = deployOf(
    { web: [a] },
    { group: { ...PROD, name: "store" }, writes: { takeOwnership: true } },
  );
  const { warnings } = await planAmong({ web: { has: [a] }, old: { has: [b] } }, intent);
  expect(warnings.map(({ message }) => message)).toEqual([
    "Some apps stay in environment prod of project shop, and are not pruned: old.",
  ]);
});

describe("the delete hooks of an app that is no longer in the file", () => {
  const cleanup = object("Job cleanup", { metadata: { annotations: { "helm.sh/hook": "pre-delete" } } });
  const db = {
    history: [revision(1, { manifests: ["a"], deleteHooks: true })],
    stored: { resources: [object(a)], hooks: [cleanup] },
  };
  const failed = { ...db, history: [...db.history, revision(2, { outcome: "failed" })] };

  test.for([
    ["run if it leaves", { db: { ...db, has: [a] } }, { other: [b] }, true],
    ["do not if it is renamed", { db: { ...db, has: [a] } }, { store: [a] }, false],
    [
      "nor after a failed run has moved its objects",
      { db: failed, store: { has: [a] } },
      { store: [a] },
      false,
    ],
  ])("%s", async ([, deployed, file, expected]) => {
    const plan = await planAmong(deployed, deployOf(file, { consent: { allowMassDelete: true } }));
    expect(actionsIn(plan).includes("create Job cleanup")).toBe(expected);
  });
});

describe("a chart that had values as app db", () => {
  const info = { name: "db", version: "1.0.0" };
  const db = { has: [a], history: [revision(1, { manifests: ["a"], chart: { ...info, hasValues: true } })] };
  function planAs(app, request) {
    const rendered = { info, values: {}, manifests: inputOf([a]).manifests, crds: [], lookedUp: [] };
    const { chart } = inputOfChart(rendered, { revision: 1 }, request);
    return planAmong({ db }, deployOf({ [app.name]: { input: [a], app, chart } }));
  }

  test.for([
    ["under another name, with no values", appId("store"), {}],
    ["under another name, with reuseValues", appId("store"), { reuseValues: true }],
    ["in another namespace, with reuseValues", { name: "db", namespace: "new" }, { reuseValues: true }],
  ])("is refused %s", async ([, app, request]) => {
    await expect(planAs(app, request)).rejects.toMatchObject(
      refusal("would not get the values", "davit values -a db"),
    );
  });

  test.for([{ hasValues: true }, { resetValues: true }])("is renamed with %j", async (request) => {
    expect(actionsIn(await planAs(appId("store"), request))).toEqual(["update ConfigMap a"]);
  });
});
