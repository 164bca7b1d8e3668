import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { idle, input } from "./app-support.ts";
import { DEPLOY, NO_SEARCH, opsOf, rowsOf, setUp } from "./kapp-support.ts";

const { claim, configMap, deployment, secret } = samples;
const maps = (...names) => names.map((name) => configMap(name));

test("exit statuses tell whether there are changes, and a diff run writes nothing", async () => {
  const { kapp, namespace, watched } = await setUp();
  const app = input(maps("a"));
  expect(await watched("deploy -a shop -f - --diff-run --diff-exit-status --tty=false", app)).toEqual({
    code: 3,
    stdout: `${namespace}\ta\tConfigMap\t-\tcreate\t-\treconcile\t-\t-\t\n`,
    stderr: "kapp: Error: Exiting after diffing with pending changes (exit status 3)\n",
    writes: [],
  });
  const codes = [];
  for (const line of [
    `${DEPLOY} --apply-exit-status`,
    `${DEPLOY} --apply-exit-status`,
    `${DEPLOY} --diff-exit-status`,
    `${DEPLOY} --diff-run --diff-exit-status`,
  ])
    codes.push((await kapp(line, app)).code);
  expect(codes).toEqual([3, 2, 0, 2]);
});

test("a delete has those exit statuses too, unless there is no such app", async () => {
  const { kapp, native } = await setUp();
  await native(DEPLOY, input(maps("a")));
  const codes = [];
  for (const flags of ["--diff-run --diff-exit-status", "-y --apply-exit-status", "-y --apply-exit-status"])
    codes.push((await kapp(`delete -a shop ${flags} ${NO_SEARCH}`)).code);
  expect(codes).toEqual([3, 3, 0]);
});

test("--json has kapp's table of changes, and diffs are shown on request and masked", async () => {
  const { ok } = await setUp();
  await ok(DEPLOY, input([...maps("same", "old"), secret("db")]));
  const next = input([...maps("same", "new"), secret("db", { password: "hunter3" })]);
  expect((await ok(`${DEPLOY} --diff-run`, next)).stdout).not.toContain("password");
  const result = await ok(`${DEPLOY} --json -c --diff-changes-yaml --diff-mask=false`, next);
  const { Tables, Blocks, Lines } = JSON.parse(result.stdout);
  expect(opsOf(result)).toEqual(["update db", "create new", "delete old"]);
  expect(Tables[0].Rows[2]).toMatchObject({
    kind: "ConfigMap",
    wait_to: "delete",
    reconcile_state: "ok",
    age: expect.stringMatching(/^\d+s$/),
  });
  expect(Tables[0].Notes[0]).toBe("Op:      1 create, 1 delete, 1 update, 0 noop, 0 exists");
  expect(Blocks.join("")).toContain("*** (after)");
  expect(Lines.at(-1)).toBe("Succeeded");
  expect(result.stdout).not.toMatch(new RegExp(`hunter|${btoa("hunter")}`));
});

describe("consent", () => {
  test("is a line from stdin, terminal or not", async () => {
    const { kapp, watched, write } = await setUp();
    await write({ "a.yaml": maps("a") });
    const refused = { code: 1, stderr: expect.stringContaining("--yes"), writes: [] };
    for (const stdin of ["", "n\n"])
      expect(await watched("deploy -a shop -f @a.yaml", { stdin })).toMatchObject(refused);
    expect(await watched("deploy -a shop -f -", input(maps("a")))).toMatchObject(refused);
    expect((await kapp("deploy -a shop -f @a.yaml", { stdin: "y\n" })).code).toBe(0);
    expect((await kapp("deploy -a shop -f @a.yaml")).code).toBe(0);
  });

  test("for a mass delete is neither --yes nor kapp's allow-empty flag", async () => {
    const { kapp, ok, uids, write } = await setUp();
    const all = maps("a", "b", "c", "d");
    await ok(DEPLOY, input(all));
    await write({ "a.yaml": maps("a") });
    const before = await uids(all);
    const line = "deploy -a shop -f @a.yaml --dangerous-allow-empty-list-of-resources";
    expect((await kapp(`${line} -y`)).stderr).toContain("--allow-mass-delete");
    expect((await kapp(line, { stdin: "y\ny\n" })).code).toBe(1);
    expect(await uids(all)).toEqual(before);
    await ok(line, { stdin: "3\ny\n" });
    expect(await uids(all)).toEqual([before[0], undefined, undefined, undefined]);
  });

  test("for an empty app is kapp's allow-empty flag", async () => {
    const { kapp, ok, uids } = await setUp();
    const all = maps("a", "b", "c");
    await ok(DEPLOY, input(all));
    expect((await kapp(DEPLOY)).code).toBe(1);
    await ok(`${DEPLOY} --patch`);
    expect(await uids(all)).not.toContain(undefined);
    await ok(`${DEPLOY} --dangerous-allow-empty-list-of-resources`);
    expect(await uids(all)).toEqual([undefined, undefined, undefined]);
  });

  test("for a claim is --allow-delete", async () => {
    const { kapp, native, ok } = await setUp();
    await native(`${DEPLOY} --wait=false`, input([claim("data")]));
    expect(await kapp(`delete -a shop -y ${NO_SEARCH}`)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("--allow-delete"),
    });
    await ok(`delete -a shop -y --allow-delete PersistentVolumeClaim ${NO_SEARCH}`);
  });
});

