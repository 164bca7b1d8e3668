import { symlink } from "node:fs/promises";
import { join } from "node:path";
import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { listApps } from "../src/index.ts";
import { flagsIn, holdsOf, stage } from "./guard-support.ts";
import { shared } from "./shared-support.ts";
import { failureOf, opsOf, uniqueName } from "./support.ts";

const { claim, configMap, job, service } = samples;
const [a, b, moving] = ["a", "b", "moving"].map((name) => configMap(name));
const both = { "a/app.yaml": [a], "b/app.yaml": [b] };
const namesIn = async (cluster) => (await listApps(cluster)).map(({ name }) => name);
const failing = job("migrate", { spec: { activeDeadlineSeconds: 0 } });

describe.concurrent("a group", () => {
  // It comes first because a Namespace takes seconds to go, which the other tests can use.
  test("may bring the Namespace that holds its records, and is deleted with no flag", async (context) => {
    const space = samples.namespace(uniqueName("home"));
    const { deleteGroup, deployGroup, get, temporary } = await stage(context, {
      namespace: space.metadata.name,
    });
    await deployGroup({ ...both, "a/namespace.yaml": [temporary(space)] });
    await deleteGroup();
    expect(await get(space)).toBeUndefined();
  });

  test("is deployed in the byte order of its folders, and deleted in reverse", async (context) => {
    const { admin, cluster, deleteGroup, deletes, deployGroup, namespace, written } = await stage(context, {
      proxy: true,
    });
    await deployGroup({ "9-x/app.yaml": [b], "10-x/app.yaml": [a] });
    expect(written()).toEqual(["configmaps/a", "configmaps/b"]);
    await deleteGroup();
    expect(deletes()).toEqual(["configmaps/b", "configmaps/a"]);
    expect(await namesIn(cluster)).toEqual([]);
    expect(
      await admin.api.list("v1", "ConfigMap", { namespace, labelSelector: "davit.dev/role=lock" }),
    ).toEqual([]);
  });
});

describe.concurrent("one plan", () => {
  const deployed = shared(async (context) => {
    const scene = await stage(context, { proxy: true });
    await scene.deployGroup(both);
    scene.proxy.reset();
    return scene;
  });

  test("covers every member and writes nothing", async () => {
    const { planGroup, proxy } = await deployed();
    const plan = await planGroup({ "a/app.yaml": [configMap("a", { key: "new" })], "c/app.yaml": [moving] });
    expect(opsOf(plan)).toEqual(["update ConfigMap/a", "delete ConfigMap/b", "create ConfigMap/moving"]);
    expect(proxy.writes()).toEqual([]);
  });

  test.for([
    ["an invalid object", { "z/app.yaml": [service("web", { type: "ClusterIPSS" })] }, "REJECTED"],
    ["a malformed file", { "z/app.yaml": "a: b: c" }, "SYNTAX"],
    ["an object that two members declare", { "z/app.yaml": [moving] }, "DUPLICATE_RESOURCE"],
    ["a member with no objects", { "b/app.yaml": "" }, "EMPTY_INPUT"],
    ["a blank file in a member that shrinks", { "a/app.yaml": "" }, "EMPTY_INPUT"],
    ["a manifest outside any member", { "app.yaml": [configMap("stray")] }, "INVALID_MANIFEST"],
    ["a folder that cannot name an app", { "Z_z/app.yaml": [configMap("stray")] }, "INVALID_OPTION"],
  ])("is refused whole for %s", async ([, fault, code]) => {
    const { deployGroup, refusal } = await deployed();
    expect((await refusal(() => deployGroup({ ...both, "a/new.yaml": [moving], ...fault }))).code).toBe(code);
  });

  test("is refused for a folder that is missing, has no member, or has a broken link", async () => {
    const { deployGroup, folder, refusal } = await deployed();
    const directory = await folder({ "a/app.yaml": [a] });
    await symlink("nowhere", join(directory, "b"));
    const codeFor = async (options) => (await refusal(() => deployGroup({}, options))).code;
    expect(await codeFor({ directory })).toBe("UNREADABLE_INPUT");
    expect(await codeFor({ directory: join(directory, "missing"), allowEmpty: true })).toBe(
      "UNREADABLE_INPUT",
    );
    expect(await codeFor({})).toBe("EMPTY_INPUT");
  });

  test("prunes nothing in any member if the last one fails", async (context) => {
    const { deployGroup, expectGone, witness } = await stage(context);
    await deployGroup({ ...both, "a/old.yaml": [moving] });
    const survived = await witness(a, b, moving);
    expect((await failureOf(deployGroup({ ...both, "b/job.yaml": [failing] }))).code).toBe("NOT_READY");
    await survived();
    await deployGroup(both);
    await expectGone(moving, failing);
  });
});

