import { refOf } from "@davit/core";
import { podSpec, samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { readSurroundings } from "../src/surroundings.ts";
import { eventually, servedWith, setUp, shared } from "./support.ts";

const { claim, configMap, crd, object, secret, widget } = samples;
const namesOf = (objects) => objects.map(({ kind, metadata }) => `${kind}/${metadata.name}`).sort();
const ownedBy = (name, ...owners) => ({
  name,
  ownerReferences: owners.map(({ apiVersion, kind, metadata }) => ({
    apiVersion,
    kind,
    name: metadata.name,
    uid: metadata.uid,
  })),
});
function around({ cluster, served: discovered }, doomed, options = {}) {
  const { served = discovered, staying = [], named = [], deleting = [] } = options;
  const known = [...doomed, ...staying];
  return readSurroundings(
    cluster,
    { doomed, named, kinds: [], dependents: known, known, deleting },
    { served },
  );
}
const unbound = (named) => claim(named, { storageClassName: "" });
const EVERYTHING_IN_NAMESPACE = { rules: [{ apiGroups: ["*"], resources: ["*"], verbs: ["*"] }] };

test.concurrent("with nothing to delete, nothing is read", async (context) => {
  const world = await setUp(context, { proxy: true });
  await around(world, []);
  expect(world.asked()).toEqual([]);
});

test.concurrent("claims are listed once, and their owners followed up to what is deleted", async (context) => {
  const world = await setUp(context, { proxy: true });
  const doomed = await Promise.all([configMap("top"), configMap("other")].map(world.make));
  const between = await world.make(secret(ownedBy("between", doomed[0])));
  await Promise.all(["a", "b"].map((name) => world.make(unbound(ownedBy(name, between)))));
  const { claims, owners } = await around(world, doomed);
  expect(namesOf(claims)).toEqual(["PersistentVolumeClaim/a", "PersistentVolumeClaim/b"]);
  expect([...owners.keys()]).toEqual([between.metadata.uid]);
  expect(world.asked()).toEqual(["persistentvolumeclaims", "secrets/between"]);
});

test.concurrent("an owner that may not be read is not taken for gone", async (context) => {
  const world = await setUp(context, { user: { clusterRole: "view" } });
  await world.make(unbound(ownedBy("data", await world.make(secret("owner")))));
  const { claims, owners } = await around(world, [await world.make(configMap("doomed"))]);
  expect(claims).toHaveLength(1);
  expect(owners.size).toBe(0);
});

test.concurrent("an owner whose built-in API has been turned off since discovery stops the run", async (context) => {
  const world = await setUp(context);
  const { types } = world.served;
  const retired = {
    ...types.find(({ kind }) => kind === "Ingress"),
    group: "extensions",
    version: "v1beta1",
  };
  const owner = object("extensions/v1beta1", "Ingress", { name: "owner", uid: "unreadable" });
  const staying = [world.placed(configMap(ownedBy("dependent", owner)))];
  const served = { ...world.served, types: [...types, retired] };
  const doomed = [await world.make(configMap("doomed"))];
  await expect(around(world, doomed, { served, staying })).rejects.toThrow(/Ingress.*owner.*dependent/);
});

describe.concurrent("an owner of someone else's kind", () => {
  async function withOwner(context, options) {
    const world = await setUp(context, options);
    const definition = await world.install(crd());
    const owner = await world.make(widget(definition, "owner"));
    const served = await servedWith(world, definition);
    const doomed = [await world.make(configMap("doomed"))];
    const staying = [world.placed(configMap(ownedBy("dependent", owner)))];
    const read = (more, reader = world) => around(reader, doomed, { served, staying, ...more });
    return { ...world, served, definition, owner, read };
  }
  const lasting = shared(withOwner);

  const undefinedSince = shared(async (context) => {
    const world = await withOwner(context);
    const { admin, definition, namespace, read } = world;
    const readers = {
      admin: world,
      user: await setUp(context, { namespace, user: EVERYTHING_IN_NAMESPACE }),
    };
    const ownersFor = async (reader) => [...(await read({}, readers[reader])).owners.values()];
    const before = { admin: await ownersFor("admin"), user: await ownersFor("user") };
    await admin.api.delete(definition);
    const list = () => admin.api.request("GET", `/apis/${definition.spec.group}/v1/widgets`);
    await eventually(async () => expect(await list().catch(({ status }) => status)).toBe(404));
    return { before, ownersFor };
  });

  test.for([
    ["gone to an administrator", "admin", [null]],
    ["unknown to a user who may not read CRDs", "user", []],
  ])("whose CRD has gone since discovery is %s", async ([, reader, found]) => {
    const { before, ownersFor } = await undefinedSince();
    expect(before[reader]).toMatchObject([{ kind: "Widget" }]);
    expect(await ownersFor(reader)).toEqual(found);
  });

  // An aggregated API that drops a version looks like the first: a 404, and no CRD of that name.
  test.for([{ plural: "gadgets" }, { version: "v2" }])(
    "that is no longer served with %o is read where it is now",
    async (outdated) => {
      const { served, definition, owner, read } = await lasting();
      const types = served.types.map((type) =>
        type.group === definition.spec.group ? { ...type, ...outdated } : type,
      );
      const { owners } = await read({ served: { ...served, types } });
      expect(owners.get(owner.metadata.uid)).toMatchObject({ kind: "Widget" });
    },
  );

  test.for([404, 500, 503])("whose API answers %i is unavailable, and not gone", async (status, context) => {
    const { read } = await lasting();
    const reader = await setUp(context, { proxy: true });
    reader.proxy.intercept(({ path }) => (path.endsWith("/owner") ? { status } : undefined));
    const { owners, unavailable } = await read({}, reader);
    expect([owners.size, [...unavailable.values()]]).toEqual([0, ["Widget"]]);
  });

  test("that discovery omitted for a moment is read", async () => {
    const { served, definition, read } = await lasting();
    const types = served.types.filter(({ group }) => group !== definition.spec.group);
    const { owners } = await read({ served: { types, unavailable: [] } });
    expect([...owners.values()]).toMatchObject([{ kind: "Widget" }]);
  });

  test("whose CRD serves no version is unavailable, and gone with it", async (context) => {
    const { admin, cluster, definition, read } = await withOwner(context);
    const versions = definition.spec.versions.map((version) => ({ ...version, served: false }));
    await admin.api.patch(definition, { spec: { versions } });
    const served = await servedWith({ cluster }, { spec: { ...definition.spec, versions } });
    expect((await read({ served })).unavailable.size).toBe(1);
    await admin.api.delete(definition);
    await context.expect.poll(async () => [...(await read({ served })).owners.values()]).toEqual([null]);
  });
});

test.concurrent("pods are read on request, and only those that use the doomed configuration are kept", async (context) => {
  const world = await setUp(context);
  const doomed = [await world.make(configMap("settings"))];
  await world.make(samples.serviceAccount("default"));
  const pod = (name, volumes) => object("v1", "Pod", name, { spec: { ...podSpec("ready"), volumes } });
  await Promise.all(
    [pod("user", [{ name: "v", configMap: { name: "settings" } }]), pod("other")].map(world.make),
  );
  expect((await around(world, doomed)).pods).toEqual([]);
  expect(namesOf((await around(world, doomed, { named: doomed.map(refOf) })).pods)).toEqual(["Pod/user"]);
});

test.concurrent("lists that are forbidden are named", async (context) => {
  const world = await setUp(context, {
    user: { rules: [{ apiGroups: [""], resources: ["configmaps"], verbs: ["get"] }] },
  });
  const doomed = [await world.make(configMap("settings"))];
  const { forbidden } = await around(world, doomed, { named: doomed.map(refOf) });
  expect(forbidden.map(({ what }) => what).sort()).toEqual(["claims", "pods"]);
});

// A test that lists every kind after a new discovery runs alone, so that no other test withdraws a kind under it.
describe("contents", () => {
  async function contentsOf(world, container, options) {
    const live = await world.admin.api.get(container);
    return (await around(world, [live], options)).contents.get(live.metadata.uid);
  }

  /** Without other tests' CRDs, whose coming and going would cause further tries. */
  const builtIn = ({ types }) => ({
    types: types.filter(({ group }) => !group.endsWith(".com")),
    unavailable: [],
  });

  /** Where the other kinds are not the point, this saves a list of each. */
  const fewKinds = ({ types }, ownGroup) => ({
    types: types.filter(
      ({ group, kind }) => (group === "" && /^(ConfigMap|Secret)$/.test(kind)) || group === ownGroup,
    ),
    unavailable: [],
  });

  /**
   * For a test that needs discovery to stay as it was. Another test's cluster-scoped object whose owner's kind
   * has gone would cause a further try, with a new discovery, so the lists that could show one are refused.
   */
  async function setUpApart(context, user) {
    const world = await setUp(context, { user, proxy: true });
    const clusterWide = /\/v1\/(namespaces|persistentvolume(claim)?s|customresourcedefinitions)$/;
    world.proxy.intercept(({ path }) => (clusterWide.test(path) ? { status: 403 } : undefined));
    return world;
  }

  test.concurrent("of a Namespace are read without their data", async (context) => {
    const world = await setUp(context);
    await world.admin.api.create(world.placed(secret("password")));
    const { objects, unchecked } = await contentsOf(world, samples.namespace(world.namespace), {
      served: builtIn(world.served),
    });
    expect(unchecked).toBeUndefined();
    expect(namesOf(objects)).toContain("Secret/password");
    expect(objects.filter(({ data }) => data)).toEqual([]);
  });

  test.concurrent("of a Namespace are unchecked where a kind may not be listed", async (context) => {
    const world = await setUp(context, { user: { clusterRole: "view" } });
    const served = fewKinds(world.served);
    expect((await contentsOf(world, samples.namespace(world.namespace), { served })).unchecked).toContain(
      "cannot be listed",
    );
  });

  test.concurrent("of a Namespace are unchecked while an API is silent, unless the run removes that API", async (context) => {
    const world = await setUpApart(context);
    const served = {
      ...fewKinds(world.served),
      unavailable: [{ group: "metrics.example.com", version: "v1" }],
    };
    const api = {
      group: "apiregistration.k8s.io",
      kind: "APIService",
      namespace: "",
      name: "v1.metrics.example.com",
    };
    const unchecked = async (deleting) =>
      (await contentsOf(world, samples.namespace(world.namespace), { served, deleting })).unchecked;
    expect(await unchecked([])).toBe("metrics.example.com/v1 does not answer");
    expect(await unchecked([api])).toBeUndefined();
  });

  test("are read again as a whole after a wait for discovery, new kinds included", async (context) => {
    const world = await setUp(context, { proxy: true });
    const definition = await world.install(crd());
    const served = fewKinds(await servedWith(world, definition), definition.spec.group);
    const newKind = await world.install(crd());
    await servedWith(world, newKind);
    const stop = world.proxy.intercept(async ({ path }) => {
      if (!path.startsWith(`/apis/${definition.spec.group}/`)) return undefined;
      stop();
      await world.make(widget(newKind, "late"));
      return { status: 404 };
    });
    const { objects, unchecked } = await contentsOf(world, samples.namespace(world.namespace), { served });
    expect(unchecked).toBeUndefined();
    expect(namesOf(objects)).toContain("Widget/late");
  });

  test.for([
    ["an administrator", undefined],
    ["a user who may not read CRDs", EVERYTHING_IN_NAMESPACE],
  ])(
    "of a Namespace are unchecked for %s if discovery has just dropped a kind",
    async ([, access], context) => {
      const world = await setUpApart(context, access);
      // Never really served, or other tests' checks of a Namespace would meet it too.
      const definition = crd();
      definition.spec.versions[0].served = false;
      await world.install(definition);
      const { types } = fewKinds(world.served);
      const { group, names } = definition.spec;
      const dropped = { ...types.find(({ kind }) => kind === "ConfigMap"), group, ...names };
      const served = { types: [...types, dropped], unavailable: [] };
      expect((await contentsOf(world, samples.namespace(world.namespace), { served })).unchecked).toBe(
        `${definition.metadata.name} cannot be listed`,
      );
    },
  );

  test.concurrent("of a CRD are its instances in every namespace, and unchecked while it is not served", async (context) => {
    const world = await setUpApart(context);
    const definition = await world.install(crd());
    const namespace = await world.admin.createNamespace();
    await Promise.all(
      [widget(definition, "here"), widget(definition, { name: "there", namespace })].map(world.make),
    );
    expect((await contentsOf(world, definition)).unchecked).toContain("served");
    const { objects } = await contentsOf(world, definition, { served: await servedWith(world, definition) });
    expect(namesOf(objects)).toEqual(["Widget/here", "Widget/there"]);
  });

  test.concurrent("are listed in another version if the one that discovery named has gone since", async (context) => {
    const world = await setUp(context);
    const definition = await world.install(crd({ versions: ["v1", "v2"], scope: "Cluster" }));
    await world.admin.api.create(widget(definition, "here"));
    const { group, versions } = definition.spec;
    const served = await servedWith(world, definition);
    expect(served.types.find((type) => type.group === group && type.preferred).version).toBe("v2");
    await world.admin.api.patch(definition, { spec: { versions: [versions[0]] } });
    const list = () => world.admin.api.request("GET", `/apis/${group}/v2/widgets`);
    await context.expect.poll(() => list().catch(({ status }) => status)).toBe(404);
    const { objects, unchecked } = await contentsOf(world, definition, { served });
    expect([namesOf(objects), unchecked]).toEqual([["Widget/here"], undefined]);
  });

  test.concurrent("are unchecked if a kind's CRD exists and its list keeps answering 404", async (context) => {
    const world = await setUp(context, { proxy: true });
    const definition = await world.install(crd({ scope: "Cluster" }));
    await world.admin.api.create(widget(definition, "here"));
    const served = await servedWith(world, definition);
    world.proxy.intercept(({ path }) => (path.endsWith("/widgets") ? { status: 404 } : undefined));
    expect((await contentsOf(world, definition, { served })).unchecked).toBe(
      `${definition.metadata.name} cannot be listed`,
    );
  });
});
