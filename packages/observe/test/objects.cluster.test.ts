import { refKey, refOf } from "@davit/core";
import { markOf } from "@davit/plan";
import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { queriesFor, readObjects } from "../src/index.ts";
import { readAfresh } from "../src/internal.ts";
import { entryOf, eventually, failureOf, servedWith, setUp, shared } from "./support.ts";

const { configMap, crd, secret, widget } = samples;
const NAMES = ["a", "b", "c", "d"];
const recorded = (objects) => queriesFor(objects.map(entryOf));
// A namespaced kind that stopped being served would keep other tests from checking what their Namespaces hold.
const twoVersions = () => crd({ versions: ["v1", "v2"], scope: "Cluster" });
const instance = (definition, name) => widget(definition, { name, namespace: undefined });
const uidsOf = (objects) => objects.map(({ metadata }) => metadata.uid);

/** The uid of each object that was asked for, or null for one that is absent. */
async function read({ cluster, served, app }, queries) {
  const live = await readObjects(cluster, queries, { served, marks: [markOf(app)] });
  return queries.map(({ ref }) => live.get(refKey(ref))).map((object) => object && object.metadata.uid);
}

describe.concurrent("requests", () => {
  test("recorded objects cost one list for each kind and namespace", async (context) => {
    const world = await setUp(context, { proxy: true });
    const other = await world.admin.createNamespace();
    const manifests = NAMES.flatMap((name) => [
      configMap(name),
      secret(name),
      configMap({ name, namespace: other }),
    ]);
    const objects = await Promise.all(manifests.map(world.make));
    expect(await read(world, recorded(objects))).toEqual(uidsOf(objects));
    expect(world.asked()).toEqual(["configmaps", "configmaps", "secrets"]);
  });

  test("one object is read by name", async (context) => {
    const world = await setUp(context, { proxy: true });
    await read(world, recorded([await world.make(configMap("a"))]));
    expect(world.asked()).toEqual(["configmaps/a"]);
  });

  test("new objects cost one list of names, and a read for each that exists", async (context) => {
    const world = await setUp(context, { proxy: true });
    const existing = await world.admin.api.create(world.placed(secret("b")));
    const queries = NAMES.map((name) => ({
      ref: refOf(world.placed(secret(name))),
      plural: "secrets",
      version: "v1",
      recorded: false,
    }));
    expect(await read(world, queries)).toEqual([null, existing.metadata.uid, null, null]);
    expect(world.asked()).toEqual(["secrets", "secrets/b"]);
    expect(world.proxy.requests[0].headers.accept).toContain("PartialObjectMetadataList");
  });
});

describe.concurrent("reading again", () => {
  const NO_QUESTIONS = { doomed: [], named: [], kinds: [], dependents: [], known: [], deleting: [] };

  /** What is read of these objects, which were read before, and each request for their kind. */
  async function again({ cluster, proxy, app }, objects) {
    const { live } = await readAfresh(cluster, recorded(objects), {
      marks: [markOf(app)],
      signal: new AbortController().signal,
      earlier: ({ name }) => objects.find(({ metadata }) => metadata.name === name),
      questionsOn: () => NO_QUESTIONS,
    });
    const requests = proxy.requests
      .filter(({ path }) => /configmaps|widgets/.test(path))
      .map(({ path, headers }) => (headers.accept.includes("Partial") ? "metadata" : path.split("/").at(-1)));
    return { objects: [...live.values()], requests: requests.sort() };
  }

  test.for([
    [[], ["metadata"]],
    [["a"], ["a", "metadata"]],
    [
      ["a", "b", "c"],
      ["configmaps", "metadata"],
    ],
  ])("after a change to %j costs %j", async ([edited, requests], context) => {
    const world = await setUp(context, { proxy: true });
    const before = await Promise.all(NAMES.map((name) => world.make(configMap(name))));
    const edit = (object) => world.admin.api.patch(object, { data: { key: "edited" } });
    const objects = await Promise.all(
      before.map(async (one) => (edited.includes(one.metadata.name) ? edit(one) : one)),
    );
    expect(await again(world, before)).toEqual({ objects, requests });
  });

  test("finds that an object is gone, or is another", async (context) => {
    const world = await setUp(context, { proxy: true });
    const [a, b, ...rest] = await Promise.all(NAMES.map((name) => world.make(configMap(name))));
    await Promise.all([a, b].map((object) => world.admin.api.delete(object)));
    const other = await world.make(configMap("b"));
    expect((await again(world, [a, b, ...rest])).objects).toEqual([null, other, ...rest]);
  });

  test("never takes a custom resource's version as proof", async (context) => {
    const world = await setUp(context, { proxy: true });
    const definition = await world.install(crd({ scope: "Cluster" }));
    await servedWith(world, definition);
    const objects = await Promise.all(NAMES.map((name) => world.make(instance(definition, name))));
    const outdated = objects.map((object) => ({ ...object, spec: { before: "a new default" } }));
    expect((await again(world, outdated)).objects).toEqual(objects);
  });
});

