import { peers, podSpec, samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { input, shared } from "./app-support.ts";
import { NEARBY, NO_SEARCH, rowsOf, setUp } from "./kapp-support.ts";

const { configMap, deployment, secret, service } = samples;
const cellsOf = (result, ...keys) => rowsOf(result).map((row) => keys.map((key) => row[key]).join(" "));

test("an app reads the same before and after its takeover, which keeps every uid", async () => {
  const { admin, get, namespace, ok, uids, watched } = await setUp();
  const kept = [
    deployment("web", { pod: podSpec("ready", { logs: ["hello"] }) }),
    service("web"),
    secret("db"),
  ];
  const { label, record } = await peers.deployAsKapp(admin.api, [...kept, configMap("old")], {
    app: "shop",
    namespace,
    labels: { team: "a" },
  });
  const before = await uids(kept);
  await expect.poll(() => get(kept[0])).toMatchObject({ status: { availableReplicas: 1 } });
  // Both are in the tree, which must not grow between the two readings.
  await expect.poll(() => get(samples.object("v1", "Endpoints", "web"))).toBeDefined();
  const slices = () => admin.api.list("discovery.k8s.io/v1", "EndpointSlice", { namespace });
  await expect.poll(slices).not.toEqual([]);
  async function read(line) {
    const result = await watched(line);
    expect(result, line).toMatchObject({ code: 0, writes: [] });
    return result;
  }

  const readings = async (run) => ({
    label: (await run("label -a shop.apps.k14s.io")).stdout,
    list: cellsOf(
      await run("ls --json --filter-labels team=a"),
      "name",
      "namespaces",
      "last_change_successful",
    ),
    tree: cellsOf(
      await run("i -a shop -t --json --filter-name web%,db --filter-kind %e,%t,%s,Pod"),
      "name",
      "kind",
      "owner",
      "reconcile_state",
    ),
    logs: (await run("logs -a shop -m web-% -c main")).stdout,
  });
  const asKapps = await readings(read);
  expect(asKapps).toMatchObject({
    label: `${label.key}=${label.value}`,
    list: [`shop ${namespace} true`],
    tree: expect.arrayContaining([
      "db Secret kapp ok",
      "web Deployment kapp ok",
      " L web Endpoints cluster ok",
      expect.stringMatching(/^ L\.\. web-\S+ Pod cluster ok$/),
    ]),
    logs: expect.stringMatching(/^web-\S+ > main \| hello\n$/),
  });
  expect((await read(`logs -a label:${asKapps.label} --container-tag=false`)).stdout).toBe("hello\n");
  expect(cellsOf(await read("ac ls -a shop --json"), "name")).toEqual(["shop-change-1"]);
  expect((await read("ac gc -a shop --max 0 -y")).stderr).toContain("kapp still has");

  await ok("deploy -a shop -f - -y", input(kept));
  expect(await uids([...kept, configMap("old")])).toEqual([...before, undefined]);
  expect(await get(record)).toBeUndefined();
  expect(await readings(ok)).toEqual(asKapps);
});

test("inspect judges readiness by the app's wait rules", async () => {
  const { ok } = await setUp();
  const waitRules = [
    {
      conditionMatchers: [{ type: "Blessed", status: "True", success: true }],
      resourceMatchers: [{ apiVersionKindMatcher: { apiVersion: "v1", kind: "Service" } }],
    },
  ];
  const config = { apiVersion: "kapp.k14s.io/v1alpha1", kind: "Config", waitRules };
  await ok("deploy -a shop -f - -y --wait=false", input([service("web"), configMap("a"), config]));
  const shown = await ok(`inspect -a shop --json --filter-kind ConfigMap,Service ${NEARBY}`);
  expect(cellsOf(shown, "name", "reconcile_state")).toEqual(["a ok", "web ongoing"]);
});

describe("an app's objects", () => {
  const deployed = shared(async (context) => {
    const app = await setUp(context);
    await app.native("deploy -a shop -f - -y", input([configMap("a"), secret("db")]));
    // kapp keeps a copy of the manifest there, values included.
    const annotations = { "kapp.k14s.io/original": JSON.stringify(secret("db")) };
    await app.admin.api.patch(await app.get(secret("db")), { metadata: { annotations } });
    return app;
  });
  async function printed(line) {
    const result = await (await deployed()).watched(line);
    expect(result).toMatchObject({ code: 0, writes: [] });
    return result.stdout;
  }

  test("are masked with --raw", async () => {
    const raw = await printed("inspect -a shop --raw");
    expect(raw).toContain('password: "***"');
    expect(raw).not.toMatch(new RegExp(`hunter|${btoa("hunter")}|managedFields|k14s.io/original`));
  });

  test("are listed with their status", async () => {
    const { namespace } = await deployed();
    expect(await printed("i -a shop --status --filter-kind Secret")).toBe(
      `${namespace}\t\ndb\t\nSecret\t\n-\t\n`,
    );
  });

  test("are listed with their values, if they are ConfigMaps", async () => {
    const { namespace } = await deployed();
    expect(await printed("cm ls -a shop --values")).toBe(`${namespace}\ta\tkey\tvalue\t\n`);
  });
});

test("app changes are listed newest first, and trimmed after consent", async () => {
  const { kapp, ok } = await setUp();
  for (const key of ["1", "2", "3"])
    await ok("deploy -a shop -f - -y --app-changes-max-to-keep 2", input([configMap("a", { key })]));
  const names = async (flags = "") => cellsOf(await ok(`ac ls -a shop --json${flags}`), "name");
  expect(await names(" --after 2001-01-01")).toEqual(["shop-change-3", "shop-change-2"]);
  expect(await names(" --before 2001-01-01T00:00:00Z")).toEqual([]);
  expect((await kapp("ac gc -a shop --max 1")).code).toBe(1);
  expect(await names()).toHaveLength(2);
  await ok("ac gc -a shop --max 1", { stdin: "y\n" });
  expect(await names()).toEqual(["shop-change-3"]);
});

describe("an app under its old name", () => {
  const HOLDERS = ["kapp", "davit"];

  async function deployed(holder) {
    const tools = await setUp();
    const { admin, namespace, ok, uids } = tools;
    const app = [configMap("a")];
    if (holder === "kapp") await peers.deployAsKapp(admin.api, app, { app: "old", namespace });
    else await ok("deploy -a old -f - -y", input(app));
    const state = async () => ({
      uids: await uids(app),
      apps: cellsOf(await ok("ls --json --column name,label"), "name", "label"),
    });
    const before = await state();
    return {
      ...tools,
      app,
      state,
      before,
      renamed: { ...before, apps: [before.apps[0].replace("old", "new")] },
    };
  }

  test.each(HOLDERS)("is renamed with its uids and its label, if %s has it", async (holder) => {
    const { kapp, ok, renamed, state } = await deployed(holder);
    expect((await kapp("rename -a old --new-name old -y")).stderr).toContain("already");
    expect((await kapp("rename -a old --new-name new")).code).toBe(1);
    await ok("rename -a old --new-name new -y");
    expect(await state()).toEqual(renamed);
  });

  test.each(HOLDERS)("is renamed by --prev-app, if %s has it", async (holder) => {
    const { app, ok, renamed, state } = await deployed(holder);
    await ok("deploy -a new --prev-app old -f - -y", input(app));
    expect(await state()).toEqual(renamed);
  });

  test("is left alone by --prev-app once the new name exists, and deleted by it otherwise", async () => {
    const { before, native, ok, state } = await deployed("kapp");
    await native("deploy -a new -f - -y", input([configMap("b")]));
    await ok("deploy -a new --prev-app old -f - -y", input([configMap("b")]));
    await ok(`delete -a new --prev-app old -y ${NO_SEARCH}`);
    expect(await state()).toEqual(before);
    await ok(`delete -a new --prev-app old -y ${NO_SEARCH}`);
    expect(await state()).toEqual({ uids: [undefined], apps: [] });
  });

  test("is deleted by --prev-app if davit has it, too", async () => {
    const { get, native, ok } = await setUp();
    await native("deploy -a old -f - -y", input([configMap("a")]));
    await ok(`delete -a new --prev-app old -y ${NO_SEARCH}`);
    expect([await get(configMap("a")), (await ok("ls")).stdout]).toEqual([undefined, ""]);
  });
});

describe("label: apps", () => {
  test("are taken over, pruned and deleted by their pair, and are not listed", async () => {
    const { admin, kapp, namespace, ok, uids } = await setUp();
    const app = `label:owner=${namespace}`;
    const all = [
      configMap("a"),
      configMap("b"),
      configMap({ name: "bystander", labels: { owner: namespace } }),
    ];
    await peers.deployAsKapp(admin.api, all.slice(0, 2), { app, namespace });
    await admin.api.create({ ...all[2], metadata: { ...all[2].metadata, namespace } });
    const [a, , bystander] = await uids(all);
    expect((await kapp("deploy -a label:owner -f - -y", input(all))).stderr).toContain("label:key=value");

    await ok(`deploy -a ${app} -f - -y`, input([all[0]]));
    expect(await uids(all)).toEqual([a, undefined, bystander]);
    expect((await ok("ls")).stdout).toBe("");
    expect(cellsOf(await ok(`inspect -a ${app} --json ${NEARBY}`), "name", "owner")).toEqual([
      "a kapp",
      "bystander cluster",
    ]);
    await ok(`delete -a label:owner==${namespace} -y ${NO_SEARCH} ${NEARBY}`);
    expect(await uids(all)).toEqual([undefined, undefined, bystander]);
  });

  test("never delete another app's objects", async () => {
    const { namespace, ok, watched } = await setUp();
    await ok("deploy -a shop -f - -y", input([configMap({ name: "a", labels: { owner: namespace } })]));
    const refused = (text) => ({ code: 1, stderr: expect.stringContaining(text), writes: [] });
    expect(await watched(`delete -a label:owner=${namespace} -y`)).toMatchObject(refused("davit app shop"));
    expect(await watched("delete -a label: -y")).toMatchObject(refused("empty"));
  });
});
