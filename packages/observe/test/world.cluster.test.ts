import { defaultPolicy as policy } from "@davit/config";
import { samples } from "@davit/testkit";
import { expect, test } from "vitest";
import { observe } from "../src/index.ts";
import { entryOf, failureOf, setUp } from "./support.ts";

const { configMap, secret, service } = samples;

function observed({ cluster, app, served }, { recorded = [], wanted }, options) {
  const manifests = wanted.map((resource) => ({ resource, source: { file: "app.yaml" } }));
  const records = [{ app, entries: recorded.map(entryOf), revision: "1" }];
  return observe(cluster, { records, inputs: [{ app, manifests, policy }], served }, options);
}

const outcomesOf = ({ tried }) => tried.map(({ dryRun }) => dryRun?.outcome);

test.concurrent("each write is dry-run, a refusal is an answer, and nothing is written", async (context) => {
  const world = await setUp(context, { proxy: true });
  const recorded = await Promise.all([configMap("changed"), configMap("dropped")].map(world.make));
  const wanted = [
    configMap("changed", { key: "new" }),
    configMap("new"),
    service("invalid", { type: "Typo" }),
  ];
  const seen = await observed(world, { recorded, wanted });
  expect(outcomesOf(seen)).toEqual(["accepted", "accepted", "refused"]);
  expect(seen.tried[0].dryRun.preview.data).toEqual({ key: "new" });
  expect(world.proxy.requests.filter(({ dryRun }) => dryRun)).toHaveLength(3);
  expect(world.proxy.writes()).toEqual([]);
});

test.concurrent("a replacement is tried on request, and its delete is only a dry run", async (context) => {
  const world = await setUp(context, { proxy: true });
  const live = await world.make(secret("db"));
  const scope = { recorded: [live], wanted: [{ ...secret("db"), type: "example.com/other" }] };
  expect(outcomesOf(await observed(world, scope))).toEqual(["refused"]);
  expect(outcomesOf(await observed(world, scope, { recreate: true }))).toEqual(["replaceable"]);
  expect(world.proxy.writes()).toEqual([]);
  expect((await world.admin.api.get(live)).metadata.uid).toBe(live.metadata.uid);
});

test.concurrent("an object that appears after it was read is drafted again", async (context) => {
  const world = await setUp(context, { proxy: true });
  const arrivals = [configMap("late")];
  world.proxy.intercept(async ({ dryRun }) => {
    if (dryRun && arrivals.length > 0) await world.admin.api.create(world.placed(arrivals.pop()));
  });
  const { tried } = await observed(world, { wanted: [configMap("late")] });
  expect(tried[0].draft.ownership).toEqual({ is: "unowned" });
});

test.concurrent("an object that never stops changing is named", async (context) => {
  const world = await setUp(context, { proxy: true });
  const live = await world.make(configMap("busy"));
  world.proxy.intercept(async ({ dryRun }) => {
    if (dryRun) await world.admin.api.patch(live, { data: { count: String(world.proxy.requests.length) } });
  });
  const { problems } = await failureOf(observed(world, { recorded: [live], wanted: [configMap("busy")] }));
  expect(problems).toMatchObject([{ code: "STALE_PLAN", ref: { name: "busy" } }]);
});

test.concurrent("a dry run that fails for lack of credentials says nothing about the object", async (context) => {
  const world = await setUp(context, { proxy: true });
  world.proxy.intercept(({ dryRun }) => (dryRun ? { status: 401 } : undefined));
  expect((await failureOf(observed(world, { wanted: [configMap("new")] }))).code).toBe("UNAUTHORIZED");
});
