import { refKey, refOf } from "@davit/core";
import { markOf } from "@davit/plan";
import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { queriesFor, readObjects } from "../src/index.ts";
import { entryOf, failureOf, setUp } from "./support.ts";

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

describe("requests", () => {
  test("recorded objects cost one list for each kind and namespace", async () => {
    const world = await setUp();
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

  test("one object is read by name", async () => {
    const world = await setUp();
    await read(world, recorded([await world.make(configMap("a"))]));
    expect(world.asked()).toEqual(["configmaps/a"]);
  });

  test("new objects cost one list of names, and a read for each that exists", async () => {
    const world = await setUp();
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

describe("unknown is not absent", () => {
  test("an object that the labelled list lacks is asked for by name", async () => {
    const world = await setUp();
    const objects = await Promise.all(NAMES.map((name) => world.make(configMap(name))));
    await world.admin.api.patch(objects[0], { metadata: { labels: null } });
    await world.admin.api.delete(objects[3]);
    expect(await read(world, recorded(objects))).toEqual([...uidsOf(objects.slice(0, 3)), null]);
    expect(world.asked()).toEqual(["configmaps", "configmaps/a", "configmaps/d"]);
  });

  test("a kind that may not be listed is read by name", async () => {
    const world = await setUp({ rules: [{ apiGroups: [""], resources: ["configmaps"], verbs: ["get"] }] });
    const objects = await Promise.all(NAMES.map((name) => world.make(configMap(name))));
    expect(await read(world, recorded(objects))).toEqual(uidsOf(objects));
  });

  test("each object that may not be read is a problem, with a way out", async () => {
    const world = await setUp({ clusterRole: "view" });
    const objects = await Promise.all(NAMES.map((name) => world.make(secret(name))));
    const { problems } = await failureOf(read(world, recorded(objects)));
    expect(problems).toMatchObject(
      NAMES.map((name) => ({ code: "FORBIDDEN", hint: expect.stringContaining(`forget Secret/${name}`) })),
    );
  });

  test.each([
    [401, "UNAUTHORIZED"],
    [404, "API_ERROR"],
  ])("a list that fails with %i is not an empty one", async (status, code) => {
    const world = await setUp();
    const objects = await Promise.all(NAMES.map((name) => world.make(configMap(name))));
    world.proxy.intercept(() => ({ status }));
    expect((await failureOf(read(world, recorded(objects)))).code).toBe(code);
  });
});

describe("a recorded kind that discovery lacks", () => {
  const query = ({ placed }, definition) => recorded([placed(widget(definition, "w"))]);
  const unknown = (text) => [
    {
      code: "API_UNAVAILABLE",
      message: expect.stringContaining(text),
      hint: expect.stringContaining("forget"),
    },
  ];

  test("is gone if its CRD is", async () => {
    const world = await setUp();
    expect(await read(world, query(world, crd()))).toEqual([null]);
  });

  test("is unknown if its CRD serves no version", async () => {
    const world = await setUp();
    const definition = crd();
    definition.spec.versions[0].served = false;
    await world.install(definition);
    expect((await failureOf(read(world, query(world, definition)))).problems).toMatchObject(
      unknown("serves no version"),
    );
  });

  test("is unknown if its CRD may not be read", async () => {
    const world = await setUp({ clusterRole: "edit" });
    expect((await failureOf(read(world, query(world, crd())))).problems).toMatchObject(unknown("forbidden"));
  });

  test("is unknown if its group does not answer", async () => {
    const world = await setUp();
    const definition = crd();
    const served = { ...world.served, unavailable: [{ group: definition.spec.group, version: "v1" }] };
    const { problems } = await failureOf(read({ ...world, served }, query(world, definition)));
    expect(problems).toMatchObject(unknown("does not answer"));
  });
});

describe("a recorded kind that discovery listed a moment ago", () => {
  /** Records objects, lets discovery see their kind, and then waits until `change` has ended its route. */
  async function outdated(names, change) {
    const world = await setUp();
    const definition = await world.install(twoVersions());
    const objects = await Promise.all(names.map((name) => world.make(instance(definition, name))));
    const route = async () => {
      world.served = await world.cluster.discover({ refresh: true });
      return world.served.types.find(({ group, preferred }) => preferred && group === definition.spec.group);
    };
    await expect.poll(route).toBeDefined();
    const type = await route();
    const status = () => world.cluster.list(type).then(String, ({ refusal }) => refusal.status);
    await change(world, definition, type);
    await expect.poll(status).toBe(404);
    return { world, objects };
  }
  const serving = (choose) => (world, definition, type) => {
    const versions = definition.spec.versions.map((one) => ({ ...one, served: choose(one.name, type) }));
    return world.admin.api.patch(definition, { spec: { versions } });
  };

  test.each([[["a"]], [NAMES]])("is gone once its CRD is: %j", async (names) => {
    const { world, objects } = await outdated(names, ({ admin }, definition) => admin.api.delete(definition));
    expect(await read(world, recorded(objects))).toEqual(names.map(() => null));
  });

  test("is read through the version that remains", async () => {
    const { world, objects } = await outdated(
      NAMES,
      serving((name, { version }) => name !== version),
    );
    expect(await read(world, recorded(objects))).toEqual(uidsOf(objects));
  });

  test("is unknown once its CRD serves no version", async () => {
    const { world, objects } = await outdated(
      ["a"],
      serving(() => false),
    );
    const { code, message } = await failureOf(read(world, recorded(objects)));
    expect([code, message]).toEqual(["API_UNAVAILABLE", expect.stringContaining("serves no version")]);
  });

  test("is unknown then also beside an object that is still wanted", async () => {
    const { world, objects } = await outdated(
      ["wanted", "dropped"],
      serving(() => false),
    );
    const [wanted, dropped] = recorded(objects);
    const { message } = await failureOf(read(world, [{ ...wanted, version: "v2" }, dropped]));
    expect(message).toMatch(/Widget\/dropped.*serves no version/);
  });

  test("is unknown while discovery goes on listing it, even with no CRD to be found", async () => {
    const { world, objects } = await outdated(["a"], ({ proxy }, { spec }) =>
      proxy.intercept(({ path }) => (path.includes(spec.group) ? { status: 404 } : undefined)),
    );
    const { code, message } = await failureOf(read(world, recorded(objects)));
    expect([code, message]).toEqual(["API_UNAVAILABLE", expect.stringContaining("answers 404")]);
  });
});

test("a recorded object is read through the version that is served now", async () => {
  const world = await setUp();
  const definition = await world.install(twoVersions());
  const object = await world.make(instance(definition, "w"));
  const [first, second] = definition.spec.versions;
  await world.admin.api.patch(definition, { spec: { versions: [{ ...first, served: false }, second] } });
  const versions = async () => {
    world.served = await world.cluster.discover({ refresh: true });
    return world.served.types
      .filter(({ group }) => group === definition.spec.group)
      .map(({ version }) => version);
  };
  await expect.poll(versions).toEqual(["v2"]);
  expect(await read(world, recorded([object]))).toEqual(uidsOf([object]));
});
