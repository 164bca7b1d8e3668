import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { idle, input, setUp, shared } from "./app-support.ts";

const { claim, configMap, deployment, secret } = samples;
const linesOf = (text) =>
  text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

test("results go to stdout and progress to stderr", async () => {
  const { asUser, namespace, write } = await setUp();
  const davit = await asUser();
  await write({ "app.yaml": [configMap("settings"), deployment("web", idle)] });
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

describe("plan", () => {
  const app = (value) =>
    input([configMap("settings", { value }), secret("db", { password: `hunter-${value}` })]);
  const deployed = shared(async (context) => {
    const tools = await setUp(context);
    await tools.ok("deploy -a shop -f - --yes", app("old"));
    return tools;
  });

  test("shows a masked diff, writes nothing, and tells changes by its exit code", async () => {
    const { watched } = await deployed();
    expect(await watched("plan -a shop -f - --exit-code", app("old"))).toMatchObject({ code: 0, writes: [] });
    const { code, stdout, writes } = await watched("plan -a shop -f - --exit-code", app("new"));
    expect([code, writes]).toEqual([2, []]);
    expect(stdout).toMatch(/- +value: old\n +\+ +value: new/);
    expect(stdout).toContain("*** (after)");
    const json = await watched("plan -a shop -f - -o json", app("new"));
    expect(json).toMatchObject({ code: 0, writes: [] });
    expect(JSON.parse(json.stdout)).toMatchObject({ type: "plan", hasChanges: true, summary: { update: 2 } });
    expect(stdout + json.stdout).not.toMatch(new RegExp(`hunter|${btoa("hunter")}`));
  });

  test("has colour for terminals or on request, and text from a manifest cannot steer the terminal", async () => {
    const { ok } = await deployed();
    const shown = async (env) => (await ok("plan -a shop -f -", { ...app("\u001b[2J"), env })).stdout;
    expect(await shown({})).not.toContain("\u001b");
    expect(await shown({ FORCE_COLOR: "1", NO_COLOR: "1" })).not.toContain("\u001b");
    const coloured = await shown({ FORCE_COLOR: "1" });
    expect(coloured).toContain("\u001b[32m");
    expect(coloured).not.toContain("\u001b[2J");
  });
});

test("-o json is one value a line, and ends with the result or the error", async () => {
  const { davit } = await setUp();
  const done = await davit("deploy -a shop -f - --yes -o json", input([configMap("a")]));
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
  const files = { "all.yaml": many, "one.yaml": many.slice(0, 1), "more.yaml": [...many, configMap("e")] };
  async function deploy(context) {
    const app = await setUp(context);
    await app.write(files);
    await app.ok("deploy -a shop -f @all.yaml", { answers: ["y"] });
    return app;
  }
  const deployed = shared(deploy);

  test("is given by the answer y", async () => {
    const { uids } = await deployed();
    expect(await uids(many)).not.toContain(undefined);
  });

  test.each(["n", ""])("is not given by the answer %j", async (answer) => {
    const { watched } = await deployed();
    expect(await watched("deploy -a shop -f @more.yaml", { answers: [answer] })).toMatchObject({
      code: 1,
      writes: [],
    });
  });

  test("is asked for below the plan, also when stdout goes elsewhere", async () => {
    const { davit } = await deployed();
    const { stderr } = await davit("deploy -a shop -f @more.yaml", { answers: ["n"] });
    expect(stderr).toMatch(/create +ConfigMap\/e.*Deploy app shop/s);
  });

  test("with no terminal, a change fails at once and no change succeeds", async () => {
    const { davit, watched } = await deployed();
    expect(await watched("deploy -a shop -f @more.yaml")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("--yes"),
      writes: [],
    });
    expect(await davit("deploy -a shop -f @all.yaml")).toMatchObject({ code: 0 });
  });

  test("a mass delete needs an answer of its own, which neither y nor --yes is", async () => {
    const { ok, uids, watched } = await deploy();
    const refused = { code: 1, stderr: expect.stringContaining("--allow-mass-delete"), writes: [] };
    expect(await watched("plan -a shop -f @one.yaml")).toMatchObject(refused);
    expect(await watched("deploy -a shop -f @one.yaml --yes", { answers: ["3"] })).toMatchObject(refused);
    expect(await watched("deploy -a shop -f @one.yaml", { answers: ["y", "y"] })).toMatchObject(refused);
    await ok("deploy -a shop -f @one.yaml", { answers: ["3", "y"] });
    expect((await uids(many)).filter(Boolean)).toHaveLength(1);
  });
});
