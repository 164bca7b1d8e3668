import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import {
  anchor,
  database,
  eventually,
  flagsIn,
  holdsOf,
  holdsStopping,
  inside,
  ownedBy,
  readerOf,
  stage,
} from "./guard-support.ts";
import { shared } from "./shared-support.ts";
import { failureOf, uniqueName } from "./support.ts";

const { claim, configMap, deployment, job, secret, service, serviceAccount, widget } = samples;
const settings = configMap("settings");

describe.concurrent("a routine uninstall needs no flag", () => {
  test("with workloads in the Namespace that also holds the record", async (context) => {
    const space = samples.namespace(uniqueName("home"));
    const { deletes, deploy, get, remove } = await stage(context, {
      namespace: space.metadata.name,
      proxy: true,
    });
    const workloads = [readerOf("settings"), samples.statefulSet("cache"), job("migrate")];
    await deploy([space, settings, secret("login"), serviceAccount("web"), service("web"), ...workloads]);
    expect(await remove()).toMatchObject({ held: [], notDone: [] });
    expect(deletes().at(-1)).toBe(`namespaces/${space.metadata.name}`);
    expect(await get(space)).toBeUndefined();
  });

  test("with a kind whose CRD is deleted during the check", async (context) => {
    const { admin, cluster, deploy, expectGone, get, newCrd, newNamespace, proxy, remove } = await stage(
      context,
      { proxy: true },
    );
    const [space, crd] = [newNamespace(), newCrd()];
    await admin.api.create(crd);
    await deploy([space]);
    await eventually(async () =>
      expect((await cluster.discover({ refresh: true })).types.map(({ group }) => group)).toContain(
        crd.spec.group,
      ),
    );
    const isList = ({ path }) =>
      path === `/apis/${crd.spec.group}/v1/namespaces/${space.metadata.name}/widgets`;
    proxy.intercept(async (request) => {
      if (!isList(request)) return;
      await admin.api.delete(crd);
      await eventually(async () => expect(await get(crd)).toBeUndefined());
      await eventually(async () =>
        expect(await admin.api.request("GET", request.path).catch(({ status }) => status)).toBe(404),
      );
    });
    await remove({ wait: false });
    expect(proxy.requests.some(isList)).toBe(true);
    await expectGone(space);
  });

  const { set, data } = database();
  const volumes = [{ name: "scratch", ephemeral: { volumeClaimTemplate: { spec: claim("scratch").spec } } }];
  const uninstalled = shared(async (context) => {
    const scene = await stage(context);
    const { byHand, deploy, get, newCrd, remove, witness } = scene;
    const crd = newCrd();
    await deploy([
      set,
      deployment("web", { pod: { volumes } }),
      job("migrate"),
      crd,
      widget(crd, "one"),
      widget(crd, "two"),
    ]);
    await byHand(ownedBy(await get(widget(crd, "one")), widget(crd, "child")));
    const claimSurvived = await witness(data);
    await remove();
    return { ...scene, crd, claimSurvived };
  });

  test("with a CRD, its instances, and the instances that those own", async () => {
    const { crd, expectGone } = await uninstalled();
    await expectGone(crd);
  });

  test("with a StatefulSet, whose claims stay behind", async () => {
    const { claimSurvived, expectGone, recorded } = await uninstalled();
    await expectGone(set);
    expect(await recorded()).toBeUndefined();
    await claimSurvived();
  });

  test("with a Deployment whose pods have ephemeral volumes", async () => {
    await (await uninstalled()).expectGone(deployment("web"));
  });

  test("with a Job, whose pods go with it", async () => {
    const { admin, namespace } = await uninstalled();
    await eventually(async () => expect(await admin.api.list("v1", "Pod", { namespace })).toEqual([]));
  });

  test("with an app that does not exist, which writes nothing", async (context) => {
    const { proxy, remove } = await stage(context, { proxy: true });
    expect((await remove()).plan.apps).toEqual([]);
    expect(proxy.writes()).toEqual([]);
  });
});

