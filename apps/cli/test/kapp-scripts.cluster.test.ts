// What scripts read from kapp, and how they answer it.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { runKapp } from "../src/index.ts";
import { input, shared } from "./app-support.ts";
import { DEPLOY, NEARBY, NO_SEARCH, rowsOf, setUp } from "./kapp-support.ts";

const { configMap, deployment, job, secret, service } = samples;
const cells = (result, ...keys) => rowsOf(result).map((row) => keys.map((key) => row[key]).join("|"));

test("a change is described by its operations and its waits", async () => {
  const { native, ok } = await setUp();
  await ok(DEPLOY, input([configMap("a"), configMap("b")]));
  await ok(`${DEPLOY} --wait=false`, input([configMap("a", { key: "other" }), configMap("b")]));
  await native("deploy -a shop -f - --yes", input([configMap("a", { key: "other" }), configMap("c")]));
  expect(cells(await ok("app-change ls -a shop --json"), "description")).toEqual([
    "update: Op: 1 create, 1 delete, 0 update, 0 noop, 0 exists / Wait to: 1 reconcile, 1 delete, 0 noop",
    "update: Op: 0 create, 0 delete, 1 update, 0 noop, 0 exists / Wait to: 0 reconcile, 0 delete, 1 noop",
    "update: Op: 2 create, 0 delete, 0 update, 0 noop, 0 exists / Wait to: 2 reconcile, 0 delete, 0 noop",
  ]);
});

describe("an app whose last deploy failed", () => {
  const failing = [secret("db"), job("once", { behaviour: "failing" })];
  const failed = shared(async (context) => {
    const { folder, kapp } = await setUp(context);
    const both = [configMap("a"), secret("db")];
    const metadata = [];
    for (const [flags, manifests] of [
      [" --diff-run", both],
      ["", both],
      [" --diff-run", [secret("db")]],
      ["", [secret("db")]],
      ["", failing],
    ]) {
      const { code } = await kapp(
        `${DEPLOY} --app-metadata-file-output @meta.json${flags}`,
        input(manifests),
      );
      const { lastChange, usedGKs } = JSON.parse(await readFile(join(folder, "meta.json"), "utf8"));
      metadata.push([code, lastChange.successful, ...usedGKs.map(({ Kind }) => Kind)]);
    }
    return { kapp, metadata };
  });

  test("had a metadata file after each run, with the kinds that it had then", async () => {
    expect((await failed()).metadata).toEqual([
      [0, undefined],
      [0, true, "ConfigMap", "Secret"],
      [0, true, "ConfigMap", "Secret"],
      [0, true, "Secret"],
      [1, false, "Secret", "Job"],
    ]);
  });

  test("has the reason for its unchanged Job's failure in the table of changes", async () => {
    const { kapp } = await failed();
    const [row] = rowsOf(await kapp(`${DEPLOY} --diff-run --json`, input(failing)));
    expect(row).toMatchObject({ op: "", wait_to: "reconcile", reconcile_state: "fail" });
    expect(row.reconcile_info).toMatch(/reason\nBackoffLimitExceeded: /);
  });
});

describe("a delete", () => {
  const inherited = (result) =>
    rowsOf(result)
      .filter(({ op }) => op === "")
      .map(({ kind, wait_to }) => `${kind} ${wait_to}`)
      .sort();

  const deleted = shared(async (context) => {
    const { admin, get, namespace, ok } = await setUp(context);
    await ok(DEPLOY, input([deployment("web"), service("web")]));
    const [key, value] = (await ok("label -a shop")).stdout.split("=");
    const stranger = configMap({ name: "stranger", namespace, labels: { [key]: value } });
    await admin.api.create(stranger);
    const list = (apiVersion, kind) => admin.api.list(apiVersion, kind, { namespace });
    for (const type of [
      ["v1", "Endpoints"],
      ["discovery.k8s.io/v1", "EndpointSlice"],
    ])
      await expect.poll(() => list(...type)).toHaveLength(1);

    const preview = (flags) => ok(`delete -a shop --diff-run --json ${NEARBY} ${flags}`);
    return {
      unsearched: await preview(NO_SEARCH),
      filtered: await preview("--filter-kind Service,Endpoints,Pod"),
      result: await ok("delete -a shop -y --json"),
      pods: await list("v1", "Pod"),
      stranger: await get(stranger),
    };
  });

  test("lists what goes with its objects, and ends when that is gone", async () => {
    const { result, pods } = await deleted();
    expect(inherited(result)).toEqual([
      "EndpointSlice delete",
      "Endpoints delete",
      "Pod delete",
      "ReplicaSet delete",
    ]);
    expect(pods).toEqual([]);
  });

  test("lists less of that with a filter, and none with --wait-ignored=false", async () => {
    const { filtered, unsearched } = await deleted();
    expect([inherited(filtered), inherited(unsearched)]).toEqual([["Endpoints delete"], []]);
  });

  test("neither deletes nor waits for what only has the label", async () => {
    const { result, stranger } = await deleted();
    expect(cells(result, "name")).not.toContain("stranger");
    expect(stranger).toBeDefined();
  });
});

describe("one answer on a pipe that stays open, after another run got in", () => {
  async function answerAfter(others) {
    const { admin, folder, get, namespace, ok, write } = await setUp();
    const withKey = (key) => [configMap("a", { key })];
    await ok(DEPLOY, input(withKey("first")));
    await write({ "a.yaml": withKey("mine") });
    const stdin = new PassThrough();
    const output = { stdout: "", stderr: "" };
    const stream = (name) => ({ write: (text) => (output[name] += text) });
    const running = runKapp(
      ["deploy", "--tty", "-a", "shop", "-n", namespace, "-f", join(folder, "a.yaml")],
      {
        env: { KUBECONFIG: admin.kubeconfig },
        stdin,
        stdout: stream("stdout"),
        stderr: stream("stderr"),
      },
    );
    await expect.poll(() => output.stdout).toMatch(/^Wait to: 1 reconcile.*\n+Continue\? \[yN\]: $/m);
    for (const key of others) await ok(DEPLOY, input(withKey(key)));
    stdin.write("y\n");
    return { code: await running, stderr: output.stderr, key: (await get(configMap("a"))).data.key };
  }

  test("counts if the changes are the same", async () => {
    expect(await answerAfter(["other", "first"])).toMatchObject({ code: 0, key: "mine" });
  });

  test("does not count for other changes", async () => {
    expect(await answerAfter(["other"])).toEqual({
      code: 1,
      stderr: expect.stringContaining("no longer holds"),
      key: "other",
    });
  });
});
