import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { sharedCrd } from "./shared-support.ts";
import { failureOf } from "./support.ts";
import { balancer, giveAddress, start } from "./waiting-support.ts";
import { annotated, config, setUpFor } from "./writing-support.ts";

const { configMap, widget } = samples;
const GROUP = "kapp.k14s.io/change-group";
const RULE = "kapp.k14s.io/change-rule";
const afterDatabase = annotated("settings", { [RULE]: "upsert after upserting example.com/db" });
const database = annotated("db", { [GROUP]: "example.com/db" });
const widgets = sharedCrd();

/** An app with a custom resource, whose operator is the test. */
async function operated(context) {
  const app = await setUpFor(context);
  const definition = await widgets();
  const db = (spec) => widget(definition, database, spec);
  const report = (conditions, observedGeneration) => {
    const list = Object.entries(conditions).map(([type, status]) => ({
      type,
      status,
      message: `${type} is ${String(status)}`,
    }));
    const status = { observedGeneration, conditions: list };
    return app.admin.api.patch(app.placed(db()), { status }, { subresource: "status" });
  };
  return { ...app, db, report };
}

describe.concurrent("a custom resource", () => {
  test("is ready without a status, and otherwise once Ready is true", async (context) => {
    const app = await operated(context);
    await app.deploy([app.db({ size: 1 })]);
    await app.report({ Ready: "False" });
    const run = start(app, [app.db({ size: 2 })]);
    await run.untilWaitingFor("db", /Ready is False/);
    await app.report({ Ready: "True" }, 2);
    await run.done;
    expect(run.steps()).toEqual(["applied db", "ready db"]);
  });

  test("fails when this generation is stalled, and not for the last one", async (context) => {
    const app = await operated(context);
    await app.deploy([app.db({ size: 1 })]);
    await app.report({ Stalled: "True" }, 1);
    const run = start(app, [app.db({ size: 2 })]);
    await run.untilWaitingFor("db");
    await app.report({ Stalled: "True" }, 2);
    expect((await failureOf(run.done)).problems).toMatchObject([
      { code: "NOT_READY", message: expect.stringContaining("Stalled is True") },
    ]);
  });
});

describe.concurrent("waitRules", () => {
  const conditionMatchers = [
    { type: "Broken", status: "True", failure: true },
    { type: "Done", status: "True", success: true },
    { type: "Usable", status: "True", unblockChanges: true },
  ];
  const rules = config({
    waitRules: [{ conditionMatchers, resourceMatchers: [{ customResourceMatcher: {} }] }],
  });

  async function waiting(context) {
    const app = await operated(context);
    const run = start(app, [app.db(), configMap(afterDatabase), rules]);
    await run.untilWaitingFor("db");
    expect(run.steps()).toEqual(["applied db"]);
    return { app, run };
  }

  test("success lets dependants go", async (context) => {
    const { app, run } = await waiting(context);
    await app.report({ Done: "True", Ready: "False" });
    await run.done;
    expect(run.steps()).toEqual(["applied db", "ready db", "applied settings"]);
  });

  test("failure keeps dependants from being written", async (context) => {
    const { app, run } = await waiting(context);
    await app.report({ Broken: "True" });
    const error = await failureOf(run.done);
    expect(error.code).toBe("NOT_READY");
    expect(error.result.notDone).toContainEqual(expect.objectContaining({ name: "settings" }));
    expect(await app.get(configMap("settings"))).toBeUndefined();
  });

  test("unblockChanges lets dependants go while the wait goes on", async (context) => {
    const { app, run } = await waiting(context);
    await app.report({ Usable: "True" });
    await app.poll(run.steps).toEqual(["applied db", "applied settings"]);
    await app.report({ Done: "True" });
    await run.done;
    expect(run.steps()).toEqual(["applied db", "applied settings", "ready db"]);
  });

  test("a rule also applies to a kind that has no readiness of its own", async (context) => {
    const app = await setUpFor(context);
    const rule = { conditionMatchers, resourceMatchers: [{ apiGroupKindMatcher: { kind: "Service" } }] };
    const run = start(app, [samples.service("web"), config({ waitRules: [rule] })]);
    await run.untilWaitingFor("web");
    const done = {
      type: "Done",
      status: "True",
      reason: "Test",
      message: "",
      lastTransitionTime: "2024-01-01T00:00:00Z",
    };
    await app.admin.api.patch(
      app.placed(samples.service("web")),
      { status: { conditions: [done] } },
      { subresource: "status" },
    );
    await run.done;
    expect(run.steps()).toEqual(["applied web", "ready web"]);
  });
});

describe.concurrent("an object is written once what it comes after is ready, and others meanwhile", () => {
  test("by a Config's bindings, which see the app's namespace", async (context) => {
    const app = await setUpFor(context);
    const named = (kind, name) => [{ kindNamespaceNameMatcher: { kind, name, namespace: app.namespace } }];
    const bindings = config({
      changeGroupBindings: [{ name: "example.com/db", resourceMatchers: named("Service", "db") }],
      changeRuleBindings: [
        { rules: [afterDatabase.annotations[RULE]], resourceMatchers: named("ConfigMap", "settings") },
      ],
    });
    const run = start(app, [balancer("db"), configMap("settings"), configMap("other"), bindings]);
    await run.untilWaitingFor("db");
    await app.poll(() => run.steps().sort()).toEqual(["applied db", "applied other"]);
    await giveAddress(app, "db");
    await run.done;
    expect(run.steps().slice(2)).toEqual(["ready db", "applied settings"]);
  });

  test("also when the earlier object is unchanged", async (context) => {
    const app = await setUpFor(context);
    await app.deploy([balancer(database)], { wait: false });
    const run = start(app, [balancer(database), configMap(afterDatabase)]);
    await run.untilWaitingFor("db");
    await giveAddress(app, "db");
    await run.done;
    expect(run.steps()).toEqual(["ready db", "applied settings"]);
  });
});