describe.concurrent("unknown is not absent", () => {
  test("an object that the labelled list lacks is asked for by name", async (context) => {
    const world = await setUp(context, { proxy: true });
    const objects = await Promise.all(NAMES.map((name) => world.make(configMap(name))));
    await world.admin.api.patch(objects[0], { metadata: { labels: null } });
    await world.admin.api.delete(objects[3]);
    expect(await read(world, recorded(objects))).toEqual([...uidsOf(objects.slice(0, 3)), null]);
    expect(world.asked()).toEqual(["configmaps", "configmaps/a", "configmaps/d"]);
  });

  test("a kind that may not be listed is read by name", async (context) => {
    const world = await setUp(context, {
      user: { rules: [{ apiGroups: [""], resources: ["configmaps"], verbs: ["get"] }] },
    });
    const objects = await Promise.all(NAMES.map((name) => world.make(configMap(name))));
    expect(await read(world, recorded(objects))).toEqual(uidsOf(objects));
  });

  test("each object that may not be read is a problem, with a way out", async (context) => {
    const world = await setUp(context, { user: { clusterRole: "view" } });
    const objects = await Promise.all(NAMES.map((name) => world.make(secret(name))));
    const { problems } = await failureOf(read(world, recorded(objects)));
    expect(problems).toMatchObject(
      NAMES.map((name) => ({ code: "FORBIDDEN", hint: expect.stringContaining(`forget Secret/${name}`) })),
    );
  });

  test.for([
    [401, "UNAUTHORIZED"],
    [404, "API_ERROR"],
  ])("a list that fails with %i is not an empty one", async ([status, code], context) => {
    const world = await setUp(context, { proxy: true });
    const objects = await Promise.all(NAMES.map((name) => world.make(configMap(name))));
    world.proxy.intercept(() => ({ status }));
    expect((await failureOf(read(world, recorded(objects)))).code).toBe(code);
  });
});

describe.concurrent("a recorded kind that discovery lacks", () => {
  const query = ({ placed }, definition) => recorded([placed(widget(definition, "w"))]);
  const unknown = (text) => [
    {
      code: "API_UNAVAILABLE",
      message: expect.stringContaining(text),
      hint: expect.stringContaining("forget"),
    },
  ];

  test("is gone if its CRD is", async (context) => {
    const world = await setUp(context);
    expect(await read(world, query(world, crd()))).toEqual([null]);
  });

  test("is unknown if its CRD serves no version", async (context) => {
    const world = await setUp(context);
    const definition = crd();
    definition.spec.versions[0].served = false;
    await world.install(definition);
    expect((await failureOf(read(world, query(world, definition)))).problems).toMatchObject(
      unknown("serves no version"),
    );
  });

  test("is unknown if its CRD may not be read", async (context) => {
    const world = await setUp(context, { user: { clusterRole: "edit" } });
    expect((await failureOf(read(world, query(world, crd())))).problems).toMatchObject(unknown("forbidden"));
  });

  test("is unknown if its group does not answer", async (context) => {
    const world = await setUp(context);
    const definition = crd();
    const served = { ...world.served, unavailable: [{ group: definition.spec.group, version: "v1" }] };
    const { problems } = await failureOf(read({ ...world, served }, query(world, definition)));
    expect(problems).toMatchObject(unknown("does not answer"));
  });
});

describe.concurrent("a recorded kind that discovery listed a moment ago", () => {
  /** Records objects, lets discovery see their kind, and then waits until `change` has ended its route. */
  async function outdated(context, change, options) {
    const world = await setUp(context, options);
    const definition = await world.install(twoVersions());
    const made = NAMES.map((name) => ({
      ...instance(definition, name),
      apiVersion: `${definition.spec.group}/v2`,
    }));
    const objects = await Promise.all(made.map(world.make));
    const served = await servedWith(world, definition);
    const type = served.types.find(({ group, preferred }) => preferred && group === definition.spec.group);
    expect(type.version).toBe("v2");
    const changed = await change(world, definition);
    const status = () => world.cluster.list(type).then(String, ({ refusal }) => refusal.status);
    await eventually(async () => expect(await status()).toBe(404));
    return { world: { ...world, served }, objects, changed };
  }
  const serving =
    (...names) =>
    ({ admin }, definition) => {
      const versions = definition.spec.versions.map((one) => ({ ...one, served: names.includes(one.name) }));
      return admin.api.patch(definition, { spec: { versions } });
    };
  const deleted = shared((context) =>
    outdated(context, ({ admin }, definition) => admin.api.delete(definition)),
  );
  const movedOn = shared((context) => outdated(context, serving("v1")));
  const unserved = shared((context) => outdated(context, serving()));

  test.for([1, NAMES.length])("is gone once its CRD is: %i objects", async (count) => {
    const { world, objects } = await deleted();
    expect(await read(world, recorded(objects.slice(0, count)))).toEqual(Array(count).fill(null));
  });

  test("is read through the version that remains", async () => {
    const { world, objects } = await movedOn();
    expect(await read(world, recorded(objects))).toEqual(uidsOf(objects));
  });

  test("is read through that version also once discovery has caught up", async () => {
    const { world, objects, changed } = await movedOn();
    const [served, [object]] = [await servedWith(world, changed), objects];
    expect(await read({ ...world, served }, recorded([object]))).toEqual(uidsOf([object]));
  });

  test("is unknown once its CRD serves no version", async () => {
    const { world, objects } = await unserved();
    const { code, message } = await failureOf(read(world, recorded(objects.slice(0, 1))));
    expect([code, message]).toEqual(["API_UNAVAILABLE", expect.stringContaining("serves no version")]);
  });

  test("is unknown then also beside an object that is still wanted", async () => {
    const { world, objects } = await unserved();
    const [wanted, dropped] = recorded(objects);
    const { message } = await failureOf(read(world, [{ ...wanted, version: "v2" }, dropped]));
    expect(message).toMatch(/Widget\/b.*serves no version/);
  });

  test("is unknown while discovery goes on listing it, even with no CRD to be found", async (context) => {
    const hide = ({ proxy }, { spec }) =>
      proxy.intercept(({ path }) => (path.includes(spec.group) ? { status: 404 } : undefined));
    const { world, objects } = await outdated(context, hide, { proxy: true });
    const { code, message } = await failureOf(read(world, recorded(objects.slice(0, 1))));
    expect([code, message]).toEqual(["API_UNAVAILABLE", expect.stringContaining("answers 404")]);
  });
});
