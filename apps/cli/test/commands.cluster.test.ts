import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { setUp, yamlOf } from "./support.ts";

const { claim, configMap, deployment, secret } = samples;
const linesOf = (text) =>
  text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

test("results go to stdout and progress to stderr", async () => {
  const { davit, namespace, write } = await setUp();
  await write({ "app.yaml": [configMap("settings"), deployment("web")] });
  const { code, stdout, stderr } = await davit("deploy -a shop -f @app.yaml --yes");
  expect(code).toBe(0);
  expect(stdout).toContain(`App shop in namespace ${namespace} on https://`);
  expect(stdout).toMatch(/\+ create +ConfigMap\/settings.*Plan: 2 to create\.\nDone: 2 created\.\n$/s);
  expect(stderr).toMatch(/created +ConfigMap\/settings.*ready +Deployment\/web/s);

  expect((await davit("list")).stdout).toMatch(new RegExp(`${namespace} +shop +- +2 `));
  expect((await davit("status -a shop")).stdout).toMatch(/Deployment\/web +ready.*2 of 2 ready/s);
  expect((await davit("delete -a shop --yes")).stdout).toContain("Done: 2 deleted.");
  expect(await davit("delete -a shop")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("no such app"),
  });
  expect(await davit("status -a shop")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("There is no app shop"),
  });
});

test("plan shows a masked diff, writes nothing, and tells changes by its exit code", async () => {
  const { davit, proxy } = await setUp();
  const input = (value) => ({
    stdin: yamlOf([configMap("settings", { value }), secret("db", { password: `hunter-${value}` })]),
  });
  await davit("deploy -a shop -f - --yes", input("old"));
  proxy.reset();
  expect(await davit("plan -a shop -f - --exit-code", input("old"))).toMatchObject({ code: 0 });
  expect(await davit("plan -a shop -f -", input("new"))).toMatchObject({ code: 0 });
  const { code, stdout } = await davit("plan -a shop -f - --exit-code", input("new"));
  expect(code).toBe(2);
  expect(stdout).toMatch(/- +value: old\n +\+ +value: new/);
  expect(stdout).toContain("*** (after)");
  const json = await davit("plan -a shop -f - -o json", input("new"));
  expect(JSON.parse(json.stdout)).toMatchObject({ type: "plan", hasChanges: true, summary: { update: 2 } });
  expect(stdout + json.stdout).not.toMatch(new RegExp(`hunter|${btoa("hunter")}`));
  expect(proxy.writes()).toEqual([]);
});

test("colour is for terminals or on request, and text from a manifest cannot steer the terminal", async () => {
  const { davit } = await setUp();
  const input = (value) => yamlOf([configMap("settings", { value })]);
  await davit("deploy -a shop -f - --yes", { stdin: input("a") });
  const shown = async (env) => (await davit("plan -a shop -f -", { stdin: input("\u001b[2J"), env })).stdout;
  expect(await shown({})).not.toContain("\u001b");
  expect(await shown({ FORCE_COLOR: "1", NO_COLOR: "1" })).not.toContain("\u001b");
  expect(await shown({ FORCE_COLOR: "1" })).toContain("\u001b[32m");
  expect(await shown({ FORCE_COLOR: "1" })).not.toContain("\u001b[2J");
});

test("-o json is one value a line, and ends with the result or the error", async () => {
  const { davit } = await setUp();
  const done = await davit("deploy -a shop -f - --yes -o json", { stdin: yamlOf([configMap("a")]) });
  expect(linesOf(done.stdout).map(({ type }) => type)).toEqual(["plan", "applying", "applied", "result"]);
  const failed = await davit("deploy -a shop -f - --yes -o json", { stdin: "" });
  expect(failed.code).toBe(1);
  expect(linesOf(failed.stdout)).toMatchObject([{ type: "error", problems: [{ code: "EMPTY_INPUT" }] }]);
});

test("a held object fails a delete, which names the flag that then works", async () => {
  const { davit, get, write } = await setUp();
  await write({ "app.yaml": [claim("data"), configMap("a")] });
  await davit("deploy -a shop -f @app.yaml --yes");
  const { code, stderr } = await davit("delete -a shop --yes");
  expect(code).toBe(1);
  const [flag] = /--allow-delete \S+/.exec(stderr);
  expect(flag).toBe("--allow-delete PersistentVolumeClaim/data");
  expect(await davit(`delete -a shop --yes ${flag}`)).toMatchObject({ code: 0 });
  expect(await get(claim("data"))).toBeUndefined();
});

describe("consent", () => {
  const many = ["a", "b", "c", "d"].map((name) => configMap(name));

  test("with no terminal, a change fails at once and no change succeeds", async () => {
    const { davit, proxy, write } = await setUp();
    await write({ "app.yaml": many });
    expect(await davit("deploy -a shop -f @app.yaml")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("--yes"),
    });
    expect(proxy.writes()).toEqual([]);
    await davit("deploy -a shop -f @app.yaml --yes");
    expect(await davit("deploy -a shop -f @app.yaml")).toMatchObject({ code: 0 });
  });

  test.each([
    ["y", 0],
    ["n", 1],
    ["", 1],
  ])("the answer %j exits with %d", async (answer, code) => {
    const { davit, proxy, write } = await setUp();
    await write({ "app.yaml": many });
    expect(await davit("deploy -a shop -f @app.yaml", { answers: [answer] })).toMatchObject({ code });
    expect(proxy.writes().length > 0).toBe(code === 0);
  });

  test("a mass delete needs an answer of its own, which neither y nor --yes is", async () => {
    const { davit, proxy, uids, write } = await setUp();
    await write({ "all.yaml": many, "one.yaml": many.slice(0, 1) });
    await davit("deploy -a shop -f @all.yaml --yes");
    proxy.reset();
    const refused = { code: 1, stderr: expect.stringContaining("--allow-mass-delete") };
    expect(await davit("plan -a shop -f @one.yaml")).toMatchObject(refused);
    expect(await davit("deploy -a shop -f @one.yaml --yes", { answers: ["3"] })).toMatchObject(refused);
    expect(await davit("deploy -a shop -f @one.yaml", { answers: ["y", "y"] })).toMatchObject(refused);
    expect(proxy.writes()).toEqual([]);
    expect(await davit("deploy -a shop -f @one.yaml", { answers: ["3", "y"] })).toMatchObject({ code: 0 });
    expect((await uids(many)).filter(Boolean)).toHaveLength(1);
  });
});
