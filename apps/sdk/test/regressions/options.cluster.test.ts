import { samples } from "@davit/testkit";
import { beforeEach, describe, expect, test } from "vitest";
import { apply, forget, history, logs, rollback, trimHistory } from "../../src/index.ts";
import { shared } from "../shared-support.ts";
import { failureOf, proxied, setUp } from "../support.ts";
import { deployedWith } from "../writing-support.ts";

// A program's options come from variables and from other calls, where no compiler checks them.

const { configMap } = samples;
const [kept, dropped] = [configMap("kept"), configMap("dropped")];

/** An app with a revision to go back to, for the calls that must leave it as it is. */
const untouched = shared(async (context) => {
  const app = { ...(await setUp(context)), ...context };
  await app.deploy([kept]);
  await app.deploy([kept, dropped]);
  return proxied(app);
});

describe("nothing is written for", () => {
  beforeEach(async () => (await untouched()).proxy.reset());

  const app = "shop";
  const pruning = (options) => (tools) => tools.deploy([kept], options);
  test.for([
    ["dryRun in a delete", ({ remove }) => remove({ dryRun: true })],
    ["dryRun in a deploy", pruning({ dryRun: true })],
    ["dryRun in a rollback", ({ cluster }) => rollback(cluster, { app, dryRun: true })],
    ["dryRun in a trim", ({ cluster }) => trimHistory(cluster, { app, keep: 0, dryRun: true })],
    ["prune in a delete", ({ remove }) => remove({ prune: false })],
    ["objects that name none", ({ cluster }) => forget(cluster, { app, objects: [] })],
    ["allowMassDelete as text", pruning({ allowMassDelete: "false" })],
    ["prune as text", pruning({ prune: "false" })],
    ["update misspelt", pruning({ update: "Never" })],
    ["propagation misspelt", pruning({ propagation: "orphan" })],
    ["labelling with no value", pruning({ labelling: { key: "a", value: "" } })],
    ["appLabels that are no text", pruning({ appLabels: { a: 1 } })],
  ])("%s", async ([title, call]) => {
    const tools = await untouched();
    expect(await failureOf(call(tools))).toMatchObject({
      code: "INVALID_OPTION",
      message: expect.stringContaining(title.split(" ")[0]),
    });
    expect(tools.proxy.writes()).toEqual([]);
  });

  test("a plan that confirm declines", async () => {
    const { cluster, plan, proxy } = await untouched();
    const error = await failureOf(apply(cluster, await plan([kept]), { confirm: () => false }));
    expect([error.code, proxy.writes()]).toEqual(["NOT_CONFIRMED", []]);
  });

  test("a plan whose pruned object was edited since", async (context) => {
    const tools = await deployedWith(context, [kept, dropped]);
    const planned = await tools.plan([kept]);
    await tools.admin.api.patch(tools.placed(dropped), { data: { key: "precious" } });
    expect((await failureOf(apply(tools.cluster, planned))).code).toBe("STALE_PLAN");
    expect(tools.proxy.writes()).toEqual([]);
  });
});

test("an option of the caller's own does not reach the record", async () => {
  const { cluster, deploy } = await setUp();
  await deploy([kept], { action: "create", restores: "all" });
  expect((await history(cluster, { app: "shop" })).at(-1)).toMatchObject({
    action: "deploy",
    restores: undefined,
  });
});

test("logs with an undefined selector are the app's", async () => {
  const { cluster } = await untouched();
  const lines = logs(cluster, { app: "other", selector: undefined });
  expect((await failureOf(lines.next())).code).toBe("APP_NOT_FOUND");
});
