import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { ChangeSetError, formatChangeSet, loadInput, ownerLabels } from "../src/index.ts";
import { eventually } from "./guard-support.ts";
import { actionsOf, setUpOwner } from "./objects-support.ts";
import { shared } from "./shared-support.ts";
import { failureOf, folderWith } from "./support.ts";

const { configMap, crd, deployment, object, secret, service, widget } = samples;
const frozen = (named, key) => object("v1", "ConfigMap", named, { immutable: true, data: { key } });
const managersOf = ({ metadata }) =>
  metadata.managedFields.map((one) => `${one.manager} ${one.operation}`).sort();

describe.concurrent("applyObjects", () => {
  test("creates, leaves alone and repairs, and writes nothing but the objects", async (context) => {
    const { api, apply, get, namespace, owner, placed, proxy, uids } = await setUpOwner(context, {
      proxy: true,
      user: { clusterRole: "edit" },
    });
    const objects = Object.freeze([configMap("a"), secret("b")]);
    const labels = ownerLabels(owner, "example.com");
    const created = await apply(objects, { labels });
    expect(formatChangeSet(created)).toBe(`ConfigMap/${namespace}/a created\nSecret/${namespace}/b created`);
    expect(created.map(({ uid }) => uid)).toEqual(await uids(objects));
    expect(proxy.writes().map(({ query }) => query.fieldManager)).toEqual(["davit", "davit"]);
    expect((await get(objects[0])).metadata.labels).toEqual({
      "davit.dev/app": `${namespace}.shop`,
      "example.com/name": "shop",
      "example.com/namespace": namespace,
    });

    proxy.reset();
    expect(actionsOf(await apply(objects, { labels }))).toEqual({ a: "unchanged", b: "unchanged" });
    expect(await apply([], { inventory: created })).toEqual([]);
    expect(proxy.writes()).toEqual([]);

    await api.patch(placed(objects[0]), { data: { key: "edited" } });
    expect(actionsOf(await apply(objects[0], { labels }))).toEqual({ a: "configured" });
    expect((await get(objects[0])).data).toEqual({ key: "value" });
  });

  test("writes in stages, and waits for the first two only", async (context) => {
    const { api, apply, placed } = await setUpOwner(context);
    const definition = crd();
    definition.spec.names = { kind: "WidgetClass", plural: "widgets" };
    context.onTestFinished(() => api.delete(definition));
    const gold = { ...widget(definition, "gold"), kind: "WidgetClass" };
    const conditions = [{ type: "Accepted", status: "True", outcome: "ready" }];
    const steps = [];
    const accept = () => api.patch(placed(gold), { status: { conditions } }, { subresource: "status" });
    await apply(
      [configMap("last"), deployment("never", { behaviour: "unready" }), service("custom"), gold, definition],
      {
        stages: [{ group: "", kind: "Service" }],
        policy: { waitRules: [{ match: { type: "is", kind: "WidgetClass" }, conditions }] },
        onEvent({ type, ref }) {
          if (type === "applied" || (type === "ready" && ref.name === "gold"))
            steps.push(`${type} ${ref.kind}`);
          if (type === "waiting" && ref.name === "gold") void accept();
        },
      },
    );
    expect(steps).toEqual([
      "applied CustomResourceDefinition",
      "applied WidgetClass",
      "ready WidgetClass",
      "applied Service",
      "applied ConfigMap",
      "applied Deployment",
    ]);
  });

  test("waits for every object if asked to, and tells what was done before a failure", async (context) => {
    const { apply } = await setUpOwner(context);
    const late = configMap({ name: "late", annotations: { "argocd.argoproj.io/sync-wave": "1" } });
    const error = await failureOf(
      apply([samples.job("fails", { behaviour: "failing" }), late], { wait: true }),
    );
    expect(error).toBeInstanceOf(ChangeSetError);
    expect(actionsOf(error.changeSet)).toEqual({ fails: "created" });
    expect(error.result.notDone).toMatchObject([{ name: "late" }]);
  });

  test("skips by selectors, which match any pair, as a label or an annotation, without case", async (context) => {
    const { api, apply, get, placed } = await setUpOwner(context);
    const options = { exclusions: { off: "YES", never: "x", blank: "" }, ifNotPresent: { once: "true" } };
    const objects = (key) =>
      [
        { name: "labelled", labels: { off: "yes" } },
        { name: "later" },
        { name: "blank", annotations: { blank: "" } },
        { name: "once", annotations: { once: "True" } },
        { name: "hook", annotations: { "helm.sh/hook": "pre-upgrade" } },
        { name: "check", annotations: { "helm.sh/hook": "test" } },
      ].map((named) => configMap(named, { key }));
    const always = { labelled: "excluded", check: "excluded" };
    expect(actionsOf(await apply(objects("1"), options))).toEqual({
      ...always,
      later: "created",
      blank: "created",
      once: "created",
      hook: "created",
    });
    await api.patch(placed(configMap("later")), { metadata: { annotations: { off: "yes" } } });
    expect(actionsOf(await apply(objects("2"), options))).toEqual({
      ...always,
      later: "excluded",
      blank: "configured",
      once: "exists",
      hook: "configured",
    });
    const values = (await Promise.all(objects().map(get))).map((live) => live?.data.key);
    expect(values).toEqual([undefined, "1", "2", "1", "2", undefined]);
  });

  test("takes what loadInput read, and names the file in an error", async (context) => {
    const { apply, remove } = await setUpOwner(context);
    const folder = await folderWith(
      { "a.yaml": [configMap("a")], "b.yaml": [service("b", { ports: [] })] },
      context,
    );
    const { resources } = await loadInput({ files: [folder] });
    expect((await failureOf(apply(resources))).message).toMatch(/b\.yaml:\d+/);
    expect(actionsOf(await apply(resources[0]))).toEqual({ a: "created" });
    expect(actionsOf(await remove(resources[0]))).toEqual({ a: "deleted" });
  });

  test("refuses what another owner has, unless it is to be taken", async (context) => {
    const { apply, namespace } = await setUpOwner(context);
    await apply(configMap("a"), { owner: { name: "other", namespace } });
    expect((await failureOf(apply(configMap("a")))).code).toBe("OWNED_ELSEWHERE");
    expect(actionsOf(await apply(configMap("a"), { takeOwnership: true }))).toEqual({ a: "configured" });
  });

  test("refuses bad options and input before any write", async (context) => {
    const { apply, proxy } = await setUpOwner(context, { proxy: true });
    const codeOf = async (objects, options) => (await failureOf(apply(objects, options))).code;
    const versioned = configMap({ name: "a", annotations: { "kapp.k14s.io/versioned": "" } });
    expect(
      await Promise.all([
        codeOf(configMap("a"), { owner: { name: "a,b" } }),
        codeOf(configMap("a"), { ignoreDrift: [{ paths: ["spec.replicas"] }] }),
        codeOf(configMap("a"), { ignoreDrift: [{ paths: ["/data"], target: { labelSelector: "a b" } }] }),
        codeOf([configMap("a"), { apiVersion: "v1", kind: "ConfigMap" }]),
        codeOf(versioned),
        codeOf([configMap("a"), service("b", { ports: [] })]),
      ]),
    ).toEqual([...Array(3).fill("INVALID_OPTION"), "INVALID_MANIFEST", "INVALID_MANIFEST", "REJECTED"]);
    expect(proxy.writes()).toEqual([]);
  });
});

