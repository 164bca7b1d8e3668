import { chmod, readFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { apply, formatPlan, openPlan, savePlan, status } from "../src/index.ts";
import { decodePlan, encodePlan } from "../src/saved-plan/format.ts";
import { shared } from "./shared-support.ts";
import { failureOf, folderWith, opsOf, setUp } from "./support.ts";

const { configMap, deployment, secret } = samples;
const idle = (name, minReadySeconds) => deployment(name, { spec: { replicas: 0, minReadySeconds } });
const web = (minReadySeconds) => idle("web", minReadySeconds);
const [old, added, same] = ["old", "added", "same"].map((name) => configMap(name));
const BEFORE = [web(1), secret("token"), old, same];
const AFTER = [web(2), secret("token", { password: "second" }), added, same];

async function saved({ onTestFinished }, { before = BEFORE, after = AFTER, proxy } = {}) {
  const app = await setUp({ onTestFinished, proxy });
  await app.deploy(before);
  const file = join(await folderWith({ plan: "" }, { onTestFinished }), "plan");
  await chmod(file, 0o644);
  const planned = await app.plan(after);
  await savePlan(app.cluster, planned, file);
  app.proxy?.reset();
  const edit = (manifest, patch) =>
    app.admin.api.patch(app.placed(manifest), patch, { manager: "kubectl-edit" });
  return {
    ...app,
    file,
    planned,
    edit,
    applyFile: async () => apply(app.cluster, await openPlan(app.cluster, file)),
  };
}

const neverApplied = shared((context) => saved(context, { proxy: true }));

describe.concurrent("a saved plan", () => {
  /** The saved plan in a file that is the test's own. */
  async function copied(context) {
    const app = await neverApplied();
    const folder = await folderWith({ plan: await readFile(app.file, "utf8") }, context);
    return { ...app, file: join(folder, "plan") };
  }

  test("is private, does exactly what it says, and only once", async (context) => {
    const app = await saved(context);
    expect((await stat(app.file)).mode & 0o777).toBe(0o600);
    await app.applyFile();
    expect(opsOf(await app.plan(AFTER))).toEqual([]);
    expect((await failureOf(app.applyFile())).code).toBe("STALE_PLAN");
  });

  test("replaces an earlier plan, and no other file", async (context) => {
    const { cluster, file, planned } = await copied(context);
    await savePlan(cluster, planned, file);
    await writeFile(file, "kind: ConfigMap");
    for (const path of [file, join(file, "below"), "-"])
      expect((await failureOf(savePlan(cluster, planned, path))).code).toBe("UNWRITABLE_OUTPUT");
    expect(await readFile(file, "utf8")).toBe("kind: ConfigMap");
  });

  test("survives a change of status, of an object that it does not touch, and of its own line ends", async (context) => {
    const app = await saved(context);
    await app.admin.api.patch(
      app.placed(web()),
      { status: { collisionCount: 3 } },
      { subresource: "status" },
    );
    await app.edit(same, { data: { more: "x" } });
    const indented = JSON.stringify(JSON.parse(await readFile(app.file, "utf8")), null, 2);
    await writeFile(app.file, `\uFEFF${indented.replaceAll("\n", "\r\n")}`);
    expect((await app.applyFile()).deleted).toMatchObject([{ name: "old" }]);
  });

  test("survives a scale that the input leaves open, and others' annotations", async ({ onTestFinished }) => {
    const app = await setUp({ onTestFinished });
    // While it is paused it starts no pods, and nothing waits for it.
    const open = (name, minReadySeconds) =>
      deployment(
        { name, annotations: { "davit.dev/wait": "false" } },
        { spec: { paused: true, minReadySeconds } },
      );
    await app.deploy([open("web", 0), open("old", 0), same]);
    const planned = await app.plan([open("web", 1), same]);
    const [live, scale] = [app.placed(open("web")), { manager: "kubectl", subresource: "scale" }];
    for (const name of ["web", "old"])
      await app.admin.api.patch(app.placed(open(name)), { spec: { replicas: 2 } }, scale);
    await app.admin.api.patch(
      live,
      { metadata: { annotations: { scanned: "today" } } },
      { manager: "scanner" },
    );

    await apply(app.cluster, decodePlan(encodePlan({ cluster: {}, plan: planned }), "plan").plan);
    expect((await app.get(live)).spec).toMatchObject({ replicas: 2, minReadySeconds: 1 });
    expect(await app.recorded()).toEqual(["ConfigMap/same", "Deployment/web"]);
  });

  test("is refused before any write if another run came first", async (context) => {
    const app = await saved(context, { before: [old], after: [old, added], proxy: true });
    await app.deploy([old, configMap("more")]);
    app.proxy.reset();
    expect((await failureOf(app.applyFile())).message).toContain("record of app shop has changed");
    expect(app.proxy.writes()).toEqual([]);
  });

  test.for([
    ["it was cut short", (text) => text.slice(0, -100), "cut short"],
    ["it was edited", (text) => text.replaceAll('"name":"old"', '"name":"same"'), "checksum"],
    ["it is a manifest", () => "kind: Secret\nstringData: {a: hunter2}", "This is not a saved plan."],
    ["it is from a newer davit", (text) => text.replace('"format":2', '"format":3'), "has format 3"],
    [
      "the cluster at that address is another",
      (_text, plan) => encodePlan({ cluster: { "/Namespace//kube-system": "other" }, plan }),
      "another cluster, at the same address",
    ],
  ])("is refused before any write if %s", async ([, rewrite, message], context) => {
    const { cluster, file, planned, proxy } = await copied(context);
    await writeFile(file, rewrite(await readFile(file, "utf8"), planned));
    const applying = openPlan(cluster, file).then((opened) => apply(cluster, opened));
    expect((await failureOf(applying)).message).toContain(message);
    expect(proxy.writes()).toEqual([]);
  });
});

describe("a saved plan is refused before any write", () => {
  const edit = (patch) => (app, manifest) => app.edit(manifest, patch);
  const remove = (app, manifest) => app.admin.api.delete(app.placed(manifest));
  const create = (app, manifest) => app.admin.api.create(app.placed(manifest));
  const gone = configMap("gone");
  const changes = [
    ["a person added a field", idle("paused"), edit({ spec: { paused: true } }), "made: spec.paused."],
    [
      "a field that it sets was edited",
      idle("edited"),
      edit({ spec: { minReadySeconds: 7 } }),
      "made: spec.minReadySeconds.",
    ],
    [
      "someone has done its work",
      idle("done"),
      edit({ spec: { minReadySeconds: 2 } }),
      "made: spec.minReadySeconds.",
    ],
    ["it would undo a new edit", idle("scaled"), edit({ spec: { replicas: 1 } }), "made: spec.replicas."],
    [
      "a Secret's value was edited",
      secret("token"),
      edit({ data: { password: "eA==" } }),
      "made: data.password.",
    ],
    ["a pruned object was edited", old, edit({ data: { key: "precious" } }), "made: data.key."],
    ["a pruned object is gone", gone, remove, "was deleted"],
    ["a new object exists", added, create, "was created"],
    ["an unchanged object is gone", same, remove, "was deleted"],
  ];
  const workloads = (seconds) => ["paused", "edited", "done", "scaled"].map((name) => idle(name, seconds));

  const refused = shared(async (context) => {
    const app = await saved(context, {
      before: [...workloads(1), secret("token"), old, gone, same],
      after: [...workloads(2), secret("token", { password: "second" }), added, same],
      proxy: true,
    });
    for (const [, manifest, change] of changes) await change(app, manifest);
    return { ...app, error: await failureOf(app.applyFile()) };
  });

  test.for(changes)("if %s", async ([, { metadata }, , message]) => {
    const { error, proxy } = await refused();
    expect(error.problems.find(({ ref }) => ref.name === metadata.name).message).toContain(message);
    expect(proxy.writes()).toEqual([]);
  });
});

// The samples are what a release saved. Never change one: add another for a new version.
describe("a plan in format 1", () => {
  const sample = async (name) =>
    decodePlan(await readFile(new URL(`samples/${name}.json`, import.meta.url), "utf8"), name).plan;

  test("opens, and can be shown", async () => {
    const planned = await sample("plan-1");
    expect(opsOf(planned)).toEqual([
      "create ConfigMap/new",
      "delete ConfigMap/old",
      "update ConfigMap/settings",
      "create Job/migrate",
      "hold PersistentVolumeClaim/data",
    ]);
    expect(formatPlan(planned)).toContain("--allow-delete PersistentVolumeClaim/data");
  });

  test("opens with every other kind of change", async () => {
    const planned = await sample("plan-1-takeover");
    const ops = "adopt update retain create release delete skip update recreate import hold";
    expect(planned.changes.map(({ op }) => op)).toEqual(ops.split(" "));
    expect(formatPlan(planned)).toMatch(/Takes over kapp.*from kapp.*Cannot change in place: data/s);
  });

  test("can be applied", async () => {
    const { cluster, namespace, recorded } = await setUp();
    const moved = JSON.parse(JSON.stringify(await sample("plan-1-first")).replaceAll("sample", namespace));
    await apply(cluster, { ...moved, server: cluster.server });
    expect(await recorded("first")).toEqual(["Deployment/api", "Secret/key"]);
  });
});

test("with read-only rights a plan is approximate, sees drift, and can be neither saved nor applied", async () => {
  const app = await neverApplied();
  const viewer = await setUp({ namespace: app.namespace, user: { clusterRole: "view" } });
  const check = (input) => viewer.plan(input, { approximate: true });
  expect((await failureOf(viewer.plan(BEFORE))).code).toBe("FORBIDDEN");
  expect(opsOf(await check(BEFORE))).toEqual(["skip Secret/token"]);

  const { objects } = await status(viewer.cluster, { app: "shop" });
  expect(objects.map(({ state }) => state)).toEqual(["ready", "ready", "ready", "unknown"]);

  await app.admin.api.patch(app.placed(same), { data: { key: "edited" } });
  const planned = await check(AFTER);
  expect(opsOf(planned)).toEqual([
    "create ConfigMap/added",
    "delete ConfigMap/old",
    "update ConfigMap/same",
    "update Deployment/web",
    "skip Secret/token",
  ]);
  expect(planned.changes.filter(({ drift }) => drift).map(({ ref }) => ref.name)).toEqual(["same"]);
  expect(planned.changes.find(({ ref }) => ref.name === "web").diff.fields.map(({ path }) => path)).toEqual([
    ["spec", "minReadySeconds"],
  ]);
  expect(planned).toMatchObject({
    approximate: true,
    warnings: [{ message: expect.stringContaining("Secret/token") }],
  });
  expect((await failureOf(apply(viewer.cluster, planned))).message).toContain("approximate");
  expect(
    (await failureOf(savePlan(viewer.cluster, planned, join(await folderWith({}), "plan")))).message,
  ).toContain("approximate");
  expect((await app.plan(AFTER, { approximate: true })).approximate).toBeUndefined();
});
