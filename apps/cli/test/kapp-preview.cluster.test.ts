// What kapp's commands show or refuse. They write nothing, so the tests can share an app.
import { readFile, symlink } from "node:fs/promises";
import { join } from "node:path";
import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { input, shared } from "./app-support.ts";
import { kapp as bare, DEPLOY, opsOf, rowsOf, setUp } from "./kapp-support.ts";

const { configMap, secret } = samples;
const [same, one, old] = [
  configMap("same"),
  configMap("one"),
  configMap({ name: "old", labels: { tier: "old" } }),
];
const next = input([same, configMap("one", { key: "other" }), configMap("new")]);
const PREVIEW = `${DEPLOY} --diff-run --json`;

const deployed = shared(async (context) => {
  const app = await setUp(context);
  await app.ok(DEPLOY, input([same, one, old]));
  return app;
});

test.each([
  ["--patch", ["create new", "update one"]],
  ["--filter-name o%", ["delete old", "update one"]],
  ['--diff-filter {"not":{"ops":["delete"]}}', ["create new", "update one"]],
  ['--diff-filter {"existingResource":{"labels":["tier=old"]}}', ["delete old"]],
])("%s selects %j", async (flags, expected) => {
  const { ok } = await deployed();
  expect(opsOf(await ok(`${PREVIEW} ${flags}`, next))).toEqual(expected);
});

test("an update is shown with the strategy that is the default", async () => {
  const { ok } = await deployed();
  const shown = await ok(`${PREVIEW} --apply-default-update-strategy=fallback-on-replace`, next);
  expect(rowsOf(shown).at(-1)).toMatchObject({ op: "update", op_strategy: "fallback on replace" });
});

test("a blank file needs consent with --diff-filter too", async () => {
  const { kapp, ok, write } = await deployed();
  await write({ "old.yaml": "" });
  const line = `${DEPLOY} -f @old.yaml --diff-filter {} --dangerous-allow-empty-list-of-resources`;
  const rest = input([same, one]);
  expect((await kapp(line, rest)).stderr).toMatch(/old\.yaml: This has no objects/);
  expect(opsOf(await ok(`${line} --allow-empty --diff-run --json`, rest))).toEqual(["delete old"]);
});

test("objects are placed by -n, --into-ns and --map-ns, and checked by --allow-check", async () => {
  const { admin, namespace, ok, watched } = await deployed();
  const other = await admin.createNamespace();
  const line = "deploy -a placed -f - -y --allow-check";
  const placed = async (flags, manifest = configMap("a")) =>
    rowsOf(await ok(`${line} --diff-run --json ${flags}`, input([manifest])))[0].namespace;
  expect(await placed(`--app-namespace ${other}`)).toBe(namespace);
  expect(await placed(`--into-ns ${other}`)).toBe(other);
  expect(await placed(`--map-ns x=${other}`, configMap({ name: "a", namespace: "x" }))).toBe(other);
  const outside = configMap({ name: "a", namespace: other });
  expect(await placed("--allow-all-ns", outside)).toBe(other);
  expect(await watched(`${line} --allow-all-ns --allow-ns x`, input([outside]))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`--allow-ns ${other}`),
    writes: [],
  });
});

test("a folder gives the files that kapp reads", async () => {
  const { folder, ok, write } = await deployed();
  await write({
    "app/.hidden/a.yml": [configMap("a")],
    "app/b.YAML": [configMap("b")],
    "else/c.yml": [configMap("c")],
  });
  await symlink("../else", join(folder, "app/link"));
  expect(opsOf(await ok("deploy -a other -f @app --diff-run --json"))).toEqual(["create a"]);
});

test("another app's object is taken only from the apps that are allowed", async () => {
  const { kapp, ok } = await deployed();
  const line = "deploy -a taker -f - -y --dangerous-ownership-override-allowed-apps";
  const refused = await kapp(`${line} other`, input([same]));
  expect(refused.stderr).toContain("--dangerous-override-ownership-of-existing-resources");
  expect(opsOf(await ok(`${line} other,shop --diff-run --json`, input([same])))).toEqual(["update same"]);
});

test("the connection and the namespace come from kapp's variables", async () => {
  const { admin, namespace } = await deployed();
  const inline = await readFile(admin.kubeconfig, "utf8");
  for (const env of [
    { KAPP_KUBECONFIG: admin.kubeconfig },
    { KAPP_KUBECONFIG_YAML: inline, KAPP_KUBECONFIG: "/none" },
  ])
    expect((await bare("ls --column name", { env: { ...env, KAPP_NAMESPACE: namespace } })).stdout).toBe(
      "shop\t\n",
    );
});

test.each(["inspect", "label", "logs", "ac ls", "rename --new-name b"])(
  "%s fails for an unknown app",
  async (line) => {
    const { kapp, namespace } = await deployed();
    expect(await kapp(`${line} -a other`)).toMatchObject({
      code: 1,
      stdout: "",
      stderr: expect.stringContaining(`kapp: Error: App 'other' (namespace: ${namespace}) does not exist`),
    });
  },
);

describe("with read-only rights", () => {
  const viewerOf = (app) => app.asUser({ clusterRole: "view" });
  const viewer = shared(async () => viewerOf(await deployed()));
  const COMPARE = `${PREVIEW} --diff-exit-status`;

  test("a diff run shows the changes, and says that they are approximate", async () => {
    const view = await viewer();
    expect((await view(`${COMPARE} -a other`, input([configMap("new")]))).code).toBe(3);
    expect((await view(COMPARE, input([same, one, old]))).code).toBe(2);

    const result = await view(COMPARE, next);
    expect(opsOf(result)).toEqual(["create new", "delete old", "update one"]);
    expect(result).toMatchObject({ code: 3, stderr: expect.stringContaining("approximate") });
    expect(opsOf(await view(`${COMPARE} --diff-filter {"ops":["add"]}`, next))).toEqual(["create new"]);
    expect((await view(DEPLOY, next)).code).toBe(1);
  });

  test("a group has a diff run too", async () => {
    const [{ write }, view] = await Promise.all([deployed(), viewer()]);
    await write({ "src/a/a.yml": [configMap("a")] });
    expect(opsOf(await view("ag deploy -g g -d @src --diff-run --json"))).toEqual(["create a"]);
  });

  test("an object that cannot be read is named, and counts as pending", async () => {
    const app = await setUp();
    await app.ok(DEPLOY, input([secret("db")]));
    const view = await viewerOf(app);
    const unread = { code: 3, stderr: expect.stringContaining("Secret/db") };
    expect(await view(COMPARE, input([secret("db")]))).toMatchObject(unread);
    expect(await view("delete -a shop --diff-run --diff-exit-status")).toMatchObject(unread);
  });
});