describe.concurrent("force", () => {
  test("recreates what its selector picks, by the manifest or the live object", async (context) => {
    const { api, apply, placed, uids } = await setUpOwner(context);
    const objects = (key) => [frozen({ name: "a", labels: { force: "on" } }, key), frozen("b", key)];
    const [first] = await apply(objects("1"));
    const force = { force: "on" };
    expect((await failureOf(apply(objects("2"), { force }))).problems).toMatchObject([
      { code: "IMMUTABLE", ref: { name: "b" } },
    ]);
    await api.patch(placed(configMap("b")), { metadata: { annotations: force } });
    const second = await apply(objects("2"), { force, inventory: [first] });
    expect(actionsOf(second)).toEqual({ a: "created", b: "created" });
    expect(second.map(({ uid }) => uid)).toEqual(await uids(objects()));
    expect(second[0].uid).not.toBe(first.uid);
  });

  test.for([true, false])(
    "gives the server's error for an invalid Service (it exists: %s)",
    async (exists, context) => {
      const { apply, proxy, uids } = await setUpOwner(context, { proxy: true });
      if (exists) await apply(service("web"));
      const before = await uids(service("web"));
      proxy.reset();
      for (const spec of [{ type: "ClusterIPSS" }, { clusterIP: "None", ports: [{ port: 70_000 }] }]) {
        const error = await failureOf(apply(service("web", spec), { force: true }));
        expect(error.message).toMatch(/Unsupported value: "ClusterIPSS"|Invalid value: 70000/);
      }
      expect(proxy.writes()).toEqual([]);
      expect(await uids(service("web"))).toEqual(before);
    },
  );

  test("never replaces an object that existed before its owner", async (context) => {
    const { api, apply, placed, uids } = await setUpOwner(context);
    const { metadata } = await api.create(placed(frozen("a", "1")));
    const inventory = await apply(frozen("a", "1"));
    expect((await failureOf(apply(frozen("a", "2"), { force: true, inventory }))).code).toBe("HELD");
    expect(await uids(frozen("a"))).toEqual([metadata.uid]);
  });
});

