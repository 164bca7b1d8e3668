import { expect, test } from "vitest";
import { actionsIn, planFrom } from "./port-support.ts";
import { edit, managed, object, ours } from "./support.ts";

const DELETE = { action: "delete" };

test("a delete stores no copies if the app's own Namespace goes, so the only copy is held", async () => {
  const bare = ours("Secret token");
  const managedFields = [...bare.metadata.managedFields, managed("someone", { data: { key: "" } })];
  const filled = { ...edit(bare, { managedFields }), data: { key: btoa("by hand") } };
  const plan = await planFrom({ has: [ours("Namespace shop"), filled], intent: DELETE });
  expect(actionsIn(plan)).toEqual([
    expect.stringMatching(/^hold Namespace shop/),
    "hold Secret token: only-copy",
  ]);
  expect(plan.undoable).toBe(false);
});

test("a delete leaves an object whose manifest says keep, although it is create-only and never gets the annotation", async () => {
  const password = (more) =>
    object("Secret password", { metadata: { annotations: { "mia-platform.eu/deploy": "once", ...more } } });
  const has = [ours(password())];
  const deploy = await planFrom({ has, input: [password({ "davit.dev/keep": "true" })] });
  expect([actionsIn(deploy), deploy.apps[0].unsettled]).toEqual([[], true]);
  const plan = await planFrom({ has, record: deploy.apps[0].record.entries, intent: DELETE });
  expect(actionsIn(plan)).toEqual(["release Secret password: kept"]);
});