test("what a filter or --patch leaves out is left for a later deploy", async () => {
  const { ok } = await setUp();
  await ok(DEPLOY, input(maps("one", "old")));
  const next = input([configMap("one", { key: "other" }), configMap("new")]);
  const ops = async (flags) => opsOf(await ok(`${DEPLOY} --json ${flags}`, next));
  expect(await ops('--diff-filter {"ops":["add"]}')).toEqual(["create new"]);
  expect(await ops("--patch")).toEqual(["update one"]);
  expect(await ops("--diff-run")).toEqual(["delete old"]);
});

test("a filter that leaves nothing of the input is refused, unless it may only prune", async () => {
  const { ok, uids, watched } = await setUp();
  await ok(DEPLOY, input(maps("a", "b", "c")));
  const line = `${DEPLOY} --filter-name b`;
  expect(await watched(line, input(maps("a")))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("selects nothing"),
    writes: [],
  });
  await ok(`${line} --dangerous-allow-empty-list-of-resources`, input(maps("a")));
  expect(await uids(maps("a", "b", "c"))).toEqual([expect.any(String), undefined, expect.any(String)]);
  expect(opsOf(await ok(`${DEPLOY} --json --diff-run`, input(maps("a"))))).toEqual(["delete c"]);
});

test("--diff-filter selects a new version by its full name", async () => {
  const { ok } = await setUp();
  const versioned = (key) =>
    configMap({ name: "cfg", annotations: { "kapp.k14s.io/versioned": "" } }, { key });
  await ok(DEPLOY, input([versioned("1")]));
  const line = `${DEPLOY} --json --diff-run --diff-filter {"newResource":{"names":["cfg-ver-2"]}}`;
  expect(opsOf(await ok(line, input([versioned("2"), configMap("other")])))).toEqual(["create cfg-ver-2"]);
});

test("a filtered delete keeps the app, and is listed among its changes", async () => {
  const { get, native, ok } = await setUp();
  await ok(DEPLOY, input(maps("a", "b")));
  await ok(`delete -a shop -y --filter-name a ${NO_SEARCH}`);
  expect(await get(configMap("a"))).toBeUndefined();
  expect((await native("status -a shop")).stdout).toMatch(/ConfigMap\/b +ready.*1 of 1 ready/s);
  expect(rowsOf(await ok("ac ls -a shop --json"))[0].description).toBe("delete");
});

test("the label scopes selectors unless that is turned off, and is written to the metadata file", async () => {
  const { folder, get, namespace, ok } = await setUp();
  await ok(`${DEPLOY} --wait=false --app-metadata-file-output @meta.json`, input([deployment("web", idle)]));
  const { labelKey, labelValue, ...rest } = JSON.parse(await readFile(join(folder, "meta.json"), "utf8"));
  expect(rest).toMatchObject({
    lastChange: { successful: true, namespaces: [namespace] },
    usedGKs: [{ Group: "apps", Kind: "Deployment" }],
  });
  expect((await get(deployment("web"))).spec.selector.matchLabels).toEqual({
    app: "web",
    [labelKey]: labelValue,
  });
  expect((await ok("label -a shop")).stdout).toBe(`kapp.k14s.io/app=${labelValue}`);
  await ok(
    "deploy -a plain -f - -y --wait=false --default-label-scoping-rules=false",
    input([deployment("api", idle)]),
  );
  expect((await get(deployment("api"))).spec.selector.matchLabels).toEqual({ app: "api" });
});

test("--wait-timeout ends a wait, and an unready object keeps the plan from being empty", async () => {
  const { kapp } = await setUp();
  const app = input([deployment("web", { spec: { minReadySeconds: 300 } })]);
  expect(await kapp(`${DEPLOY} --wait-timeout 200ms`, app)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Deployment/web"),
  });
  const preview = await kapp(`${DEPLOY} --diff-run --diff-exit-status --json`, app);
  expect([preview.code, rowsOf(preview)]).toMatchObject([3, [{ name: "web", reconcile_state: "ongoing" }]]);
});

test.each([
  ["", false],
  [" --exit-early-on-wait-error=false", true],
])("after a failed Job%s, what does not depend on it goes ahead: %s", async (flags, goesAhead) => {
  const { admin, get, kapp, namespace } = await setUp();
  const late = samples.service({
    name: "late",
    annotations: { "kapp.k14s.io/change-rule": "upsert after upserting first" },
  });
  const first = deployment(
    { name: "first", annotations: { "kapp.k14s.io/change-group": "first" } },
    { behaviour: "unready" },
  );
  const failing = samples.job("failing", { behaviour: "failing" });
  const running = kapp(DEPLOY + flags, input([failing, first, late]));
  await expect.poll(async () => (await get(failing))?.status?.conditions?.at(-1).type).toBe("Failed");
  if (goesAhead) await admin.releasePods({ namespace });
  expect((await running).code).toBe(1);
  expect((await get(late)) !== undefined).toBe(goesAhead);
});

test("a Service stays headless when its manifest drops clusterIP", async () => {
  const { get, kapp, ok } = await setUp();
  const plain = samples.service("db");
  await ok(DEPLOY, input([{ ...plain, spec: { ...plain.spec, clusterIP: "None" } }]));
  const { uid } = (await get(plain)).metadata;
  const next = input([{ ...plain, spec: { ...plain.spec, publishNotReadyAddresses: true } }]);
  await ok(DEPLOY, next);
  expect(await get(plain)).toMatchObject({
    metadata: { uid },
    spec: { clusterIP: "None", publishNotReadyAddresses: true },
  });
  expect((await kapp(`${DEPLOY} --diff-run --diff-exit-status`, next)).code).toBe(2);
});