describe.concurrent("shrinking", () => {
  test("--allow-empty empties a member, or the whole group", async (context) => {
    const { cluster, deployGroup, expectGone, witness } = await stage(context);
    await deployGroup(both);
    const survived = await witness(a);
    await deployGroup({ ...both, "b/app.yaml": "" }, { allowEmpty: true });
    await expectGone(b);
    await survived();
    await deployGroup({}, { allowEmpty: true });
    await expectGone(a);
    expect(await namesIn(cluster)).toEqual([]);
  });

  test("a member whose folder is gone keeps its record while its claim is held", async (context) => {
    const { cluster, deleteGroup, deployGroup, recorded, witness } = await stage(context);
    await deployGroup({ ...both, "db/app.yaml": [claim("data")] });
    const survived = await witness(claim("data"));
    expect(holdsOf(await deployGroup(both))).toEqual(["PersistentVolumeClaim/data: data"]);
    const error = await failureOf(deleteGroup());
    expect(await recorded("platform-db")).toEqual(["PersistentVolumeClaim/data"]);
    await survived();
    await deleteGroup(flagsIn(error));
    expect(await namesIn(cluster)).toEqual([]);
  });
});

describe.concurrent("membership", () => {
  test("an app or a group whose name only looks like a member's is left alone", async (context) => {
    const { deleteGroup, deploy, deployGroup, witness } = await stage(context);
    await deploy([b], { app: "platform-b" });
    await deployGroup({ "x/app.yaml": [moving] }, { group: "platform-eu" });
    const survived = await witness(b, moving);
    await deployGroup({ "a/app.yaml": [a] });
    await deleteGroup();
    await survived();
  });

  test("an app that has a member's name joins only with --take-ownership", async (context) => {
    const { deploy, deployGroup, refusal, witness } = await stage(context, { proxy: true });
    await deploy([b], { app: "platform-b" });
    const survived = await witness(b);
    expect((await refusal(() => deployGroup(both))).code).toBe("OWNED_ELSEWHERE");
    await deployGroup(both, { takeOwnership: true });
    expect(opsOf((await deployGroup(both)).plan)).toEqual([]);
    await survived();
  });

  test("one member's damaged record stops the whole group", async (context) => {
    const { deleteGroup, deployGroup, edit, refusal } = await stage(context, { proxy: true });
    await deployGroup(both);
    await edit(configMap("davit.app.platform-b"), { data: { "record.json": "{" } });
    expect((await refusal(() => deployGroup({ "a/app.yaml": [a] }))).code).toBe("DAMAGED_RECORD");
    expect((await refusal(() => deleteGroup())).code).toBe("DAMAGED_RECORD");
  });
});

describe.concurrent("moves", () => {
  const adopted = configMap("adopted");
  const sealed = (key) => ({ ...configMap("sealed", { key }), immutable: true });
  const moved = shared(async (context) => {
    const scene = await stage(context);
    await scene.byHand(adopted);
    await scene.deployGroup({ "a/app.yaml": [a, adopted, sealed("old")], "b/app.yaml": [b] });
    const survived = await scene.witness(a, b);
    await scene.deployGroup(
      { "a/app.yaml": [b], "b/app.yaml": [a, adopted, sealed("new")] },
      { recreate: true },
    );
    return { ...scene, survived };
  });

  test("two members swap their objects", async () => {
    const { recorded, survived } = await moved();
    expect([await recorded("platform-a"), await recorded("platform-b")]).toEqual([
      ["ConfigMap/b"],
      ["ConfigMap/a", "ConfigMap/adopted", "ConfigMap/sealed"],
    ]);
    await survived();
  });

  test("an adopted object is still held after a move", async () => {
    const { planGroup } = await moved();
    const { changes } = await planGroup({ "a/app.yaml": [b], "b/app.yaml": [a, sealed("new")] });
    expect(holdsOf({ held: changes.filter(({ op }) => op === "hold") })).toEqual([
      "ConfigMap/adopted: adopted",
    ]);
  });

  test("an object can move and be recreated in one run", async () => {
    const { get, recorded } = await moved();
    expect((await get(sealed())).data).toEqual({ key: "new" });
    expect(await recorded("platform-a")).not.toContain("ConfigMap/sealed");
  });
});

describe.concurrent("a move that a failure cut short", () => {
  const [finished, undone, dropped] = ["finished", "undone", "dropped"].map((name) => configMap(name));
  const resumed = shared(async (context) => {
    const { deployGroup, recorded, uids } = await stage(context);
    const all = [finished, undone, dropped];
    const look = async () => ({
      ...Object.fromEntries((await uids(all)).map((uid, index) => [all[index].metadata.name, uid])),
      records: [await recorded("platform-a"), await recorded("platform-b")],
    });
    await deployGroup({ ...both, "a/more.yaml": all });
    const before = await look();
    const cutShort = await failureOf(deployGroup({ ...both, "a/job.yaml": [failing], "b/more.yaml": all }));
    expect(cutShort.code).toBe("NOT_READY");
    await deployGroup({ ...both, "a/more.yaml": [undone], "b/more.yaml": [finished] });
    const after = await look();
    await deployGroup(both);
    return { before, after, pruned: await look() };
  });

  test.for(["finished", "undone"])("can be %s, and the object is still ours to prune", async (name) => {
    const { before, after, pruned } = await resumed();
    expect(before[name]).toBeDefined();
    expect([after[name], pruned[name]]).toEqual([before[name], undefined]);
  });

  test("leaves no trace of an object that is then dropped", async () => {
    const { after } = await resumed();
    expect(after.dropped).toBeUndefined();
    expect(after.records).toEqual([
      ["ConfigMap/a", "ConfigMap/undone"],
      ["ConfigMap/b", "ConfigMap/finished"],
    ]);
  });
});
