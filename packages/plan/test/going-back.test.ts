import { refKey, refOf } from "@davit/core";
import { describe, expect, test } from "vitest";
import { created, planAtomic, settings, updated } from "./journal-support.ts";
import { actionsIn, planFrom, revision } from "./port-support.ts";
import { object, ours, theirs, widgetCrd } from "./support.ts";

const anchor = object("ConfigMap anchor");

/** The plan of a rollback to `stored`. `since` is what the history says of the one revision after that. */
function planRollback({ since, ...table }) {
  const history = [revision(1, { manifests: ["a"] }), revision(2, since)];
  return planFrom({ ...table, history, intent: { action: "rollback" } });
}

describe("a rollback", () => {
  test("does not delete what an adopt has brought since", async () => {
    const has = [ours(anchor), ours("ConfigMap theirs")];
    const plan = await planRollback({ has, stored: [anchor], since: { action: "adopt" } });
    expect(actionsIn(plan)).toEqual([]);
    expect(plan.warnings).toMatchObject([{ message: expect.stringContaining("so nothing is pruned") }]);
  });

  test("that creates a pruned object names the fuller copy of it", async () => {
    const token = object("Secret token");
    const since = { journal: ["a"], fuller: [refKey(refOf(token))] };
    const plan = await planRollback({ has: [ours(anchor)], stored: [anchor, token], since });
    expect(plan.warnings).toMatchObject([{ code: "FULLER_COPY" }]);
  });

  test.for([
    [
      "restarts pods when it restores a Secret that was edited by hand",
      "edited",
      ["update Deployment web", "update Secret db"],
    ],
    ["restarts none if the Secret is as it was", "1", []],
  ])("%s", async ([, password, expected]) => {
    const reader = object("Deployment web", {
      metadata: { annotations: { "davit.dev/restart-on-config-change": "true" } },
      spec: { template: { spec: { volumes: [{ name: "db", secret: { secretName: "db" } }] } } },
    });
    const first = await planFrom({ input: [object("Secret db", { data: { password: btoa("1") } }), reader] });
    const [db, web] = ["db", "web"].map((name) =>
      ours(first.changes.find(({ ref }) => ref.name === name).desired),
    );
    const has = [{ ...db, data: { password: btoa(password) } }, web];
    expect(actionsIn(await planRollback({ has, stored: first.apps[0].snapshot.resources }))).toEqual(
      expected,
    );
  });

  test("says nothing of a CRD that someone else makes", async () => {
    const { apiVersion, kind, metadata } = widgetCrd();
    const awaited = {
      apiVersion,
      kind,
      metadata: { ...metadata, annotations: { "kapp.k14s.io/exists": "" } },
    };
    const plan = await planRollback({
      has: [ours(settings("2"))],
      live: [{ ...theirs(widgetCrd()), status: { storedVersions: ["v1"] } }],
      stored: [awaited, settings("1")],
    });
    expect([actionsIn(plan), plan.warnings]).toEqual([["update ConfigMap settings"], []]);
  });
});

describe("a CRD that stays, and converts by webhook,", () => {
  const converter = object("Service converter");
  const clientConfig = { service: { namespace: "shop", name: "converter" } };
  const conversion = { strategy: "Webhook", webhook: { clientConfig } };
  const versions = ["v1", "v2"].map((name) => ({ name, served: true }));
  const upgraded = { ...ours(widgetCrd({ versions, conversion })), status: { storedVersions: ["v1", "v2"] } };
  const has = [ours(anchor), upgraded, ours(converter), ours(settings("2"))];
  const NOT_PRUNED = { message: expect.stringContaining("so nothing is pruned") };

  test("keeps an undo from pruning a new converter", async () => {
    const copies = [
      updated(ours(widgetCrd()), upgraded),
      created(converter),
      updated(ours(settings("1")), ours(settings("2"))),
    ];
    const plan = await planAtomic({ has, copies });
    expect(actionsIn(plan)).toEqual(["update ConfigMap settings"]);
    expect(plan.warnings).toMatchObject([{ code: "NOT_UNDONE", ...NOT_PRUNED }]);
  });

  test.for([
    ["keeps a rollback from pruning a new converter", [widgetCrd()], [], NOT_PRUNED],
    [
      "lets a rollback prune if the revision had that converter",
      [widgetCrd({ conversion }), converter],
      ["delete ConfigMap settings"],
      { code: "IMMUTABLE" },
    ],
  ])("%s", async ([, stored, actions, warning]) => {
    const plan = await planRollback({ has, stored: [anchor, stored].flat() });
    expect(actionsIn(plan)).toEqual(actions);
    expect(plan.warnings).toMatchObject([warning]);
  });
});