describe.concurrent("diffObjects", () => {
  test("shows masked changes and writes nothing", async (context) => {
    const { apply, diff, proxy } = await setUpOwner(context, { proxy: true });
    await apply([secret("login"), configMap("same"), frozen("frozen", "1")]);
    proxy.reset();
    const objects = [
      secret("login", { password: "swordfish" }),
      configMap("same"),
      frozen("frozen", "2"),
      configMap("new"),
    ];
    const found = await diff(objects, { force: true });
    expect(actionsOf(found)).toEqual({
      login: "configured",
      same: "unchanged",
      frozen: "created",
      new: "created",
    });
    expect(found.find(({ ref }) => ref.name === "login").diff.fields).toMatchObject([
      { path: ["data", "password"] },
    ]);
    expect(JSON.stringify(found)).not.toMatch(/swordfish|hunter2|c3dvcmRmaXNo|aHVudGVyMg/);
    expect(proxy.writes()).toEqual([]);
  });

  test("never takes a failed read for absence", async (context) => {
    const { diff, proxy } = await setUpOwner(context, { proxy: true });
    proxy.intercept(({ method, path }) =>
      method === "GET" && path.endsWith("/a") ? { status: 403 } : undefined,
    );
    expect((await failureOf(diff(configMap("a")))).code).toBe("FORBIDDEN");
  });
});

describe.concurrent("cleanup", () => {
  test("removes the fields of the managers, and the keys, that it names", async (context) => {
    const { api, apply, diff, get, placed } = await setUpOwner(context);
    const objects = [
      configMap({ name: "a", labels: { mine: "x" } }),
      configMap({ name: "b", labels: { dirty: "ok" } }),
    ];
    await apply(objects);
    const metadata = { labels: { old: "x" }, annotations: { old: "x", other: "x" } };
    for (const {
      metadata: { name },
    } of objects) {
      const target = placed(configMap(name));
      await api.apply(placed(configMap(name, { applied: "x" })), { manager: "tool" });
      await api.patch(target, { data: { updated: "x" } }, { manager: "tool" });
      await api.patch(target, { data: { prefixed: "x" } }, { manager: "edit-1" });
      await api.patch(target, { metadata }, { manager: "human" });
    }
    const cleanup = {
      labels: ["old", "mine"],
      annotations: ["old"],
      fieldManagers: [
        { name: "tool", operation: "Update" },
        { name: "edit" },
        { name: "hum", exact: true },
        { name: "davit" },
      ],
      exclusions: { dirty: "ok" },
    };
    expect((await diff(objects, { cleanup }))[0].diff.fields).toHaveLength(4);
    expect(actionsOf(await apply(objects, { cleanup }))).toEqual({ a: "configured", b: "unchanged" });
    const live = await get(objects[0]);
    expect(live.data).toEqual({ key: "value", applied: "x" });
    expect(Object.keys(live.metadata.labels)).toEqual(["davit.dev/app", "mine"]);
    expect(live.metadata.annotations).toEqual({ other: "x" });
    expect(managersOf(live)).toEqual(["davit Apply", "human Update", "tool Apply"]);
    expect(actionsOf(await apply(objects, { cleanup }))).toEqual({ a: "unchanged", b: "unchanged" });
  });
});

