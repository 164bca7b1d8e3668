// How kapp's front end prints a plan.
import { refKey } from "@davit/core";
import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { KAPP } from "../src/kapp/grammar.ts";
import { showPlan } from "../src/kapp/output/changes.ts";
import { uiFor } from "../src/kapp/output/ui.ts";
import { flagsOf } from "./flags-support.ts";
import { DEPLOY, rowsOf } from "./kapp-support.ts";
import { created, deleted, planOf, updated } from "./plans.ts";

const { configMap, deployment } = samples;
const named = (name) => ({ name, namespace: "prod" });
const web = (minReadySeconds) => deployment(named("web"), { spec: { minReadySeconds } });

/** Prints a plan to a pipe. Each row is a change, and the live object that it is about. */
async function printed(line, rows) {
  const flags = await flagsOf(KAPP, `${DEPLOY} ${line}`);
  let stdout = "";
  const io = { stdout: { write: (text) => (stdout += text) }, stderr: { write() {} }, env: {} };
  const ui = uiFor(flags, io);
  const live = new Map(rows.map(([{ ref }, object]) => [refKey(ref), object]));
  const scene = { live, wait: true, updateStrategy: flags["apply-default-update-strategy"] };
  showPlan({ flags, io, ui }, planOf(rows.map(([change]) => change)), { cluster: {}, scene, more: [] });
  ui.end();
  return { stdout };
}

describe("the table of changes", () => {
  const one = configMap(named("one"));
  const rows = [
    [updated(one, configMap(named("one"), { key: "other" })), one],
    [created(configMap("new"))],
    [updated(web(1), web(2)), web(1)],
    [deleted("old"), configMap(named("old"))],
  ];

  test("has the state of each object that exists", async () => {
    expect(
      rowsOf(await printed("--json", rows)).map((row) => [row.name, row.op, row.reconcile_state]),
    ).toEqual([
      ["new", "create", ""],
      ["old", "delete", "ok"],
      ["one", "update", "ok"],
      ["web", "update", "ongoing"],
    ]);
  });

  test("has API versions on request", async () => {
    const shown = rowsOf(await printed("--json --column version", rows));
    expect(shown.map(({ version }) => version)).toEqual(["v1", "v1", "v1", "apps/v1"]);
  });

  const annotated = (key, value) =>
    configMap({ ...named("a"), annotations: { [`kapp.k14s.io/${key}`]: value } });
  const fallback = annotated("create-strategy", "fallback-on-update");
  const unawaited = annotated("disable-wait", "");
  const orphan = annotated("delete-strategy", "orphan");

  test.each([
    ["create|fallback on update|reconcile", created(fallback)],
    ["create||", created(unawaited)],
    ["create||reconcile", created(orphan)],
    ["update|fallback on replace|reconcile", updated(fallback, fallback), fallback],
    ["update|fallback on replace|", updated(unawaited, unawaited), unawaited],
    ["delete||delete", deleted("a"), fallback],
    ["delete||", deleted("a"), unawaited],
    ["delete|orphan|delete", { ...deleted("a"), op: "release" }, orphan],
  ])("has the strategy and the wait that were asked for: %s", async (expected, change, live) => {
    const flags = "--json --apply-default-update-strategy=fallback-on-replace";
    const [row] = rowsOf(await printed(flags, [[change, live]]));
    expect([row.op, row.op_strategy, row.wait_to].join("|")).toBe(expected);
  });

  test("is in a pipe's text too, with the totals after it", async () => {
    const { stdout } = await printed("", [[created(configMap("a"))], [created(configMap("b"))]]);
    expect(stdout).toMatch(/^Changes\n\nNamespace .*\nprod +a +ConfigMap .*\n\^ +b .*\n\nOp: +2 create/m);
  });
});

test("each diff is headed by the operation, the object and its API version", async () => {
  const same = configMap(named("same"));
  const { stdout } = await printed("-c --diff-changes-yaml", [
    [deleted("old"), configMap(named("old"))],
    [{ ...updated(same, same), op: "unchanged", readiness: { state: "ready" } }, same],
    [created(web(1))],
  ]);
  expect(stdout.split("\n").filter((line) => line.includes(") namespace: "))).toEqual([
    "# delete: configmap/old (v1) namespace: prod",
    "# create: deployment/web (apps/v1) namespace: prod",
    "@@ delete configmap/old (v1) namespace: prod @@",
    "@@ create deployment/web (apps/v1) namespace: prod @@",
  ]);
});