describe.concurrent("a Namespace", () => {
  test("with a stranger's object is held until its flag is given", async (context) => {
    const { byHand, deploy, expectGone, newNamespace, witness } = await stage(context);
    const space = newNamespace();
    await deploy([anchor, space]);
    const survived = await witness(space, await byHand(inside(space, secret("theirs"))));
    const result = await deploy([anchor]);
    expect(holdsOf(result)).toEqual([`Namespace/${space.metadata.name}: contents`]);
    expect(result.held[0].holds[0].message).toContain("Secret/theirs");
    await survived();
    await deploy([anchor], { wait: false, ...flagsIn(result) });
    await expectGone(space);
  });

  test("that holds the record stays while an object elsewhere is held", async (context) => {
    const space = samples.namespace(uniqueName("home"));
    const { admin, deploy, recorded, remove } = await stage(context, {
      namespace: space.metadata.name,
    });
    await deploy([space, claim({ name: "data", namespace: await admin.createNamespace() })]);
    expect((await failureOf(remove())).code).toBe("HELD");
    expect(await recorded()).toEqual([`Namespace/${space.metadata.name}`, "PersistentVolumeClaim/data"]);
  });

  test("that existed before the app is held", async (context) => {
    const { deploy, namespace, remove, witness } = await stage(context);
    const space = samples.namespace(namespace);
    await deploy([space, anchor]);
    const survived = await witness(space);
    expect(await holdsStopping(remove())).toEqual([`Namespace/${namespace}: adopted`]);
    await survived();
  });
});

describe.concurrent("a CRD", () => {
  const dropped = shared(async (context) => {
    const scene = await stage(context);
    const { admin, byHand, deploy, newCrd, witness } = scene;
    // A namespaced kind that stopped being served would keep other tests from checking their Namespaces.
    const [namespaced, global, unserved] = [
      newCrd(),
      newCrd({ scope: "Cluster" }),
      newCrd({ scope: "Cluster" }),
    ];
    await deploy([anchor, namespaced, global, unserved, widget(namespaced, "ours")]);
    const elsewhere = await admin.createNamespace();
    const make = (crd, name, namespace) => byHand(widget(crd, { name, namespace }));
    const theirs = await Promise.all([
      make(namespaced, "one", elsewhere),
      make(namespaced, "two", elsewhere),
      make(global, "theirs"),
      make(unserved, "theirs"),
    ]);
    await admin.api.patch(unserved, {
      spec: { versions: [{ ...unserved.spec.versions[0], served: false }] },
    });
    await eventually(async () =>
      expect(await admin.api.request("GET", `/apis/${unserved.spec.group}/v1`).catch(String)).toMatch(/404/),
    );
    const survived = {
      namespaced: await witness(namespaced, theirs.slice(0, 2)),
      global: await witness(global, theirs[2]),
      unserved: await witness(unserved),
    };
    const { held } = await deploy([anchor]);
    const holdOn = ({ metadata }) => held.find(({ ref }) => ref.name === metadata.name);
    return { ...scene, namespaced, global, unserved, survived, holdOn };
  });

  test("with other teams' instances is held, with their count, until its flag is given", async () => {
    const { deploy, expectGone, holdOn, namespaced, survived } = await dropped();
    expect(holdOn(namespaced).holds).toMatchObject([{ message: expect.stringContaining("2 instances") }]);
    await expectGone(widget(namespaced, "ours"));
    await survived.namespaced();
    await deploy([anchor], flagsIn({ held: [holdOn(namespaced)] }));
    await expectGone(namespaced);
  });

  test("with a stranger's cluster-scoped instance is held", async () => {
    const { global, holdOn, survived } = await dropped();
    expect(holdOn(global).holds).toMatchObject([
      { message: expect.stringContaining("1 instance: Widget/theirs") },
    ]);
    await survived.global();
  });

  test("that serves no version is held, since its instances cannot be counted", async () => {
    const { holdOn, survived, unserved } = await dropped();
    expect(holdOn(unserved).holds).toMatchObject([{ reason: "unchecked" }]);
    await survived.unserved();
  });

  test.for([
    ["is forgotten", false],
    ["is made again if it is wanted", true],
  ])("that goes between discovery and the first read %s", async ([, isWanted], context) => {
    const { admin, deploy, newCrd, proxy, recorded, uids } = await stage(context, { proxy: true });
    const crd = newCrd();
    const defined = [crd, widget(crd, "one")];
    await deploy([anchor, ...defined]);
    const before = await recorded();
    async function undefine() {
      await admin.api.delete(crd);
      const list = () => admin.api.request("GET", `/apis/${crd.spec.group}/v1/${crd.spec.names.plural}`);
      await eventually(async () => expect(await list().catch(({ status }) => status)).toBe(404));
    }
    let gone;
    proxy.intercept(({ path }) => (path.includes(crd.spec.group) ? (gone ??= undefine()) : undefined));

    await deploy(isWanted ? [anchor, ...defined] : [anchor]);
    expect(await recorded()).toEqual(isWanted ? before : ["ConfigMap/anchor"]);
    if (isWanted) expect(await uids(defined)).not.toContain(undefined);
  });
});