describe.concurrent("ignoreDrift", () => {
  test("sets a field on creation and then leaves it, under every rule that matches", async (context) => {
    const { api, apply, get, placed } = await setUpOwner(context);
    const ignoreDrift = [
      { paths: ["/data/edited", "/data/0"] },
      { paths: ["/data/applied", "/data/removed", "/metadata/annotations/a~1b"] },
      { paths: ["/data/key"], target: { kind: "ConfigMap", name: /a|x/, labelSelector: "!other" } },
    ];
    const objects = (value) =>
      ["a", "ab"].map((name) =>
        configMap(
          { name, annotations: { "a/b": value } },
          { 0: value, edited: "1", applied: "1", removed: "1", key: value },
        ),
      );
    await apply(objects("1"), { ignoreDrift });
    await api.patch(placed(configMap("ab")), { data: { edited: "2", removed: null } });
    await api.apply(placed(configMap("ab", { applied: "2" })), { manager: "tool" });
    expect(actionsOf(await apply(objects("1"), { ignoreDrift }))).toEqual({
      a: "unchanged",
      ab: "unchanged",
    });

    expect(actionsOf(await apply(objects("3"), { ignoreDrift }))).toEqual({
      a: "unchanged",
      ab: "configured",
    });
    const { data, metadata } = await get(configMap("ab"));
    expect(data).toEqual({ 0: "1", edited: "2", applied: "2", key: "3" });
    expect(metadata.annotations).toEqual({ "a/b": "1" });
    expect(metadata.managedFields.find(({ manager }) => manager === "davit").fieldsV1["f:data"]).toEqual({
      "f:0": {},
      "f:key": {},
    });
  });

  test("reaches into lists, also those that are one field", async (context) => {
    const { api, apply, get, placed } = await setUpOwner(context);
    const web = (container, spec) =>
      deployment("web", {
        pod: { containers: [{ name: "main", ...container }] },
        spec: { replicas: 0, ...spec },
      });
    const ignoreDrift = [
      { paths: ["image", "args/0"].map((field) => `/spec/template/spec/containers/0/${field}`) },
    ];
    await apply(web({ image: "one", args: ["a", "b"] }), { ignoreDrift });
    await api.apply(placed(web({ image: "two", args: ["x", "b"] })), { manager: "tool" });
    await apply(web({ image: "one", args: ["a", "c"] }, { minReadySeconds: 1 }), { ignoreDrift });
    const { spec } = await get(web());
    expect(spec.template.spec.containers).toMatchObject([{ image: "two", args: ["x", "c"] }]);
    expect(spec.minReadySeconds).toBe(1);
  });
});

describe.concurrent("an object whose managers name a version that lacks a new field", () => {
  const schema = (more) => ({ type: "object", properties: { size: { type: "integer" }, ...more } });
  const old = crd({ versions: ["v1"], schema: schema() });
  const next = crd({
    group: old.spec.group,
    versions: ["v2"],
    schema: schema({ mode: { type: "string", default: "auto" } }),
  });
  next.spec.versions.push({ ...old.spec.versions[0], storage: false });
  const cases = [
    { name: "a", migrateApiVersion: true },
    { name: "b", migrateApiVersion: false },
  ];
  const widgetsOf = (definition) => cases.map(({ name }) => widget(definition, name, { size: 1 }));

  const upgraded = shared(async (context) => {
    const owner = await setUpOwner(context);
    const { api, apply, get, placed } = owner;
    context.onTestFinished(() => api.delete(old));
    await apply([old, ...widgetsOf(old)]);
    for (const one of widgetsOf(old))
      await api.patch(placed(one), { status: { seen: true } }, { subresource: "status" });
    await apply(next);
    await eventually(async () => expect(await get(widget(next, "a"))).toBeDefined());
    // The default arrives with the first write in the new version, and the status is still owned in the old one.
    await apply(widgetsOf(next));
    return owner;
  });

  test.for(cases)(
    "is mended, with migrateApiVersion $migrateApiVersion",
    async ({ name, migrateApiVersion }) => {
      const { apply, get } = await upgraded();
      const wanted = widget(next, name, { size: 2 });
      expect(actionsOf(await apply(wanted, { migrateApiVersion }))).toEqual({ [name]: "configured" });
      const { metadata, spec } = await get(wanted);
      expect(spec).toEqual({ size: 2, mode: "auto" });
      expect(metadata.managedFields.map(({ apiVersion }) => apiVersion)).toEqual(
        Array(2).fill(wanted.apiVersion),
      );
      expect(actionsOf(await apply(wanted, { migrateApiVersion }))).toEqual({ [name]: "unchanged" });
    },
  );
});
