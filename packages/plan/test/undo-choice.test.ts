import { describe, expect, test } from "vitest";
import { created, settings, updated } from "./journal-support.ts";
import { actionsIn, planFrom, revision } from "./port-support.ts";
import { object, ours } from "./support.ts";

const historyOf = (length) => Array.from({ length }, (_, index) => revision(index + 1, { journal: ["a"] }));

describe("an undo of some objects", () => {
  const pair = (a, b) => ours(object("ConfigMap pair", { data: { a, b } }));
  const table = {
    has: [pair("2", "2"), ours(settings("2"))],
    copies: [updated(pair("1", "1"), pair("2", "1")), updated(ours(settings("1")), ours(settings("2")))],
    history: historyOf(3),
  };

  test("takes back what an earlier revision did to them, and no more", async () => {
    const plan = await planFrom({ ...table, intent: { action: "undo", revision: 2, objects: ["cm/pair"] } });
    expect(plan.apps).toMatchObject([{ undo: { revision: 2 } }]);
    expect(actionsIn(plan)).toEqual(["update ConfigMap pair"]);
    expect(plan.changes.find(({ op }) => op === "update").desired.data).toEqual({ a: "1", b: "2" });
  });

  test("is refused if the run did not change one of them", async () => {
    const planning = planFrom({ ...table, intent: { action: "undo", objects: ["cm/other"] } });
    await expect(planning).rejects.toThrow("Revision 3 did not change cm/other.");
  });
});

describe("what an earlier revision created, and a later run has changed,", () => {
  const web = ours("Deployment web");
  const undo = (force) =>
    planFrom({
      has: [ours("ConfigMap anchor"), web],
      copies: [created(web)],
      history: historyOf(3),
      intent: { action: "undo", revision: 2, force },
    });

  test("is left, and named", async () => {
    const plan = await undo(false);
    expect(actionsIn(plan)).toEqual([]);
    expect(plan.warnings).toMatchObject([
      { code: "NOT_UNDONE", message: expect.stringMatching(/changed since.*a later run/) },
    ]);
  });

  test("is deleted by force", async () => {
    expect(actionsIn(await undo(true))).toEqual(["delete Deployment web"]);
  });
});
